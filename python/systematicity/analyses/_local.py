"""Where is the lexicon systematic? Kutuzov's (2017) Mantel test inside each group of words."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .. import _core
from .._errors import check_count
from .._options import Distance, Method, Side
from .._resources import Report, Resources, choose_seed, resources
from .._result import INTERNAL, Result, Summary, number
from .._sources import Shuffling, Source
from .._threads import in_threads
from .._types import Floats, Indices, Progress
from ..lexicon._costs import EditCosts
from ..lexicon._lexicon import MOST_WORDS, Lexicon
from ..stats._mantel import ConstantDistancesError, run_mantel, uses_ranks
from ..stats._permutation import pvalue, qvalues
from . import _groups
from ._cohesion import cohesion_table
from ._comparison import Comparison, FromComparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Groups up to this size are tested side by side, on one thread each.
SMALL_GROUP = 500


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LocalMantelResult(Result, FromComparison):
    """`statistic` is the groups' mean correlation, weighted by size, and `pvalue` compares it with
    `null_distribution`, the same mean in random groups of the same sizes."""

    title = "Mantel tests inside groups of words"

    table: pd.DataFrame
    tested: int
    too_small: int
    no_variance: int
    statistic: float
    pvalue: float
    null_distribution: Floats
    #: The correlation of each [grouping, group] drawn at random.
    random_correlations: Floats = field(metadata=INTERNAL)
    n: int
    grouping: str
    method: Method
    permutations: int
    alpha: float
    seed: int

    def summary(self) -> Summary:
        def found(column: str) -> str:
            return _groups.findings(
                int((self.table[column] <= self.alpha).sum()), self.tested, self.alpha, "groups"
            )

        rows = [
            ("groups", f"by {self.grouping}, among {self.n:,} words"),
            ("skipped", f"{self.too_small:,} too small, {self.no_variance:,} with no variance"),
            ("systematic", found("qvalue")),
            ("cohesive", found("cohesion_qvalue")),
        ]
        if self.tested:
            random = f"{number(float(np.nanmean(self.null_distribution)))} in random groups"
            rows.append(
                (
                    "mean ρ",
                    f"{number(self.statistic)}, against {random} (p = {number(self.pvalue)})",
                )
            )
        return [
            *rows,
            ("permutations", f"{self.permutations:,}, seed {self.seed}"),
            *self.origin.summary(),
        ]

    def preview(self) -> pd.DataFrame:
        return self.table.head(15).drop(columns=["exact", "significant", "cohesion_pvalue"])

    def plot(self) -> Figure:
        from .. import plots

        return plots.group_correlations(
            self.table["statistic"].to_numpy(), self.random_correlations.ravel()
        )


def local_mantel(
    lexicon: Lexicon,
    *,
    length: int = 2,
    side: Side = "prefix",
    by: str | None = None,
    min_words: int = 3,
    method: Method = "spearman",
    distance: Distance | EditCosts = "levenshtein",
    clip: bool = True,
    permutations: int | None = None,
    groupings: int = 99,
    alpha: float = 0.05,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> LocalMantelResult:
    """Run an upper-tail Mantel test and a test of cohesion inside each group of words.

    Groups are formed as in `cohesion`, and distances as in `mantel`. `groupings` is the number of
    times that random groups of the same sizes are drawn for comparison.
    """
    seed = choose_seed(seed)
    with resources("Distances", threads, progress is True and distance == "learned") as granted:
        comparison = Comparison.plan(lexicon, distance, clip, seed, granted)
    lexicon = comparison.lexicon
    min_words = check_count("min_words", min_words, 3, MOST_WORDS)
    groupings, ranks = check_count("groupings", groupings, 1, 10**5), uses_ranks(method)
    _groups.check_level(alpha)
    groups = _groups.grouped(lexicon, length, side, by)
    large = {label: rows for label, rows in groups.items() if len(rows) >= min_words}
    permutations = _groups.permutations_for(len(large), permutations)
    random = np.random.default_rng(seed)
    seeds = dict(zip(large, random.integers(2**63, size=len(large)).tolist(), strict=True))
    whole = list(comparison.sources().values())

    def test(label: str, report: Report) -> tuple[float, float, bool] | None:
        rows = large[label]
        sources = comparison.sources(rows)
        own = Resources(1 if len(rows) <= SMALL_GROUP else threads, report)
        try:
            result, _ = run_mantel(
                sources, len(rows), method, "greater", Shuffling(permutations, seeds[label]), own
            )
        except ConstantDistancesError:
            return None
        return result.statistic, result.pvalue, result.exact

    with resources("Local tests", threads, progress) as granted:
        outcomes = in_threads(test, list(large), granted.part(0, 0.4))
        results = {label: own for label, own in zip(large, outcomes, strict=True) if own}
        tested = {label: large[label] for label in results}
        table = cohesion_table(lexicon, tested, permutations, seed, granted.part(0.4, 0.7))
        sizes = table["count"].to_numpy()
        drawn = _random_groups(
            whole, len(lexicon), ranks, sizes, groupings, random, granted.part(0.7, 1)
        )

    own = np.array(list(results.values())).reshape(-1, 3)
    table = table.drop(columns="z").rename(
        columns={"pvalue": "cohesion_pvalue", "qvalue": "cohesion_qvalue"}
    )
    adjusted = qvalues(own[:, 1])
    columns = {
        "statistic": own[:, 0],
        "pvalue": own[:, 1],
        "qvalue": adjusted,
        "exact": own[:, 2] > 0,
        "significant": adjusted <= alpha,
    }
    for place, (name, values) in enumerate(columns.items(), 2):
        table.insert(place, name, values)
    means = _weighted_means(np.vstack([own[:, 0], drawn]), sizes)
    return LocalMantelResult(
        table=table.sort_values(
            ["pvalue", "statistic"], ascending=[True, False], ignore_index=True
        ),
        tested=len(tested),
        too_small=len(groups) - len(large),
        no_variance=len(large) - len(tested),
        statistic=float(means[0]),
        pvalue=pvalue(means[np.isfinite(means)], "greater", scale=1.0) if tested else math.nan,
        null_distribution=means[1:],
        random_correlations=drawn,
        n=len(lexicon),
        grouping=by or f"{side} of {length}",
        method=method,
        permutations=permutations,
        alpha=alpha,
        seed=seed,
        **comparison.settings,
    )


def _weighted_means(correlations: Floats, sizes: Indices) -> Floats:
    """Each row's mean over the groups that have a correlation."""
    weights = np.isfinite(correlations) @ sizes
    means: Floats = np.nan_to_num(correlations) @ sizes / np.where(weights > 0, weights, np.nan)
    return means


def _random_groups(
    sources: list[Source],
    n: int,
    ranks: bool,
    sizes: Indices,
    groupings: int,
    random: np.random.Generator,
    granted: Resources,
) -> Floats:
    members = np.concatenate(
        [random.permutation(n)[: sizes.sum()] for _ in range(groupings)]
    ).astype(np.uint32)
    return _core.group_correlations(
        sources, ranks, members, sizes.tolist() * groupings, granted
    ).reshape(groupings, len(sizes))
