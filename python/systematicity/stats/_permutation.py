"""The one p-value rule, its correction for many tests, and what all tests' results share."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from .._errors import check_choice, check_count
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
    tolerance = TIE_TOLERANCE * scale
    if alternative == "two-sided":
        scores = np.abs(scores - center)
    if alternative == "less":
        return int(np.count_nonzero(scores <= scores[0] + tolerance)) / len(scores)
    return int(np.count_nonzero(scores >= scores[0] - tolerance)) / len(scores)


def qvalues(pvalues: ArrayLike) -> Floats:
    """Benjamini–Hochberg adjusted p-values. A NaN is no test, and stays NaN."""
    adjusted = np.array(pvalues, np.float64)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    scaled = adjusted[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PermutationResult(Result):
    """When `exact`, the null distribution holds every arrangement, the observed one included."""

    statistic: float
    pvalue: float
    z: float
    null_distribution: Floats
    n: int
    permutations: int
    exact: bool
    alternative: Alternative
    seed: int

    @staticmethod
    def fields_from(
        scores: Floats, exact: bool, alternative: Alternative, scale: float, center: float = 0.0
    ) -> dict[str, Any]:
        """The fields that follow from the scores, of which the observed one is first."""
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
