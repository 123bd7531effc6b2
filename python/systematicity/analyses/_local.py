"""Where is the lexicon systematic? Kutuzov's (2017) Mantel test inside each group of words."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .. import _core
from .._errors import check_count
from .._options import Distance, MantelProtocol, Method, Side, Within
from .._resources import Report, Resources, choose_seed, resources
from .._result import INTERNAL, Result, Summary, number
from .._sources import Shuffling, Strata, Subsets
from .._threads import in_threads
from .._types import Floats, Indices, Progress
from ..lexicon._costs import EditCosts
from ..lexicon._design import as_strata
from ..lexicon._lexicon import MOST_WORDS, Lexicon
from ..lexicon._meanings import unit_vectors
from ..stats._mantel import ConstantDistancesError, MantelResult, run_mantel, uses_ranks
from ..stats._permutation import pvalue, qvalues
from . import _groups
from ._cohesion import cohesion_table, unrivalled_notes
from ._comparison import Comparison, FromComparison, design_under

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Groups up to this size are tested side by side, on one thread each.
SMALL_GROUP = 500


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LocalMantelResult(Result, FromComparison):
    """`statistic` and `excess` are the groups' means, weighted by size. `pvalue` compares that
    excess with `null_distribution`, the same mean in random groups of words like theirs."""

    title = "Mantel tests inside groups of words"

    table: pd.DataFrame
    tested: int
    #: Groups under `min_words`, and the `unshuffled`, in which no two words share a stratum.
    too_small: int
    unshuffled: int
    no_variance: int
    statistic: float
    excess: float
    pvalue: float
    null_distribution: Floats
    #: The excess of each [grouping, group] drawn at random.
    random_excesses: Floats = field(metadata=INTERNAL)
    n: int
    grouping: str
    method: Method
    protocol: MantelProtocol
    permutations: int
    alpha: float
    seed: int

    def summary(self) -> Summary:
        def found(column: str) -> str:
            return _groups.findings(
                int((self.table[column] <= self.alpha).sum()), self.tested, self.alpha, "groups"
            )

        too_small = f"{self.too_small:,} too small"
        if self.unshuffled:
            too_small += f" ({self.unshuffled:,} with nothing to shuffle within strata)"
        rows = [
            ("groups", f"by {self.described(self.grouping)}, among {self.n:,} words"),
            ("skipped", f"{too_small}, {self.no_variance:,} with no variance"),
            ("systematic", found("qvalue")),
            ("cohesive", found("cohesion_qvalue")),
        ]
        if self.tested:
            random = f"{number(float(np.nanmean(self.null_distribution)))} in random groups"
            against = f"{number(self.excess)}, against {random} (p = {number(self.pvalue)})"
            rows += [("mean excess", against), ("mean ρ", number(self.statistic))]
        return [
            *rows,
            ("permutations", f"{self.permutations:,}, seed {self.seed}"),
            *self.comparison_summary(),
        ]

    def preview(self) -> pd.DataFrame:
        return self.table.head(15).drop(columns=["exact", "significant", "cohesion_pvalue"])

    def plot(self) -> Figure:
        from .. import plots

        return plots.group_correlations(
            self.table["excess"].to_numpy(), self.random_excesses.ravel()
        )


def local_mantel(
    lexicon: Lexicon,
    *,
    length: int | None = None,
    side: Side | None = None,
    by: str | None = None,
    within: Within = "auto",
    bands: int | None = None,
    unit: str | None = None,
    center: bool = True,
    protocol: MantelProtocol = "default",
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

    Args:
        lexicon: The words. Of those that share a vector, one is used.
        length: Words are grouped by this many segments. By default, 2.
        side: Where those segments stand: "prefix", the default, or "suffix".
        by: Group by this column instead.
        within: Meanings trade only among words alike in these columns. "auto" is length and part
            of speech, less the one that `by` is. None holds nothing.
        bands: How many bands of equal size a numeric column is cut into. By default, ten.
        unit: A column of related words, such as "root". Each root then counts once.
        center: Whether the whole lexicon's mean direction is taken out of the vectors.
        protocol: "paper" is Kutuzov's test exactly, with no centring and no controls.
        min_words: Smaller groups are not tested.
        method: "spearman" or "pearson".
        distance: How forms are compared, as in `mantel`.
        clip: Whether negative cosines count as zero.
        permutations: By default 9,999, or 100 for each group if that is more.
        groupings: How often random groups are drawn, to compare the groups' mean excess with.
        alpha: The false discovery rate.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        A result whose `table` has each group's correlation as `statistic`, its `excess`, `pvalue`
        and `qvalue`, and the same for its `cohesion`. The result's own `pvalue` says whether the
        groups are more systematic than random ones.

    Example:
        >>> import systematicity as sy
        >>> result = sy.local_mantel(sy.example().filter("frequency > 200"), by="pos", seed=0)
        >>> result.within, result.tested
        (('length',), 4)
    """
    seed, center = choose_seed(seed), center and protocol != "paper"
    design = design_under(protocol, lexicon, within, bands, unit, by)
    min_words = check_count("min_words", min_words, 3, MOST_WORDS)
    groupings, ranks = check_count("groupings", groupings, 1, 10**5), uses_ranks(method)
    _groups.check_level(alpha)
    with resources("Distances", threads, progress is True and distance == "learned") as granted:
        comparison = Comparison.plan(design, distance, clip, center, seed, granted)
    words, strata = comparison.design.words, comparison.design.strata
    groups, grouping = _groups.grouped(comparison.design, length, side)
    large = {label: rows for label, rows in groups.items() if len(rows) >= min_words}
    movable = {label: rows for label, rows in large.items() if _can_shuffle(rows, strata)}
    shuffling = Shuffling(_groups.permutations_for(len(movable), permutations), seed, strata)
    random = np.random.default_rng(seed)

    with resources("Local tests", threads, progress) as granted:
        results = _test_each(comparison, movable, method, shuffling, random, granted.part(0, 0.4))
        tested = {label: movable[label] for label in results}
        units = unit_vectors(comparison.vectors)
        cohesive = cohesion_table(words, units, tested, shuffling, granted.part(0.4, 0.7))
        members = list(tested.values())
        excesses = _excesses(comparison, members, ranks, groupings, random, granted.part(0.7, 1))

    table = cohesive[["group", "count"]].assign(
        statistic=np.array([result.statistic for result in results.values()], float),
        excess=excesses[0],
        pvalue=np.array([result.pvalue for result in results.values()], float),
        qvalue=lambda table: qvalues(table["pvalue"]),
        exact=np.array([result.exact for result in results.values()], bool),
        significant=lambda table: table["qvalue"] <= alpha,
        cohesion=cohesive["cohesion"],
        cohesion_pvalue=cohesive["pvalue"],
        cohesion_qvalue=cohesive["qvalue"],
        examples=cohesive["examples"],
    )
    sizes = table["count"].to_numpy()
    means = _weighted_means(excesses, sizes)
    comparison = replace(comparison, origin=comparison.origin.noting(unrivalled_notes(cohesive)))
    return LocalMantelResult(
        table=table.sort_values(
            ["pvalue", "statistic"], ascending=[True, False], ignore_index=True
        ),
        tested=len(tested),
        too_small=len(groups) - len(movable),
        unshuffled=len(large) - len(movable),
        no_variance=len(movable) - len(tested),
        statistic=float(_weighted_means(table["statistic"].to_numpy(), sizes)),
        excess=float(means[0]),
        pvalue=pvalue(means[np.isfinite(means)], "greater", scale=1.0) if tested else math.nan,
        null_distribution=means[1:],
        random_excesses=excesses[1:],
        n=len(words),
        grouping=grouping,
        method=method,
        protocol=protocol,
        permutations=shuffling.permutations,
        alpha=alpha,
        seed=seed,
        **comparison.settings,
    )


def _can_shuffle(rows: Indices, strata: Strata) -> bool:
    return strata is None or len(np.unique(strata[rows])) < len(rows)


def _test_each(
    comparison: Comparison,
    groups: _groups.Groups,
    method: Method,
    shuffling: Shuffling,
    random: np.random.Generator,
    granted: Resources,
) -> dict[str, MantelResult]:
    """The tests of the groups that have a correlation."""
    seeds = dict(zip(groups, random.integers(2**63, size=len(groups)).tolist(), strict=True))
    design = comparison.design

    def test(label: str, report: Report) -> MantelResult | None:
        rows = groups[label]
        strata = as_strata(design.classes[design.rows[rows]])
        try:
            result, _ = run_mantel(
                comparison.sources(rows),
                len(rows),
                method,
                "greater",
                Shuffling(shuffling.permutations, seeds[label], strata),
                Resources(1 if len(rows) <= SMALL_GROUP else granted.threads, report),
            )
        except ConstantDistancesError:
            return None
        # Thousands of groups' null distributions would fill the memory.
        return replace(result, null_distribution=np.empty(0))

    outcomes = zip(groups, in_threads(test, list(groups), granted), strict=True)
    return {label: result for label, result in outcomes if result}


def _weighted_means(correlations: Floats, sizes: Indices) -> Floats:
    """Each row's mean over the groups that have a correlation."""
    weights = np.isfinite(correlations) @ sizes
    means: Floats = np.nan_to_num(correlations) @ sizes / np.where(weights > 0, weights, np.nan)
    return means


def _excesses(
    comparison: Comparison,
    groups: list[Indices],
    ranks: bool,
    groupings: int,
    random: np.random.Generator,
    granted: Resources,
) -> Floats:
    """A row for the real groups, and one for each time that their words are swapped for others of
    the same strata."""
    if not groups:
        return np.empty((groupings + 1, 0))
    real, strata, n = Subsets.of(groups), comparison.design.strata, len(comparison.vectors)
    labels = np.zeros(n, np.uint32) if strata is None else strata
    places = np.r_[real.members, np.setdiff1d(np.arange(n), real.members)]
    by_stratum = np.argsort(labels[places], kind="stable")
    members = [real.members]
    for _ in range(groupings):
        order, drawn = random.permutation(n), np.empty(n, np.uint32)
        drawn[by_stratum] = order[np.argsort(labels[order], kind="stable")]
        members.append(drawn[: len(real.members)])
    subsets = Subsets(np.concatenate(members), [*real.sizes] * len(members))
    sources = list(comparison.sources().values())
    return _core.group_excesses(sources, ranks, strata, subsets, granted).reshape(len(members), -1)
