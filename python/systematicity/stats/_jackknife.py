"""A Mantel correlation's excess over its null mean, and what both would be without each item."""

import math
from dataclasses import dataclass

import numpy as np

from .._types import Floats


@dataclass(frozen=True)
class Jackknife:
    """Each item's sums over its own pairs, of distances x and y that are scaled to correlate.

    The pairs between two strata form a block. Shuffles within strata keep each block's means.
    """

    #: The sums of x, y, x², y² and xy.
    moments: Floats
    xxx: Floats
    xxy: Floats
    #: The part of xy that the blocks' means account for.
    explained: Floats
    #: How far the null's mean falls when the item is deleted.
    null_loss: Floats
    #: The parts of x², y² and xy that the item's own mean in each block accounts for.
    between_blocks: Floats

    @classmethod
    def of(cls, item_sums: Floats) -> "Jackknife":
        sums = item_sums.reshape(12, -1)
        return cls(sums[:5], sums[5], sums[6], sums[7], sums[8], sums[9:])

    @property
    def n(self) -> int:
        return len(self.explained)

    @property
    def statistic(self) -> float:
        return float(self.moments[4].sum() / 2)

    @property
    def null_mean(self) -> float:
        """The statistic's mean over every shuffle within strata."""
        return float(self.explained.sum() / 2)

    @property
    def excess(self) -> float:
        return self.statistic - self.null_mean

    def shares(self) -> Floats:
        """Each item's half of what its pairs add to the excess. They sum to the excess."""
        shares: Floats = (self.moments[4] - self.explained) / 2
        return shares

    def own_correlations(self) -> Floats:
        """The correlation over each item's own pairs, inside their blocks."""
        xx, yy, xy = self.moments[2:] - self.between_blocks
        correlations: Floats = xy / _spread(np.array([xx, yy]), self.moments[2:4])
        return correlations

    def excess_without(self) -> Floats:
        """The excess without each item. The other pairs keep their ranks."""
        return self._without(self.null_mean - self.null_loss)

    def interval(self, ranks: bool) -> tuple[float, float]:
        """A 95% interval for the statistic. It is undefined if one item holds all the variance."""
        return _interval(self.statistic, self._without(None) + (self._reranking() if ranks else 0))

    def excess_interval(self) -> tuple[float, float]:
        """The same for the excess. Ranking afresh would move the null's mean as it moves ρ."""
        return _interval(self.excess, self.excess_without())

    def _without(self, null_sums: Floats | None) -> Floats:
        """Each deletion's Σxy above `null_sums`, or above its mean without strata, rescaled."""
        x, y, xx, yy, xy = self.moments.sum(axis=1, keepdims=True) / 2 - self.moments
        pairs = math.comb(self.n - 1, 2)
        spread = _spread(np.array([xx - x * x / pairs, yy - y * y / pairs]), np.array([xx, yy]))
        without: Floats = (xy - (x * y / pairs if null_sums is None else null_sums)) / spread
        return without

    def _reranking(self) -> Floats:
        """What ranking x afresh would add to the correlation without each item.

        Removing a pair shifts the ranks above it, which moves ρ by the integral of E[y | x] over
        them. Rescaling allows for a straight E[y | x]. This adds its curve, which is large where
        length drives both distances. 0.8 is the variance of a squared standard uniform.
        """
        pairs = math.comb(self.n, 2)
        curvature = float(self.xxy.sum()) / 2 / 0.8
        integrals = pairs * self.xxx / 3 - self.moments[0]
        shifts: Floats = curvature * pairs * integrals / math.comb(self.n - 1, 2)
        return shifts


def _spread(centred_squares: Floats, squares: Floats) -> Floats:
    """The geometric mean of x's and y's centred squares, or NaN where either is only rounding."""
    varying = np.where(centred_squares > 1e-12 * squares + 1e-15, centred_squares, np.nan)
    spread: Floats = np.sqrt(varying.prod(axis=0))
    return spread


def _interval(estimate: float, without: Floats) -> tuple[float, float]:
    from scipy.special import stdtrit

    freedom = len(without) - 1
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(freedom * float(without.var()))
    low, high = np.clip([estimate - margin, estimate + margin], -1, 1)
    return float(low), float(high)
