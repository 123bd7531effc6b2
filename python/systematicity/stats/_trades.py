"""Tests of sums whose rows trade places inside strata, each column on its own."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._resources import Resources
from .._types import Floats, Indices
from ._sources import Shuffling


@dataclass(frozen=True)
class Trades:
    """Each total sums one row of `values` from each of several blocks."""

    #: The rows of one stratum lie together, and belong to one block.
    values: Floats
    strata: Indices
    blocks: Indices
    totals: Indices
    total_count: int

    def summed(self, values: Floats) -> Floats:
        """Each total's sum of any values that have these rows."""
        from scipy.sparse import csr_array

        rows = np.arange(len(self.totals))
        shape = (self.total_count, len(rows))
        return np.asarray(
            csr_array((np.ones(len(rows)), (self.totals, rows)), shape=shape) @ values
        )

    def z(self) -> Floats:
        """Each sum in standard deviations from its mean over all the arrangements."""
        deviations = self.values - self._stratum_means(self.values)
        spread = np.sqrt(self.summed(self._stratum_means(deviations**2)))
        return self.summed(deviations) / np.where(spread > 1e-9, spread, np.nan)

    def tails(self, totals: Indices, shuffling: Shuffling, resources: Resources) -> Floats:
        """The p-values of some totals, by total, column, and lower or upper tail."""
        terms = self._terms()[np.argsort(self.totals, kind="stable")]
        by_total = np.split(terms, np.bincount(self.totals, minlength=self.total_count).cumsum())
        counts = _core.traded_tails(
            self._whole_values(),
            np.concatenate([by_total[total] for total in totals]),
            [len(by_total[total]) for total in totals],
            shuffling,
            resources,
        )
        return (counts.reshape(len(totals), -1, 2) + 1.0) / (shuffling.permutations + 1)

    def least_pvalue(self) -> float:
        """The smallest one-tailed p that any arrangement could give any sum."""
        starts, sizes, places = self._spans()
        least = 1.0
        for extreme in (np.minimum, np.maximum):
            is_extreme = np.isclose(self.values, extreme.reduceat(self.values, starts)[places])
            shares = np.add.reduceat(is_extreme, starts, dtype=float) / sizes[:, None]
            least = min(least, float(np.exp(self.summed(np.log(shares)[places]).min())))
        return least

    def _whole_values(self) -> NDArray[np.int16]:
        """Each column as fine as 16 bits allow for its sums. The test of these is as exact."""
        starts, _, places = self._spans()
        deviations = self.values - self._stratum_means(self.values)
        reach = self.summed(np.maximum.reduceat(abs(deviations), starts)[places]).max(axis=0)
        # Rounding may add a half for each term.
        room = np.iinfo(np.int16).max - np.bincount(self.totals).max() / 2
        whole = (deviations * (room / np.maximum(reach, 1e-6))).round()
        return np.ascontiguousarray(whole, np.int16)

    def _spans(self) -> tuple[Indices, Indices, Indices]:
        """Each stratum's first row and size, and each row's place among the strata."""
        is_first = np.diff(self.strata, prepend=-1) != 0
        starts = np.flatnonzero(is_first)
        return starts, np.diff(starts, append=len(self.strata)), is_first.cumsum() - 1

    def _stratum_means(self, values: Floats) -> Floats:
        starts, sizes, places = self._spans()
        means: Floats = (np.add.reduceat(values, starts) / sizes[:, None])[places]
        return means

    def _terms(self) -> NDArray[np.uint32]:
        starts, sizes, places = self._spans()
        columns = [np.arange(len(places)), starts[places], sizes[places], self.blocks]
        return np.column_stack(columns).astype(np.uint32)
