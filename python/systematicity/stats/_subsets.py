"""Compares subsets with random subsets of the same sizes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._arrays import as_finite_list
from .._errors import InputError
from .._options import Alternative
from .._resources import Resources, choose_seed, use_resources
from .._result import Result, Summary
from .._types import Floats, Indices, Progress
from ._permutation import check_test, pvalue
from ._sources import Shuffling, Subsets

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

#: The random sums that are held at once.
MOST_SUMS = 2**25


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SubsetMeansResult(Result):
    """The result of `stats.subset_means`. `table` has a row for each subset.

    Attributes:
        statistic: Each subset's mean.
        pvalue: Each subset's p, uncorrected.
        sizes: Each subset's size.
        n: The number of values.
        permutations: The number of random sets.
        alternative: The tail that was tested.
        seed: The seed, which repeats the run.
    """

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
    """Test each subset's mean against random sets of its size.

    Args:
        values: A list of numbers.
        subsets: For each subset, its indices in `values`, or a mask.
        permutations: The number of random sets.
        alternative: "greater", "less" or "two-sided".
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        Arrays `statistic` and `pvalue`, with an entry for each subset. `qvalues` corrects the
        p-values for their number.

    Example:
        >>> import systematicity as sy
        >>> result = sy.stats.subset_means(range(100), [[0, 50], [97, 98, 99]], seed=0)
        >>> result.statistic.tolist(), (result.pvalue < 0.05).tolist()
        ([25.0, 98.0], [False, True])

    Source:
        The test of affixes in Pimentel et al. (2019), "Meaning to form: measuring systematicity
        as information".
    """
    checked = as_finite_list(values, "values")
    members = [_indices(subset, place, len(checked)) for place, subset in enumerate(subsets)]
    permutations, seed = check_test(permutations, alternative), choose_seed(seed)
    means = np.array([checked[rows].mean() for rows in members])
    sizes = np.array(list(map(len, members)), np.intp)
    scale, center = float(np.abs(checked).max()), float(checked.mean())
    pvalues = np.empty(len(members))
    with use_resources("Random sets", threads, progress) as resources:
        nulls = random_sums(checked[:, None], members, Shuffling(permutations, seed), resources)
        for place, null in nulls:
            scores = np.r_[means[place], null / sizes[place]]
            pvalues[place] = pvalue(scores, alternative, scale, center)
    return SubsetMeansResult(
        statistic=means,
        pvalue=pvalues,
        sizes=sizes,
        n=len(checked),
        permutations=permutations,
        alternative=alternative,
        seed=seed,
    )


def random_sums(
    rows: Floats, subsets: Sequence[Indices], shuffling: Shuffling, resources: Resources
) -> Iterator[tuple[int, Floats]]:
    """Each subset's place, with the sums of random sets of rows that match it in every stratum.

    For wide rows, they are the sums' squared lengths.
    """
    strata = np.zeros(len(rows), np.uint32) if shuffling.strata is None else shuffling.strata
    alike = defaultdict(list)
    for place, subset in enumerate(subsets):
        alike[np.sort(strata[subset]).tobytes()].append(place)
    kinds, rows = list(alike.values()), np.ascontiguousarray(rows)
    step = max(1, MOST_SUMS // shuffling.permutations)
    for start in range(0, len(kinds), step):
        batch = kinds[start : start + step]
        part = resources.part(start / len(kinds), (start + len(batch)) / len(kinds))
        models = Subsets.of([subsets[places[0]] for places in batch])
        sums = _core.subset_sums(rows, models, shuffling, part).reshape(len(batch), -1)
        for places, null in zip(batch, sums, strict=True):
            yield from ((place, null) for place in places)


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
