"""The one p-value rule, its correction for many tests, and what all tests' results share."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError, check_choice, check_count
from .._options import Alternative
from .._result import Result, Summary, number
from .._types import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PERMUTATIONS = 10**8
#: Scores this close, as a share of the largest that the data allow, are tied.
TIE_TOLERANCE = 100 * float(np.finfo(np.float64).eps)


def check_test(permutations: int, alternative: Alternative = "greater") -> int:
    check_choice("alternative", alternative, get_args(Alternative))
    return check_count("permutations", permutations, 1, MOST_PERMUTATIONS)


def pvalue(scores: Floats, alternative: Alternative, scale: float, center: float = 0.0) -> float:
    """The share of arrangements at least as extreme as the observed one, `scores[0]`.

    The observed arrangement counts itself, so p is never 0. `scale` bounds the size of a score.
    """
    return float(pvalues(scores, alternative, scale, center))


def pvalues(
    scores: Floats, alternative: Alternative, scale: float, center: Floats | float
) -> Floats:
    """The same for each column of `scores`."""
    tolerance = TIE_TOLERANCE * scale
    if alternative == "two-sided":
        scores = np.abs(scores - center)
    if alternative == "less":
        extreme = scores <= scores[0] + tolerance
    else:
        extreme = scores >= scores[0] - tolerance
    return np.asarray(np.count_nonzero(extreme, axis=0 if scores.ndim > 1 else None) / len(scores))


def qvalues(pvalues: ArrayLike) -> Floats:
    """Correct p-values for their number, so as to control the false discovery rate.

    Args:
        pvalues: A list of p-values. A NaN is no test, and stays NaN.

    Returns:
        The q-values, in the same order.

    Example:
        >>> import systematicity as sy
        >>> sy.stats.qvalues([0.01, 0.04]).tolist()
        [0.02, 0.04]

    Source:
        Benjamini and Hochberg (1995), "Controlling the false discovery rate".
    """
    adjusted = np.array(pvalues, np.float64)
    tested = ~np.isnan(adjusted)
    if np.any(outside := (adjusted < 0) | (adjusted > 1)):
        raise InputError(f"A p-value is from 0 to 1, not {adjusted[outside][0]}.")
    # SciPy has this, but importing scipy.stats takes several times as long as most analyses.
    falling = np.flatnonzero(tested)[np.argsort(-adjusted[tested])]
    ranks = np.arange(len(falling), 0, -1)
    adjusted[falling] = np.minimum.accumulate(adjusted[falling] * (len(falling) / ranks))
    return adjusted


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PermutationResult(Result):
    """What every permutation test gives.

    Attributes:
        statistic: The observed value.
        pvalue: The share of arrangements at least as extreme, the observed one included.
        z: The statistic's distance from the null's mean, in its standard deviations.
        null_distribution: The statistic under each permutation. When `exact`, the observed one
            too.
        n: The number of items.
        permutations: The size of the null distribution.
        exact: Whether every possible arrangement was used.
        alternative: The tail that was tested.
        seed: The seed, which repeats the run.
    """

    statistic: float
    pvalue: float
    z: float
    null_distribution: Floats
    n: int
    permutations: int
    exact: bool
    alternative: Alternative
    seed: int

    @property
    def can_reject(self) -> bool:
        """Whether there are enough arrangements for p to reach 0.05."""
        return self.permutations + (not self.exact) >= 20

    @abstractmethod
    def label(self) -> str:
        """What the statistic is."""

    def summary(self) -> Summary:
        return [(self.label(), number(self.statistic)), *self.test_summary()]

    def test_summary(self) -> Summary:
        drawn = f"{self.permutations:,} permutations, seed {self.seed}"
        basis = f"exact, all {self.permutations:,} arrangements" if self.exact else drawn
        return [
            ("p", f"{number(self.pvalue)} ({self.alternative}; {basis})"),
            ("z", f"{self.z:.2f}"),
        ]

    def plot(self) -> Figure:
        from .. import plots

        return plots.null_distribution(self.null_distribution, self.statistic, self.label())


def permutation_fields(
    scores: Floats, exact: bool, alternative: Alternative, scale: float, center: float = 0.0
) -> dict[str, Any]:
    """The fields of a `PermutationResult` that follow from the scores, the observed one first."""
    null = scores if exact else scores[1:]
    null.flags.writeable = False
    spread = float(null.std())
    varies = spread > TIE_TOLERANCE * scale
    return {
        "statistic": float(scores[0]),
        "pvalue": pvalue(scores, alternative, scale, center),
        "z": float(scores[0] - null.mean()) / spread if varies else math.nan,
        "null_distribution": null,
        "permutations": len(null),
        "exact": exact,
        "alternative": alternative,
    }
