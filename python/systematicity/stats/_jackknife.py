"""What a Mantel correlation would be without each item, from the items' sums."""

import math
from dataclasses import dataclass

import numpy as np

from .._types import Floats


@dataclass(frozen=True)
class Jackknife:
    """Pairs keep the ranks that they have among all the items."""

    statistic: float
    #: The correlation without each item, and over each item's own pairs alone.
    without: Floats
    own: Floats

    @classmethod
    def of(cls, item_sums: Floats) -> "Jackknife":
        sums = item_sums.reshape(5, -1)
        n, whole = sums.shape[1], sums.sum(axis=1, keepdims=True) / 2
        return cls(
            float(whole[4, 0]),
            _correlations(whole - sums, (n - 1) * (n - 2) // 2),
            _correlations(sums, n - 1),
        )

    def interval(self) -> tuple[float, float]:
        """A 95% interval. It is undefined where one item holds all the variance."""
        n = len(self.without)
        margin = _student_975(n - 1) * math.sqrt((n - 1) * float(self.without.var()))
        low, high = np.clip([self.statistic - margin, self.statistic + margin], -1, 1)
        return float(low), float(high)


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
