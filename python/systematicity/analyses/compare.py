"""Is the tie stronger in some words than in others? The excess of each group, and their gaps."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from .._errors import InputError, check_count
from .._options import Distance, Method, Within
from .._resources import Resources, choose_seed, use_resources
from .._result import Result, Summary
from .._types import Indices, Progress
from ..lexicon import MOST_WORDS, Classes, Lexicon, Meaning, as_strata, mean_direction
from ..phonology import EditCosts
from ..stats import ConstantDistancesError, check_level, check_method, jackknife_of
from .mantel import Comparison, FromComparison, design_under, learning_share

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COMPARED_BANDS = 3
MOST_COMPARED = 100
#: With fewer words, the jackknife's error cannot be trusted.
LEAST_COMPARED_WORDS = 20


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CompareResult(Result, FromComparison):
    """The result of `compare`.

    Attributes:
        table: Each group's count, and its excess with a 95% interval from low to high. A note says
            why a group has none.
        contrasts: For each two groups a and b: a's excess less b's as difference, with low, high,
            pvalue and significant. All are corrected for the number of contrasts.
        by: The column that the words were grouped by.
        method: "spearman" or "pearson".
        n: The number of words in the groups that were compared.
        alpha: The chance of any false difference.
        seed: The seed, which repeats the run.
    """

    title = "Form and meaning, group against group"

    table: pd.DataFrame
    contrasts: pd.DataFrame
    by: str
    method: Method
    n: int
    alpha: float
    seed: int

    def summary(self) -> Summary:
        found, count = self.contrasts["significant"].sum(), len(self.contrasts)
        return [
            ("differences", f"{found:,} of {count:,} (corrected p ≤ {self.alpha:g})"),
            ("groups", f"by {self.described(self.by)}"),
            ("n", f"{self.n:,}"),
            *self.comparison_summary(),
        ]

    def _tables(self) -> list[pd.DataFrame]:
        return [self.table.head(MOST_COMPARED), self.contrasts.nsmallest(15, "pvalue")]

    def plot(self) -> Figure:
        from .. import plots

        table = self.table.dropna()
        labels = [f"{group} ({count:,})" for group, count in table[["group", "count"]].to_numpy()]
        estimates = table[["excess", "low", "high"]].to_numpy()
        return plots.intervals(labels, estimates, "Excess correlation (95% interval)")


def compare(
    lexicon: Lexicon,
    by: str,
    *,
    bands: int | None = None,
    meaning: Meaning | None = None,
    item: str | None = None,
    within: Within = "auto",
    unit: str | None = None,
    center: bool = True,
    method: Method = "spearman",
    distance: Distance | EditCosts = "levenshtein",
    clip: bool = True,
    min_words: int = 30,
    alpha: float = 0.05,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> CompareResult:
    """Compare the Mantel test's excess between groups of words, such as nouns and verbs.

    Args:
        lexicon: The words.
        by: The column that gives the groups.
        bands: How many bands of equal size a numeric `by` is cut into. By default three, unless it
            holds a few whole numbers.
        meaning: Columns or a matrix in place of the vectors, as for `mantel`.
        item: With a matrix, the column that gives each word's row in it.
        within: What is held inside each group. "auto" is length and part of speech, less the one
            that `by` is. None holds nothing.
        unit: A column of related words, such as "root". Each root counts once.
        center: Whether each group's mean direction is taken out of its vectors.
        method: "spearman" or "pearson".
        distance: How forms are compared, as in `mantel`.
        clip: Whether negative cosines count as zero.
        min_words: Smaller groups are listed, but not compared.
        alpha: The chance of any false difference.
        seed: Chooses the words that learned costs are fitted on.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        A result with each group's excess in `table`, and their differences in `contrasts`.

    Example:
        >>> import systematicity as sy
        >>> result = sy.compare(sy.example(), by="frequency", bands=2)
        >>> len(result.table), len(result.contrasts)
        (2, 1)

    Source:
        Welch's (1947) test on jackknife errors, with Šidák's (1967) correction.
    """
    check_method(method)
    check_level(alpha)
    min_words = check_count("min_words", min_words, LEAST_COMPARED_WORDS, MOST_WORDS)
    design = design_under("default", lexicon, within, None, unit, by, meaning, item)
    grouping = Classes.of(lexicon, by, None)
    if bands is not None or grouping.bands:
        grouping = grouping.cut(COMPARED_BANDS if bands is None else bands, design.rows)
        design = replace(design, bands=design.bands | {by: grouping.bands or 0})
    ungrouped = np.setdiff1d(design.rows, np.flatnonzero(grouping.has_value))
    design = design.without(ungrouped, f"with no value for {by}")
    seed, share = choose_seed(seed), learning_share(distance)
    with use_resources("Groups", threads, progress) as resources:
        comparison = Comparison.plan(design, distance, clip, center, seed, resources.part(0, share))
        groups = grouping.groups(comparison.design.rows)
        if grouping.values.dtype != object:
            values = grouping.values[comparison.design.rows]
            groups = dict(sorted(groups.items(), key=lambda group: values[group[1][0]]))
        if (large := sum(len(rows) >= min_words for rows in groups.values())) > MOST_COMPARED:
            raise InputError(f"{by!r} has {large:,} groups. At most {MOST_COMPARED} are compared.")
        records = []
        for done, (name, rows) in enumerate(groups.items()):
            record = _estimate(comparison, rows, method, min_words, Resources(threads))
            records.append({"group": name, "count": len(rows), "note": ""} | record)
            resources.tell(share + (1 - share) * (done + 1) / len(groups))
    table = pd.DataFrame(
        records, columns=["group", "count", "excess", "low", "high", "error", "note"]
    )
    compared = table.dropna()
    if len(compared) < 2:
        raise InputError(
            f"A comparison needs two groups of at least {min_words} words whose distances vary, "
            f"but {by!r} gives {len(compared)}."
        )
    return CompareResult(
        table=table.drop(columns="error"),
        contrasts=_contrasts(compared, alpha),
        by=by,
        method=method,
        n=int(compared["count"].sum()),
        alpha=alpha,
        seed=seed,
        **comparison.settings,
    )


def _estimate(
    comparison: Comparison, rows: Indices, method: Method, min_words: int, resources: Resources
) -> dict[str, float | str]:
    design = comparison.design
    if len(rows) < min_words:
        return {"note": f"It has under {min_words} words."}
    strata = as_strata(design.classes[design.rows[rows]])
    if strata is not None and 2 * (int(strata.max()) + 1) > len(rows):
        return {"note": "Too few of its words share a stratum."}
    if comparison.mean is not None:
        comparison = replace(comparison, mean=mean_direction(comparison.vectors[rows]))
    try:
        jackknife = jackknife_of(*comparison.sources(rows), method, strata, resources)
    except ConstantDistancesError as error:
        return {"note": str(error)}
    error_size = math.sqrt((len(rows) - 1) * jackknife.excess_without().var())
    if not error_size > 1e-12:
        return {"note": "Its excess has no interval, since too few words vary."}
    low, high = (
        jackknife.excess_interval()
        if strata is not None
        else jackknife.interval(method == "spearman")
    )
    return {"excess": jackknife.excess, "low": low, "high": high, "error": error_size}


def _contrasts(groups: pd.DataFrame, alpha: float) -> pd.DataFrame:
    places = np.array(list(combinations(range(len(groups)), 2))).T
    names, counts, excesses, errors = (
        groups[name].to_numpy()[places] for name in ("group", "count", "excess", "error")
    )
    difference, error = excesses[0] - excesses[1], np.hypot(*errors)
    freedom = error**4 / (errors**4 / (counts - 1)).sum(axis=0)
    margin = -stdtrit(freedom, (1 - (1 - alpha) ** (1 / len(difference))) / 2) * error
    single = 2 * stdtr(freedom, -abs(difference) / error)
    pvalue = -np.expm1(len(difference) * np.log1p(-single.clip(max=1 - 1e-16)))
    return pd.DataFrame(
        {
            "a": names[0],
            "b": names[1],
            "difference": difference,
            "low": difference - margin,
            "high": difference + margin,
            "pvalue": pvalue,
            "significant": pvalue <= alpha,
        }
    )
