"""What a Mantel correlation would be without each item, from the items' sums."""

import math
from dataclasses import dataclass

import numpy as np

from .._types import Floats


@dataclass(frozen=True)
class Jackknife:
    """For each item, the sums over its pairs of x, y, x², y², xy, x³ and x²y."""

    sums: Floats

    @classmethod
    def of(cls, item_sums: Floats) -> "Jackknife":
        return cls(item_sums.reshape(7, -1))

    @property
    def statistic(self) -> float:
        return float(self.sums[4].sum() / 2)

    def own(self) -> Floats:
        """The correlation over each item's own pairs."""
        return _correlations(self.sums[:5], self.sums.shape[1] - 1)

    def without(self) -> Floats:
        """The correlation without each item. The other pairs keep their ranks."""
        sums = self.sums[:5]
        return _correlations(
            sums.sum(axis=1, keepdims=True) / 2 - sums, math.comb(sums.shape[1] - 1, 2)
        )

    def interval(self, ranks: bool) -> tuple[float, float]:
        """A 95% interval. It is undefined where one item holds all the variance."""
        n = self.sums.shape[1]
        estimates = self.without() + (self._reranking() if ranks else 0)
        margin = _student_975(n - 1) * math.sqrt((n - 1) * float(estimates.var()))
        low, high = np.clip([self.statistic - margin, self.statistic + margin], -1, 1)
        return float(low), float(high)

    def _reranking(self) -> Floats:
        """What ranking x afresh would add to each `without`.

        Removing a pair shifts the ranks above it, which moves ρ by the integral of E[y | x] over
        them. `without` allows for a straight E[y | x]. This adds its curve, which is large where
        length drives both distances. 0.8 is the variance of a squared standard uniform.
        """
        x, cubes, n = self.sums[0], self.sums[5], self.sums.shape[1]
        pairs = math.comb(n, 2)
        curvature = float(self.sums[6].sum()) / 2 / 0.8
        shifts: Floats = curvature * pairs * (pairs * cubes / 3 - x) / math.comb(n - 1, 2)
        return shifts


def _correlations(sums: Floats, pairs: int) -> Floats:
    x, y, xx, yy, xy = sums
    spreads = np.array([xx - x * x / pairs, yy - y * y / pairs])
    varying = np.where(spreads > 1e-12 * np.array([xx, yy]) + 1e-15, spreads, np.nan)
    correlations: Floats = (xy - x * y / pairs) / np.sqrt(varying.prod(axis=0))
    return correlations


def _student_975(freedom: int) -> float:
    """Abramowitz and Stegun's series 26.7.5, which spares a quick command the import of SciPy."""
    return (
        1.959964
        + 2.372272 / freedom
        + 2.8225 / freedom**2
        + 2.55585 / freedom**3
        + 1.58953 / freedom**4
    )
