"""The Mantel test, on any sources of distances."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._errors import InputError, check_choice
from .._options import Alternative, Method
from .._resources import Resources, choose_seed, resources
from .._result import Summary, number
from .._sources import Shuffling, Source
from .._types import Floats, Progress
from ._jackknife import Jackknife
from ._matrices import aligned
from ._permutation import PermutationResult, check_test

COLLINEAR = 1e-10


class ConstantDistancesError(InputError):
    """There is no correlation to test."""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class MantelResult(PermutationResult):
    title = "Mantel test"

    method: Method
    pairs: int
    partial: bool
    #: The number of strata. With several, the null's mean is not 0, and tails are taken about it.
    strata: int
    null_mean: float
    excess: float

    def label(self) -> str:
        name = "Spearman's ρ" if self.method == "spearman" else "Pearson's r"
        return f"{name}, partial" if self.partial else name

    def summary(self) -> Summary:
        rows = super().summary()
        if self.strata > 1:
            above = f"{number(self.excess)} above {number(self.null_mean)}"
            rows.insert(1, ("excess", f"{above}, the mean within {self.strata:,} strata"))
        return [*rows, self.size_summary()]

    def size_summary(self) -> tuple[str, str]:
        return "n", f"{self.n:,} ({self.pairs:,} pairs)"


def mantel(
    x: ArrayLike,
    y: ArrayLike,
    *,
    method: Method = "pearson",
    permutations: int = 9999,
    alternative: Alternative = "greater",
    strata: Iterable[Any] | None = None,
    control: ArrayLike | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> MantelResult:
    """Test the correlation between two distance matrices, by permuting the items of `x`.

    Args:
        x: A square or condensed array, a DataFrame, or scikit-bio's DistanceMatrix.
        y: The same. Labelled inputs are aligned by label.
        method: "pearson" or "spearman".
        permutations: The size of the null distribution. With no more arrangements, all are used.
        alternative: "greater", "less" or "two-sided".
        strata: A label for each item. Items trade places only within their stratum.
        control: A third matrix, for a partial Mantel test.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.
    """
    inputs = {"x": x, "y": y} | ({} if control is None else {"control": control})
    with resources("Mantel test", threads, progress) as granted:
        matrices, numbered = aligned(inputs, strata, granted.part(0, 0))
        shuffling = Shuffling(check_test(permutations, alternative), choose_seed(seed), numbered)
        named = {f"distances in {name}": matrix for name, matrix in matrices.items()}
        return run_mantel(named, matrices["x"].items, method, alternative, shuffling, granted)[0]


def uses_ranks(method: Method) -> bool:
    check_choice("method", method, get_args(Method))
    return method == "spearman"


@contextmanager
def naming_constant(names: Iterable[str]) -> Iterator[None]:
    """Says which source had no variance."""
    try:
        yield
    except _core.ConstantError as error:
        name = list(names)[error.args[0]]
        raise ConstantDistancesError(
            f"All {name} are equal, so there is no correlation to test."
        ) from None


def run_mantel(
    sources: Mapping[str, Source],
    n: int,
    method: Method,
    alternative: Alternative,
    shuffling: Shuffling,
    granted: Resources,
    item_sums: bool = False,
) -> tuple[MantelResult, Floats | None]:
    """Permutes the first source against the second, with any third as the control."""
    ranks, listed = uses_ranks(method), list(sources.values())
    strata = 1 if shuffling.strata is None else int(shuffling.strata.max()) + 1
    if strata == n:
        raise InputError(
            "Every stratum has one member, so nothing can be shuffled. Use fewer strata."
        )
    with naming_constant(sources):
        scores, exact, sums = _core.mantel_scores(listed, ranks, shuffling, item_sums, granted)
    scale = 1.0
    if partial := len(listed) == 3:
        fixed = _core.item_sums(listed[1:], ranks, None, granted.part(1, 1))
        scores, scale = _partial(scores[::2], scores[1::2], Jackknife.of(fixed).statistic)
    scores.clip(-1.0, 1.0, out=scores)
    # The observed score is in this mean, so that it is no different from the others.
    center = float(scores.mean()) if strata > 1 else 0.0
    fields = MantelResult.fields_from(scores, exact, alternative, scale, center)
    null_mean = float(fields["null_distribution"].mean())
    return MantelResult(
        **fields,
        n=n,
        seed=shuffling.seed,
        method=method,
        pairs=n * (n - 1) // 2,
        partial=partial,
        strata=strata,
        null_mean=null_mean,
        excess=fields["statistic"] - null_mean,
    ), sums


def _partial(xy: Floats, xz: Floats, yz: float) -> tuple[Floats, float]:
    """The partial correlations, and the factor by which they magnify rounding."""
    free_x, free_y = 1 - xz**2, 1 - yz**2
    if min(free_x[0], free_y) < COLLINEAR:
        name = "x" if free_x[0] < free_y else "y"
        raise InputError(f"control is collinear with {name}, so it leaves nothing to test.")
    sizes = np.sqrt(np.where(free_x < COLLINEAR, np.inf, free_x) * free_y)
    return (xy - xz * yz) / sizes, float(1 / sizes[0])
