"""How structured is each language of an experiment? One Mantel test for each group of a table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .._errors import InputError
from .._options import Distance, Method, Within
from .._resources import Resources, choose_seed, use_resources
from .._result import Result, Summary
from .._types import Floats, Indices, Progress
from ..lexicon import (
    Described,
    Design,
    FromDesign,
    Lexicon,
    Meaning,
    as_strata,
    check_lexicon,
    listed_columns,
)
from ..phonology import EditCosts, Metric, encode
from ..stats import (
    ConstantDistancesError,
    Matrix,
    Shuffling,
    Source,
    check_method,
    check_test,
    condensed,
    qvalues,
    stack_tests,
)
from ..tables import find_name, is_missing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Up to this many words, languages with the same meanings share their permutations.
MOST_STACKED_WORDS = 200
SCORES = ["statistic", "z", "pvalue"]
OWN_COLUMNS = ["n", "distinct", *SCORES, "qvalue", "note"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class StructureResult(Result, FromDesign):
    """The result of `structure`.

    Attributes:
        table: For each language: its `by` columns, n, the number of distinct words, statistic, z,
            pvalue and qvalue. A note says why a language has no score.
        by: The columns that tell the languages apart.
        meaning: What the meanings were.
        method: "pearson" or "spearman".
        distance: How forms were compared.
        permutations: The size of each null distribution, unless there were fewer arrangements.
        seed: The seed, which repeats the run.
    """

    title = "Structure of each language"

    table: pd.DataFrame
    by: tuple[str, ...]
    meaning: str
    method: Method
    distance: str
    permutations: int
    seed: int

    def summary(self) -> Summary:
        tested, found = self.table["pvalue"].count(), (self.table["qvalue"] <= 0.05).sum()
        return [
            ("structured", f"{found:,} of {tested:,} languages (q ≤ 0.05)"),
            *(
                [("not scored", f"{len(self.table) - tested:,}")]
                if tested < len(self.table)
                else []
            ),
            ("distances", f"{self.distance} against {self.meaning}, by {self.method}"),
            ("permutations", f"{self.permutations:,}, seed {self.seed}"),
            *self.design_summary(),
            *self.origin.summary(),
        ]

    def preview(self) -> pd.DataFrame:
        return self.table.head(200)

    def plot(self) -> Figure:
        from .. import plots

        table, label = self.table, "Structure (correlation of form and meaning)"
        if not self.by or table[self.by[-1]].dtype.kind not in "iuf":
            names = [", ".join(map(str, key)) for key in table[list(self.by)].to_numpy(object)]
            return plots.bars(dict(zip(names[:60], table["statistic"], strict=False)), label)
        *chain, step = self.by
        chains = table.groupby(chain, sort=False, dropna=False) if chain else [((), table)]
        lines = {
            ", ".join(map(str, key)): rows[[step, "statistic"]].to_numpy(float)
            for key, rows in chains
        }
        return plots.chains(lines, step, label)


def structure(
    lexicon: Lexicon,
    meaning: Meaning,
    *,
    by: str | Sequence[str] = (),
    item: str | None = None,
    within: Within = None,
    method: Method = "pearson",
    distance: Distance | EditCosts = "normalized",
    permutations: int = 9999,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> StructureResult:
    """Score how far similar meanings have similar words, in each language of an experiment.

    Args:
        lexicon: Every language's words, in one long table. Forms may be lists of integers.
        meaning: Columns or a matrix, as for `mantel`.
        by: The columns that tell the languages apart, such as chain and generation.
        item: With a matrix, the column that gives each word's row in it.
        within: Columns to hold, as for `mantel`. By default, none.
        method: "pearson", or "spearman" for topographic similarity.
        distance: As for `mantel`. By default, edit distance over the longer word's length.
        permutations: The size of each null distribution.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        A result whose `table` has each language's `statistic`, `z` and `pvalue`.

    Example:
        >>> import systematicity as sy
        >>> meanings = {"shape": ["o", "o", "x", "x"], "colour": ["red", "blue", "red", "blue"]}
        >>> words = sy.Lexicon(["kapi", "kalu", "mopi", "molu"], columns=meanings)
        >>> round(float(sy.structure(words, ["shape", "colour"]).table.statistic[0]), 6)
        1.0

    Source:
        Kirby, Cornish and Smith (2008), "Cumulative cultural evolution in the laboratory".
        Brighton and Kirby (2006), for topographic similarity.
    """
    check_lexicon(lexicon)
    check_method(method)
    permutations, seed = check_test(permutations), choose_seed(seed)
    by = _checked_columns(lexicon, by)
    groups = _languages(lexicon, by)
    described = Described.of(lexicon, meaning, item, list(groups.values()))
    design = Design.of(lexicon, within=within, described=described, counts_repeats=True)
    metric = Metric.of(distance, encode(lexicon.forms).alphabet)
    counts = np.isin(range(len(lexicon)), design.rows)
    languages = [_in_fixed_order(design, described, rows[counts[rows]]) for rows in groups.values()]
    with use_resources("Languages", threads, progress) as resources:
        scorer = _Scorer(design, described, metric, method, Shuffling(permutations, seed))
        scores, notes = scorer.score(languages, resources)
    table = pd.DataFrame(list(groups), columns=list(by), index=range(len(groups)))
    table["n"] = list(map(len, languages))
    table["distinct"] = [len({lexicon.forms[row] for row in rows}) for rows in languages]
    table[SCORES] = scores
    table["qvalue"], table["note"] = qvalues(table["pvalue"]), notes
    origin = design.words.origin
    pooled = tuple(f"The words of every {name!r}".casefold() for name in by)
    kept = tuple(note for note in origin.notes if not note.casefold().startswith(pooled))
    return StructureResult(
        table=table,
        by=by,
        meaning=str(described),
        method=method,
        distance=metric.name,
        permutations=permutations,
        seed=seed,
        origin=replace(origin, notes=kept).noting(metric.notes()),
        **design.settings,
    )


def _checked_columns(lexicon: Lexicon, by: Any) -> tuple[str, ...]:
    if isinstance(by, str):
        by = listed_columns(lexicon, by)
    names = tuple(dict.fromkeys(by if np.iterable(by) else filter(None, [by])))
    for name in names:
        lexicon.column(name)
        if name in OWN_COLUMNS:
            raise InputError(f"The result has its own column {name!r}. Rename yours.")
        if find_name(name, lexicon.origin.blurred):
            raise InputError(
                f"{name!r} has labels that are equal as numbers, as 1.1 and 1.10 are. Put a letter "
                "before each."
            )
    return names


def _languages(lexicon: Lexicon, by: Sequence[str]) -> dict[tuple[Any, ...], Indices]:
    """In the order of the table."""
    columns, rows = [lexicon.column(name).tolist() for name in by], defaultdict(list)
    for row, word in enumerate(lexicon.words):
        key = tuple(column[row] for column in columns)
        for name, value in zip(by, key, strict=True):
            if is_missing(value):
                raise InputError(f"The word {word!r} has no {name}, so its language is unknown.")
        rows[key].append(row)
    return {key: np.array(members) for key, members in rows.items()}


def _in_fixed_order(design: Design, described: Described, rows: Indices) -> Indices:
    """By meaning, so that the order of the trials changes nothing."""
    return rows[np.lexsort((design.classes[rows], *described.values[:, rows]))]


@dataclass(frozen=True)
class _Scorer:
    design: Design
    described: Described
    metric: Metric
    method: Method
    shuffling: Shuffling

    def score(self, languages: list[Indices], resources: Resources) -> tuple[Floats, list[str]]:
        """A row of scores for each language, and why any has none."""
        notes, alike = list(map(self._obstacle, languages)), defaultdict(list)
        for place, rows in enumerate(languages):
            if not notes[place]:
                key = self.described.values[:, rows].tobytes(), self.design.classes[rows].tobytes()
                alike[key if len(rows) <= MOST_STACKED_WORDS else place].append(place)
        scores, done = np.full((len(languages), len(SCORES)), np.nan), 0
        for places in alike.values():
            part = resources.part(done / len(languages), (done + len(places)) / len(languages))
            done, reason = done + len(places), "All its words are equally far apart."
            try:
                scores[places] = self._stack([languages[place] for place in places], part)
            except ConstantDistancesError as error:
                if error.name.startswith("meaning"):
                    reason = "All its meanings are equally far apart."
            for place in places:
                notes[place] = reason if np.isnan(scores[place, 0]) else ""
        return scores, notes

    def _obstacle(self, rows: Indices) -> str:
        if len(rows) < 3:
            return "It has under three words."
        if len({self.design.lexicon.forms[row] for row in rows}) == 1:
            return "It has collapsed to one word."
        if len(set(self.design.classes[rows])) == len(rows):
            return "No two of its words share a stratum."
        return ""

    def _stack(self, languages: list[Indices], resources: Resources) -> Floats:
        rows, forms = languages[0], dict[int, Source]()
        for place, own in enumerate(languages):
            forms[place] = self.metric.source(
                encode([self.design.lexicon.forms[row] for row in own])
            )
            if len(rows) <= MOST_STACKED_WORDS:
                forms[place] = Matrix(condensed(forms[place], Resources(1)), len(rows))
        shuffling = replace(self.shuffling, strata=as_strata(self.design.classes[rows]))
        meanings = self.described.source(rows, among=self.design.rows)
        tests = stack_tests(forms, [meanings], self.method, "greater", shuffling, resources)
        return np.column_stack([getattr(tests, name) for name in SCORES])
