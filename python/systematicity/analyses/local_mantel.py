"""Where is the lexicon systematic? Kutuzov's (2017) Mantel test inside each group of words."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._errors import check_count
from .._options import Distance, MantelProtocol, Method, Side, Within
from .._resources import ProgressCallback, Resources, choose_seed, use_resources
from .._result import INTERNAL, Result, Summary, number
from .._threads import in_threads
from .._types import Floats, Indices, Progress
from ..lexicon import MOST_WORDS, Groups, Lexicon, as_strata, centred, grouped, unit_vectors
from ..phonology import EditCosts
from ..stats import (
    ConstantDistancesError,
    MantelResult,
    Shuffling,
    Strata,
    Subsets,
    check_level,
    check_method,
    correlation_test,
    findings,
    group_excesses,
    permutations_for,
    permute,
    pvalue,
    qvalues,
    sharpened,
)
from .cohesion import cohesion_table, unrivalled_notes
from .mantel import Comparison, FromComparison, design_under

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Groups up to this size are tested side by side, on one thread each.
SMALL_GROUP = 500


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LocalMantelResult(Result, FromComparison):
    """The result of `local_mantel`.

    Attributes:
        table: Each group's count, statistic, excess, pvalue, qvalue, exact and significant; its
            cohesion, cohesion_pvalue and cohesion_qvalue; and examples.
        tested: The number of groups that were tested.
        too_small: The number under `min_words`, with the `unshuffled`.
        unshuffled: The number in which no two words share a stratum.
        no_variance: The number whose form or meaning distances were all equal.
        statistic: The groups' mean correlation, weighted by size.
        excess: Their mean excess, weighted likewise.
        pvalue: Whether that is above `null_distribution`.
        null_distribution: The same mean in each random grouping.
        random_excesses: The excess of each [grouping, group] drawn at random.
        n: The number of words that counted.
        grouping: What the words were grouped by.
        method: "spearman" or "pearson".
        protocol: "default" or "paper".
        permutations: The size of the largest of the groups' null distributions.
        alpha: The false discovery rate.
        seed: The seed, which repeats the run.
    """

    title = "Mantel tests inside groups of words"

    table: pd.DataFrame
    tested: int
    too_small: int
    unshuffled: int
    no_variance: int
    statistic: float
    excess: float
    pvalue: float
    null_distribution: Floats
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
            return findings(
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
        lexicon: The words. Each vector counts once, and so does a word with several meanings.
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
        permutations: By default 9,999, and more for the smallest p-values among over 100 groups.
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

    Source:
        Kutuzov (2017), "Arbitrariness of linguistic sign questioned".
    """
    seed, center = choose_seed(seed), center and protocol != "paper"
    design = design_under(protocol, lexicon, within, bands, unit, by)
    min_words = check_count("min_words", min_words, 3, MOST_WORDS)
    groupings = check_count("groupings", groupings, 1, 10**5)
    check_method(method)
    check_level(alpha)
    with use_resources(
        "Distances", threads, progress is True and distance == "learned"
    ) as resources:
        comparison = Comparison.plan(design, distance, clip, center, seed, resources)
    words, strata = comparison.design.words, comparison.design.strata
    groups, grouping = grouped(comparison.design, length, side)
    large = {label: rows for label, rows in groups.items() if len(rows) >= min_words}
    movable = {label: rows for label, rows in large.items() if _can_shuffle(rows, strata)}
    shuffling = Shuffling(permutations_for(permutations), seed, strata)
    random = np.random.default_rng(seed)

    with use_resources("Local tests", threads, progress) as resources:
        results = _test_each(comparison, movable, method, shuffling, random, resources.part(0, 0.4))
        tested = {label: movable[label] for label in results}
        labels, most = list(tested), shuffling.permutations

        def retest(places: list[int], more: Shuffling) -> list[float]:
            chosen = {labels[place]: tested[labels[place]] for place in places}
            again = _test_each(comparison, chosen, method, more, random, resources.part(0.4, 0.4))
            results.update(again)
            return [result.pvalue for result in again.values()]

        if permutations is None:
            _, most = sharpened(
                [result.pvalue for result in results.values()], shuffling, retest, alpha
            )
        units = unit_vectors(centred(comparison.vectors) if center else comparison.vectors)
        cohesive, most_random = cohesion_table(
            words, units, tested, shuffling, alpha, permutations is None, resources.part(0.4, 0.7)
        )
        members = list(tested.values())
        excesses = _excesses(comparison, members, method, groupings, random, resources.part(0.7, 1))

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
    comparison = replace(comparison, notes=[*comparison.notes, *unrivalled_notes(cohesive)])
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
        permutations=max(most, most_random),
        alpha=alpha,
        seed=seed,
        **comparison.settings,
    )


def _can_shuffle(rows: Indices, strata: Strata) -> bool:
    return strata is None or len(np.unique(strata[rows])) < len(rows)


def _test_each(
    comparison: Comparison,
    groups: Groups,
    method: Method,
    shuffling: Shuffling,
    random: np.random.Generator,
    resources: Resources,
) -> dict[str, MantelResult]:
    """The tests of the groups that have a correlation."""
    seeds = dict(zip(groups, random.integers(2**63, size=len(groups)).tolist(), strict=True))
    design = comparison.design

    def test(label: str, report: ProgressCallback) -> MantelResult | None:
        rows = groups[label]
        forms, meanings = comparison.sources(rows)
        strata = as_strata(design.classes[design.rows[rows]])
        within = Shuffling(shuffling.permutations, seeds[label], strata)
        threads = 1 if len(rows) <= SMALL_GROUP else resources.threads
        try:
            permuted = permute(forms, [meanings], method, within, Resources(threads, report))
        except ConstantDistancesError:
            return None
        result = correlation_test(permuted, method, "greater")
        # Thousands of groups' null distributions would fill the memory.
        return replace(result, null_distribution=np.empty(0))

    outcomes = zip(groups, in_threads(test, list(groups), resources), strict=True)
    return {label: result for label, result in outcomes if result}


def _weighted_means(correlations: Floats, sizes: Indices) -> Floats:
    """Each row's mean over the groups that have a correlation."""
    weights = np.isfinite(correlations) @ sizes
    means: Floats = np.nan_to_num(correlations) @ sizes / np.where(weights > 0, weights, np.nan)
    return means


def _excesses(
    comparison: Comparison,
    groups: list[Indices],
    method: Method,
    groupings: int,
    random: np.random.Generator,
    resources: Resources,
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
    forms, meanings = comparison.sources()
    excesses = group_excesses(forms, meanings, method, strata, subsets, resources)
    return excesses.reshape(len(members), -1)
