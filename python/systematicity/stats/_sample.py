"""A random sample of the pairs, which the engine scores in patches."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._types import Floats

LEAST_SAMPLED_PAIRS = 1000


@dataclass(frozen=True)
class PairSample:
    pairs: int
    #: Of x and of y over the sample.
    means: Floats
    norms: Floats
    #: The correlation's standard error. It is a little high, as the patches were drawn evenly.
    error: float

    @classmethod
    def of(cls, patch_sums: Floats) -> PairSample:
        """`patch_sums` has each patch's pairs, and its sums of x, y, x², y² and xy."""
        counts, x, y, xx, yy, xy = patch_sums.reshape(-1, 6).T
        mean_x, mean_y = x.sum() / counts.sum(), y.sum() / counts.sum()
        xx, yy = xx - mean_x * (2 * x - counts * mean_x), yy - mean_y * (2 * y - counts * mean_y)
        xy = xy - mean_x * y - mean_y * x + counts * mean_x * mean_y
        norms = np.sqrt(np.maximum([xx.sum(), yy.sum()], 0))
        with np.errstate(all="ignore"):
            shares = xy / norms.prod()
            influences = shares - shares.sum() * (xx / xx.sum() + yy / yy.sum()) / 2
        error = float(np.sqrt(len(counts) * influences.var(ddof=1)))
        return cls(int(counts.sum()), np.array([mean_x, mean_y]), norms, error)

    def correlations(self, sums: ArrayLike) -> Floats:
        """One rising map serves every arrangement, so it changes no p-value."""
        correlations: Floats = (
            np.asarray(sums) - self.pairs * self.means.prod()
        ) / self.norms.prod()
        return correlations
