"""The sign-flip test of a mean."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._arrays import as_finite_list
from .._options import Alternative
from .._resources import choose_seed, use_resources
from .._result import Summary
from .._types import Progress
from ._permutation import PermutationResult, check_test, permutation_fields


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SignFlipResult(PermutationResult):
    """The result of `stats.sign_flip`.

    Attributes:
        statistic: The mean of the values.
    """

    title = "Sign-flip test"

    def label(self) -> str:
        return "mean"

    def summary(self) -> Summary:
        return [*super().summary(), ("n", f"{self.n:,}")]


def sign_flip(
    values: ArrayLike,
    *,
    permutations: int = 100_000,
    alternative: Alternative = "two-sided",
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> SignFlipResult:
    """Test whether independent values, such as paired differences, are symmetric about zero.

    Args:
        values: A list of numbers.
        permutations: The number of random flips. With no more ways to set the signs, all are
            used.
        alternative: "greater", "less" or "two-sided".
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        The values' mean as `statistic`, with its `pvalue` and `z`.

    Example:
        >>> import systematicity as sy
        >>> sy.stats.sign_flip([1, 2, 3, 4, 5], alternative="greater").pvalue
        0.03125

    Source:
        The paired permutation test, as in Pimentel et al. (2019), "Meaning to form: measuring
        systematicity as information".
    """
    checked = as_finite_list(values, "values")
    permutations, seed, n = check_test(permutations, alternative), choose_seed(seed), len(checked)
    exact = n < permutations.bit_length()
    shares = checked / n
    with use_resources("Sign flips", threads, progress) as resources:
        count = 2**n if exact else permutations + 1
        means = _core.signed_sums(shares, count, None if exact else seed, resources)
    fields = permutation_fields(means, exact, alternative, scale=float(np.abs(shares).sum()))
    return SignFlipResult(**fields, n=n, seed=seed)


def doubled_upper_tail(
    values: ArrayLike, permutations: int, seed: int, threads: int | None = None
) -> SignFlipResult:
    """Pimentel et al.'s test, whose p is twice the upper tail."""
    flips = sign_flip(
        values, permutations=permutations, alternative="greater", seed=seed, threads=threads
    )
    return replace(flips, pvalue=min(1.0, 2 * flips.pvalue))
