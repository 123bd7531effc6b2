"""Does a sound sequence have a meaning of its own? The mean cosine of the words that share it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._errors import InputError, check_count, refuse_together, sample
from .._options import Side, Within, listed
from .._resources import Resources, choose_seed, use_resources
from .._result import Result, Summary
from .._types import Floats, Indices, Progress
from ..lexicon import (
    MOST_WORDS,
    Design,
    FromDesign,
    Groups,
    Lexicon,
    by_patterns,
    centred,
    examples,
    grouped,
    neighbours,
    require_vectors,
    require_words,
    unit_vectors,
)
from ..stats import (
    Shuffling,
    check_level,
    findings,
    permutations_for,
    pvalue,
    qvalues,
    random_sums,
    sharpened,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GROUPS_AT_ONCE = 64
COHESION_COLUMNS = {
    "group": str,
    "count": int,
    "cohesion": float,
    "excess": float,
    "z": float,
    "pvalue": float,
    "examples": str,
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CohesionResult(Result, FromDesign):
    """The result of `cohesion`.

    Attributes:
        table: Each group's count, cohesion (its mean cosine), excess over random groups, z,
            pvalue, qvalue, significant and examples. A significant group's neighbours are the words
            outside it that are nearest in meaning.
        tested: The number of groups that were tested.
        too_small: The number that had too few words.
        baseline: The mean cosine of all pairs.
        center: Whether the vectors were centred.
        n: The number of words that counted.
        grouping: What the words were grouped by.
        permutations: The most random groups that any group was compared with.
        alpha: The false discovery rate.
        seed: The seed, which repeats the run.
    """

    title = "Cohesion of groups of words"

    table: pd.DataFrame
    tested: int
    too_small: int
    baseline: float
    center: bool
    n: int
    grouping: str
    permutations: int
    alpha: float
    seed: int

    def summary(self) -> Summary:
        vectors = "centred" if self.center else "uncentred"
        return [
            (
                "cohesive",
                findings(int(self.table["significant"].sum()), self.tested, self.alpha, "groups"),
            ),
            ("groups", f"by {self.described(self.grouping)}"),
            ("too small", f"{self.too_small:,} groups"),
            ("baseline", f"mean cosine {self.baseline:z.4f} among {self.n:,} {vectors} vectors"),
            ("random groups", f"{self.permutations:,}, seed {self.seed}"),
            *self.design_summary(),
            *self.origin.summary(),
        ]

    def preview(self) -> pd.DataFrame:
        return self.table.head(15).drop(columns=["significant", "neighbours"])

    def plot(self) -> Figure:
        from .. import plots

        top = self.table.dropna().head(15)
        return plots.bars(
            {f"{row['group']} ({row['count']:,})": row["z"] for row in top.to_dict("records")},
            "Cohesion against random groups (z)",
        )


def cohesion(
    lexicon: Lexicon,
    patterns: str | Iterable[str] | None = None,
    *,
    length: int | None = None,
    side: Side | None = None,
    by: str | None = None,
    within: Within = "auto",
    bands: int | None = None,
    unit: str | None = None,
    center: bool = True,
    min_words: int = 3,
    permutations: int | None = None,
    alpha: float = 0.05,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> CohesionResult:
    """Test each group's mean pairwise cosine against random groups of words like its own.

    Args:
        lexicon: The words. Each vector counts once, and so does a word with several meanings.
        patterns: Candidates, such as "gl-", "-mp", or "-str-" for any position.
        length: Without patterns, words are grouped by this many segments. By default, 2.
        side: Where those segments stand: "prefix", the default, or "suffix".
        by: Group by this column instead.
        within: A random group matches the real one in these columns. "auto" is length and part of
            speech, less the one that `by` is. None holds nothing.
        bands: How many bands of equal size a numeric column is cut into. By default, ten.
        unit: A column of related words, such as "root". Each root then counts once.
        center: Whether the lexicon's mean direction is taken out of the vectors.
        min_words: Smaller groups are not tested.
        permutations: Random groups. By default 9,999, and more for the smallest p-values among
            over 100 groups.
        alpha: The false discovery rate.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        A result whose `table` has each group's `cohesion`, its `excess` over the random groups'
        mean, `z`, `pvalue`, `qvalue`, `significant` and typical `examples`.

    Example:
        >>> import systematicity as sy
        >>> table = sy.cohesion(sy.example(), ["gl-", "sl-"], seed=0).table
        >>> table.significant.tolist()
        [True, True]

    Source:
        A permutation test of the mean cosine. The q-values are Benjamini and Hochberg's (1995).
    """
    if patterns is not None:
        refuse_together("patterns", "The patterns are the groups.", by=by, length=length, side=side)
    design = Design.of(lexicon, within=within, bands=bands, unit=unit, by=by)
    seed = choose_seed(seed)
    words = design.words
    require_words(words, 3, "Testing cohesion")
    origin = design.check_shuffles()
    min_words = check_count("min_words", min_words, 2, MOST_WORDS)
    check_level(alpha)
    if patterns is None:
        groups, grouping = grouped(design, length, side)
    else:
        grouping = "pattern"
        groups = by_patterns(words, listed(patterns))
    large = {label: rows for label, rows in groups.items() if len(rows) >= min_words}
    shuffling = Shuffling(permutations_for(permutations), seed, design.strata)
    vectors = require_vectors(words)
    units = unit_vectors(centred(vectors) if center else vectors)
    with use_resources("Cohesion", threads, progress) as resources:
        table, most = cohesion_table(
            words, units, large, shuffling, alpha, permutations is None, resources
        )
    notes = unrivalled_notes(table)
    if by is not None and notes and table["z"].isna().all():
        raise InputError(notes[0])
    if patterns is not None:
        # The user's own candidates keep their rows, even those too rare to test.
        counts = pd.DataFrame(
            {"group": list(groups), "count": list(map(len, groups.values()))}
        ).astype({"group": str})
        table = counts.merge(table.drop(columns="count"), how="left").fillna({"examples": ""})
    table.insert(len(table.columns) - 1, "significant", table["qvalue"] <= alpha)
    table["neighbours"] = _neighbours(words, units, groups, table)
    total, n = units.sum(axis=0), len(words)
    return CohesionResult(
        table=table.sort_values(["pvalue", "z"], ascending=[True, False], ignore_index=True),
        tested=len(large),
        too_small=len(groups) - len(large),
        baseline=float(total @ total - n) / (n * (n - 1)),
        center=bool(center),
        n=n,
        grouping=grouping,
        permutations=most,
        alpha=alpha,
        seed=seed,
        origin=origin.noting(notes),
        **design.settings,
    )


def _neighbours(words: Lexicon, units: Floats, groups: Groups, table: pd.DataFrame) -> list[str]:
    found, everyone = table.loc[table["significant"], "group"].tolist(), np.arange(len(words))
    near = {}
    for start in range(0, len(found), GROUPS_AT_ONCE):
        labels = found[start : start + GROUPS_AT_ONCE]
        nearness = np.array([units[groups[label]].sum(axis=0) for label in labels]) @ units.T
        for label, own in zip(labels, nearness, strict=True):
            near[label] = neighbours(words, groups[label], own, everyone)
    return [near.get(label, "") for label in table["group"]]


def cohesion_table(
    words: Lexicon,
    units: Floats,
    groups: Groups,
    shuffling: Shuffling,
    alpha: float,
    sharpen: bool,
    resources: Resources,
) -> tuple[pd.DataFrame, int]:
    """A row for each group, in their order, and the most permutations that any had. `units` are
    the words' vectors, of unit length."""
    labels, members, records = list(groups), list(groups.values()), {}
    for place, scores in _cohesions(units, members, shuffling, resources):
        rows = members[place]
        excess, spread = scores[0] - scores[1:].mean(), scores[1:].std()
        records[place] = (
            labels[place],
            len(rows),
            scores[0],
            excess,
            excess / spread if spread > 1e-12 else np.nan,
            pvalue(scores, "greater", scale=1.0),
            examples(words, rows, units[rows] @ units[rows].sum(axis=0)),
        )

    def retest(places: list[int], more: Shuffling) -> list[float]:
        drawn = _cohesions(units, [members[at] for at in places], more, resources.part(1, 1))
        pvalues = {place: pvalue(scores, "greater", scale=1.0) for place, scores in drawn}
        return [pvalues[place] for place in range(len(places))]

    ordered = [records[place] for place in range(len(groups))]
    table = pd.DataFrame(ordered, columns=list(COHESION_COLUMNS)).astype(COHESION_COLUMNS)
    most = shuffling.permutations
    if sharpen:
        table["pvalue"], most = sharpened(table["pvalue"].tolist(), shuffling, retest, alpha)
    table.insert(len(COHESION_COLUMNS) - 1, "qvalue", qvalues(table["pvalue"]))
    return table, most


def _cohesions(
    units: Floats, groups: list[Indices], shuffling: Shuffling, resources: Resources
) -> Iterator[tuple[int, Floats]]:
    """Each group's place, with its own mean cosine and then those of its random groups."""
    for place, null in random_sums(units, groups, shuffling, resources):
        size, total = len(groups[place]), units[groups[place]].sum(axis=0)
        # The squared length of a sum of k unit vectors is k plus twice their pairwise cosines.
        yield place, (np.r_[total @ total, null] - size) / (size * (size - 1))


def unrivalled_notes(table: pd.DataFrame) -> list[str]:
    """Names the groups whose random groups were all the same."""
    unrivalled = table["group"][table["z"].isna()]
    if not len(unrivalled):
        return []
    return [
        f"No random group differed from {sample(unrivalled)}, so there was nothing to test "
        "cohesion against. A group needs other words in its strata: hold less with within."
    ]
