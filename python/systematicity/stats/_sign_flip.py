"""The sign-flip test of a mean."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._arrays import as_finite_list
from .._options import Alternative
from .._resources import choose_seed, resources
from .._result import Summary
from .._types import Progress
from ._permutation import PermutationResult, check_test


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SignFlipResult(PermutationResult):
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

    The test is exact when there are no more than `permutations` ways to set the signs.
    """
    checked = as_finite_list(values, "values")
    permutations, seed, n = check_test(permutations, alternative), choose_seed(seed), len(checked)
    exact = n < permutations.bit_length()
    shares = checked / n
    with resources("Sign flips", threads, progress) as granted:
        count = 2**n if exact else permutations + 1
        means = _core.signed_sums(shares, count, None if exact else seed, granted)
    fields = SignFlipResult.fields_from(
        means, exact, alternative, scale=float(np.abs(shares).sum())
    )
    return SignFlipResult(**fields, n=n, seed=seed)


def doubled_upper_tail(
    values: ArrayLike, permutations: int, seed: int, threads: int | None = None
) -> SignFlipResult:
    """Pimentel et al.'s test, whose p is twice the upper tail."""
    flips = sign_flip(
        values, permutations=permutations, alternative="greater", seed=seed, threads=threads
    )
    return replace(flips, pvalue=min(1.0, 2 * flips.pvalue))
