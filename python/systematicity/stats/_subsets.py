"""Compares subsets with random subsets of the same sizes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._arrays import as_finite_list
from .._errors import InputError
from .._options import Alternative
from .._resources import Resources, choose_seed, resources
from .._result import Result, Summary
from .._types import Floats, Indices, Progress
from ._permutation import check_test, pvalue

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SubsetMeansResult(Result):
    """`statistic`, `pvalue` and `sizes` have an entry for each subset."""

    title = "Means of subsets"

    statistic: Floats
    pvalue: Floats
    sizes: Indices
    n: int
    permutations: int
    alternative: Alternative
    seed: int

    @property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame({"size": self.sizes, "mean": self.statistic, "pvalue": self.pvalue})

    def summary(self) -> Summary:
        drawn = f"{self.permutations:,} ({self.alternative}; seed {self.seed})"
        return [("subsets", f"{len(self.sizes):,} of {self.n:,} values"), ("random sets", drawn)]

    def preview(self) -> pd.DataFrame:
        return self.table.reset_index(names="subset").nsmallest(10, "pvalue")

    def plot(self) -> Figure:
        from .. import plots

        return plots.spread(self.pvalue, "p", "Subsets")


def subset_means(
    values: ArrayLike,
    subsets: Iterable[ArrayLike],
    *,
    permutations: int = 100_000,
    alternative: Alternative = "greater",
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> SubsetMeansResult:
    """Test each subset's mean against random sets of its size. A subset is an array of indices."""
    checked = as_finite_list(values, "values")
    members = [_indices(subset, place, len(checked)) for place, subset in enumerate(subsets)]
    permutations, seed = check_test(permutations, alternative), choose_seed(seed)
    means = np.array([checked[rows].mean() for rows in members])
    sizes = np.array(list(map(len, members)), np.intp)
    with resources("Random sets", threads, progress) as granted:
        nulls = random_sums(checked[:, None], sizes, permutations, seed, granted)
    scale, center = float(np.abs(checked).max()), float(checked.mean())
    pvalues = [
        pvalue(np.r_[mean, nulls[size] / size], alternative, scale, center)
        for mean, size in zip(means, sizes, strict=True)
    ]
    return SubsetMeansResult(
        statistic=means,
        pvalue=np.array(pvalues),
        sizes=sizes,
        n=len(checked),
        permutations=permutations,
        alternative=alternative,
        seed=seed,
    )


def random_sums(
    rows: Floats, sizes: Sequence[int] | Indices, draws: int, seed: int, granted: Resources
) -> dict[int, Floats]:
    """For each size, the sums of random sets of rows, or their squared lengths for wide rows."""
    distinct = sorted(set(map(int, sizes)))
    if not distinct:
        return {}
    sums = _core.subset_sums(np.ascontiguousarray(rows), distinct, draws, seed, granted)
    return dict(zip(distinct, sums.reshape(draws, -1).T, strict=True))


def _indices(subset: ArrayLike, place: int, count: int) -> Indices:
    rows = np.asarray(subset)
    if rows.dtype == bool and rows.shape == (count,):
        rows = np.flatnonzero(rows)
    is_list = rows.ndim == 1 and rows.dtype.kind in "iu" and len(rows) > 0
    if not is_list or rows.min() < 0 or rows.max() >= count or len(np.unique(rows)) < len(rows):
        raise InputError(
            f"subsets[{place}] must be one or more distinct indices from 0 to {count - 1}."
        )
    return rows.astype(np.intp)
