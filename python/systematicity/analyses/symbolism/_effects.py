"""Each cue's own tie to the rating, beyond the strata."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..._arrays import stratum_means
from ..._types import Floats, Indices
from ._ridge import Ridge


@dataclass(frozen=True, eq=False)
class Effects:
    ridge: Ridge
    #: Centred within strata, by [word, column].
    ratings: Floats
    #: The cues that are tested, and [column, cue] the deviations of their sums over all shuffles.
    tested: Indices
    spreads: Floats

    @classmethod
    def of(cls, ridge: Ridge, ratings: Floats, candidates: Indices) -> Effects:
        sizes = np.bincount(ridge.strata)[:, None]
        cues, own = (
            sizes * stratum_means(part**2, ridge.strata) for part in (ridge.centred, ratings)
        )
        spreads = np.sqrt((own / (sizes - 1)).T @ cues)
        tested = candidates[spreads[:, candidates].max(axis=0) > 1e-7]
        return cls(ridge, ratings, tested, np.where(spreads > 1e-7, spreads, np.inf)[:, tested])

    def z(self, places: Floats) -> Floats:
        """[..., column, cue], from the ratings' places on the basis."""
        z: Floats = (places * self.ridge.sizes) @ self.ridge.axes[:, self.tested] / self.spreads
        return z

    def table(self, column: int) -> pd.DataFrame:
        """The slope on each cue by itself, with the larger of its plain and robust errors."""
        cues, rating = self.ridge.centred[:, self.tested], self.ratings[:, [column]]
        squares = (cues**2).sum(axis=0)
        slopes = (cues * rating).sum(axis=0) / squares
        residuals = (rating - cues * slopes) ** 2
        freedom = max(len(cues) - int(self.ridge.strata.max()) - 2, 1)
        free = (1 - self.ridge.leverage_of_strata[:, None] - cues**2 / squares).clip(min=1e-9)
        robust = (cues**2 * residuals / free).sum(axis=0) / squares**2
        errors = np.sqrt(np.maximum(robust, residuals.sum(axis=0) / freedom / squares))
        margins = stdtrit(freedom, 0.975) * errors
        z = slopes * squares / self.spreads[column]
        return pd.DataFrame(
            {"effect": slopes, "low": slopes - margins, "high": slopes + margins, "z": z}
        )
