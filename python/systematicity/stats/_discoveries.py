"""What many tests at once need: their permutations, their level, and their count in words."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from .._errors import InputError
from .._types import Floats
from ._permutation import MOST_PERMUTATIONS, check_test
from ._sources import Shuffling

USUAL_PERMUTATIONS = 9999
#: A p-value that rests on no more arrangements than this is worth drawing again.
FEW_EXTREMES = 10


def permutations_for(permutations: int | None) -> int:
    return USUAL_PERMUTATIONS if permutations is None else check_test(permutations)


def sharpened(
    pvalues: Sequence[float],
    shuffling: Shuffling,
    retest: Callable[[list[int], Shuffling], Sequence[float]],
    alpha: float,
) -> tuple[Floats, int]:
    """Retests the smallest p-values with ten times the permutations, until they are fine enough to
    pass the correction for all. Gives the p-values, and the most permutations that any had.

    The draws are fresh, so each p stays valid, and the work grows only as the number of tests.
    """
    sharp, places = np.array(pvalues, float), np.arange(len(pvalues))
    while True:
        slots = shuffling.permutations + 1
        places = places[sharp[places] * slots < FEW_EXTREMES + 0.5]
        # Together, k of n tests pass the correction at p = αk/n.
        is_fine = slots * len(places) >= max(100, 5 / alpha) * len(sharp)
        if not len(places) or is_fine or 10 * slots > MOST_PERMUTATIONS:
            return sharp, shuffling.permutations
        seed = (shuffling.seed + slots) % 2**64
        shuffling = replace(shuffling, permutations=10 * slots - 1, seed=seed)
        sharp[places] = retest(places.tolist(), shuffling)


def check_level(alpha: float) -> None:
    if not (isinstance(alpha, float) and 0 < alpha < 1):
        raise InputError(f"alpha must be between 0 and 1, not {alpha!r}.")


def findings(count: int, tested: int, alpha: float, what: str) -> str:
    return f"{count or 'none'} of the {tested:,} {what} large enough to test (q ≤ {alpha:g})"
