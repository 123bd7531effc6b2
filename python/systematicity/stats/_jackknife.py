"""A Mantel correlation's excess over its null mean, and what both would be without each item."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from .._types import Floats
from ._sample import PairSample

#: The powers of x and y in each of the engine's sums.
POWERS = [
    *[(1, 0), (0, 1), (2, 0), (0, 2), (1, 1)],  # moments
    *[(3, 0), (2, 1)],  # xxx and xxy
    *[(1, 1), (1, 1)],  # explained and null_loss
    *[(2, 0), (0, 2), (1, 1)],  # between_blocks
]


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
    pairs: int
    statistic: float
    #: The statistic's mean over every shuffle within strata.
    null_mean: float
    #: If the pairs are a sample, the statistic's standard error from that.
    sampling_error: float = 0.0

    @classmethod
    def of(
        cls, item_sums: Floats, totals: tuple[float, float], sample: PairSample | None = None
    ) -> Jackknife:
        sums = item_sums.reshape(12, -1)
        statistic, null_mean = totals
        if sample is None:
            pairs = math.comb(sums.shape[1], 2)
        else:
            sums /= (sample.norms ** np.array(POWERS)).prod(axis=1, keepdims=True)
            pairs = sample.pairs
            (statistic, null_mean) = sample.correlations([statistic, null_mean])
        return cls(
            moments=sums[:5],
            xxx=sums[5],
            xxy=sums[6],
            explained=sums[7],
            null_loss=sums[8],
            between_blocks=sums[9:],
            pairs=pairs,
            statistic=float(statistic),
            null_mean=float(null_mean),
            sampling_error=0.0 if sample is None else sample.error,
        )

    @property
    def n(self) -> int:
        return len(self.explained)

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
        return self._without(self.explained.sum() / 2 - self.null_loss)

    def interval(self, ranks: bool) -> tuple[float, float]:
        """A 95% interval for the statistic. It is undefined if one item holds all the variance."""
        without = self._without(None) + (self._reranking() if ranks else 0)
        return _interval(self.statistic, without, self.sampling_error)

    def excess_interval(self) -> tuple[float, float]:
        """The same for the excess. Ranking afresh would move the null's mean as it moves ρ."""
        return _interval(self.excess, self.excess_without())

    @property
    def _pairs_without(self) -> float:
        return self.pairs * (self.n - 2) / self.n

    def _without(self, null_sums: Floats | None) -> Floats:
        """Each deletion's Σxy above `null_sums`, or above its mean without strata, rescaled."""
        x, y, xx, yy, xy = self.moments.sum(axis=1, keepdims=True) / 2 - self.moments
        pairs = self._pairs_without
        spread = _spread(np.array([xx - x * x / pairs, yy - y * y / pairs]), np.array([xx, yy]))
        without: Floats = (xy - (x * y / pairs if null_sums is None else null_sums)) / spread
        return without

    def _reranking(self) -> Floats:
        """What ranking x afresh would add to the correlation without each item.

        Removing a pair shifts the ranks above it, which moves ρ by the integral of E[y | x] over
        them. Rescaling allows for a straight E[y | x]. This adds its curve, which is large where
        length drives both distances. 0.8 is the variance of a squared standard uniform.
        """
        pairs = self.pairs
        curvature = float(self.xxy.sum()) / 2 / 0.8
        integrals = pairs * self.xxx / 3 - self.moments[0]
        shifts: Floats = curvature * pairs * integrals / self._pairs_without
        return shifts


def _spread(centred_squares: Floats, squares: Floats) -> Floats:
    """The geometric mean of x's and y's centred squares, or NaN where either is only rounding."""
    varying = np.where(centred_squares > 1e-12 * squares + 1e-15, centred_squares, np.nan)
    spread: Floats = np.sqrt(varying.prod(axis=0))
    return spread


def _interval(estimate: float, without: Floats, other_error: float = 0.0) -> tuple[float, float]:
    from scipy.special import stdtrit

    freedom = len(without) - 1
    variance = freedom * float(without.var()) + other_error**2
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
    low, high = np.clip([estimate - margin, estimate + margin], -1, 1)
    return float(low), float(high)
