"""Joins a table of ratings, or of anything else, to a lexicon by word."""

from __future__ import annotations

import copy
import math
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from .._errors import InputError, sample
from .._types import Column, FilePath
from ..lexicon import Lexicon
from ..phonology import composed
from ..tables import SPELLING, Table, is_missing, numeric_or_text, open_table

if TYPE_CHECKING:
    import pandas as pd


def rows_by_word(spellings: list[str]) -> dict[str, list[int]]:
    """By spelling in lower case."""
    rows = defaultdict(list)
    for row, spelling in enumerate(spellings):
        rows[composed(spelling).lower()].append(row)
    return dict(rows)


@dataclass(frozen=True)
class Join:
    table: Table
    rows: dict[str, list[int]]
    spellings: list[str]
    columns: dict[str, Column]

    @classmethod
    def of(cls, source: FilePath | pd.DataFrame, word_column: str) -> Join:
        table = open_table(source, [word_column])
        if (word := table.find([word_column, *SPELLING])) is None:
            raise InputError(
                f"{table.source} has no words under {word_column!r} to be joined by. Its columns "
                f"are {sample(table.columns, 20)}."
            )
        others = {name: cells for name, cells in table.columns.items() if name != word}
        columns = {
            name: numeric_or_text(cells, table.decimal_commas) for name, cells in others.items()
        }
        spellings = list(map(composed, table.columns[word]))
        return cls(table, rows_by_word(spellings), spellings, columns)

    def to_all(self, lexicons: dict[str, Lexicon]) -> dict[str, Lexicon]:
        words = [word for lexicon in lexicons.values() for word in lexicon.words]
        if not any(map(self._matches, words)):
            raise InputError(
                f"{self.table.source} has none of the words. It has {sample(self.spellings)}, and "
                f"the list has {sample(words)}."
            )
        return {name: self._to(lexicon) for name, lexicon in lexicons.items()}

    def _to(self, lexicon: Lexicon) -> Lexicon:
        matches, source = list(map(self._matches, lexicon.words)), PurePath(self.table.source).name
        found, repeated = sum(map(bool, matches)), sum(len(rows) > 1 for rows in matches)
        share = found / max(len(lexicon), 1)
        notes = [
            f"Columns for {found:,} of the {len(lexicon):,} words ({share:.1%}) came from {source}."
        ]
        if repeated:
            notes.append(
                f"{repeated:,} words have several rows there. Their numbers were averaged, "
                "and text that differs was left empty."
            )
        added, averaged = {}, []
        for name, column in self.columns.items():
            new_name = f"joined_{name}" if name in lexicon.columns else name
            if new_name != name:
                notes.append(f"Its {name!r} is {new_name!r}, since the word list has that column.")
            cells, is_text = column.tolist(), column.dtype == object
            each = [[cells[row] for row in rows if not is_missing(cells[row])] for rows in matches]
            if not is_text and any(len(set(values)) > 1 for values in each):
                averaged.append(new_name)
            merged = [_merged(values, is_text) for values in each]
            added[new_name] = np.array(merged, object if is_text else float)
        joined = copy.copy(lexicon)
        joined.columns = lexicon.columns | added
        joined.origin = replace(
            lexicon.origin, joined=tuple(added), averaged=tuple(averaged)
        ).noting([*notes, *self.table.notes])
        return joined

    def _matches(self, word: str) -> list[int]:
        """Those in the word's own case, if any are, so that March is not march."""
        rows = self.rows.get(word.lower(), [])
        return [row for row in rows if self.spellings[row] == word] or rows


def with_columns(lexicon: Lexicon, source: FilePath | pd.DataFrame) -> Lexicon:
    """The lexicon with a table's columns, which its `origin.joined` names."""
    return Join.of(source, "word").to_all({"": lexicon})[""]


def _merged(present: list[Any], is_text: bool) -> Any:
    if len(set(present)) == 1:
        return present[0]
    if is_text:
        return ""
    return sum(present) / len(present) if present else math.nan
