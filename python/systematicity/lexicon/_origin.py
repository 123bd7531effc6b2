"""Where a lexicon came from, and what was left out on the way. Every result carries this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import TYPE_CHECKING

from .._result import INTERNAL, Summary

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class LeftOut:
    word: str
    reason: str
    gloss: str = field(default="", metadata=INTERNAL)


@dataclass(frozen=True, kw_only=True)
class Origin:
    #: The column that was compared, and whether in letters or phones.
    form: str = "forms"
    units: str
    #: The notation that it was read in, by its option's value and in words.
    notation: str | None = None
    written_in: str | None = None
    #: One word that counts, as it was segmented.
    example: str | None = None
    #: What each column was used as.
    roles: dict[str, str] = field(default_factory=dict)
    #: The column that was looked up in the vectors, and the share of words found there.
    key: str | None = None
    coverage: float = 1.0
    language: str | None = None
    word_list: str | None = None
    vectors: str | None = None
    #: The columns that were joined by word.
    joined: tuple[str, ...] = ()
    #: Those of them in which a word's different numbers were averaged.
    averaged: tuple[str, ...] = ()
    #: The columns in which different cells, such as 1.1 and 1.10, were read as one number.
    blurred: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()

    def without(self, words: Iterable[str], reason: str, glosses: Iterable[str]) -> Origin:
        return replace(
            self, left_out=(*self.left_out, *map(LeftOut, words, repeat(reason), glosses))
        )

    def noting(self, notes: Iterable[str]) -> Origin:
        return replace(self, notes=(*self.notes, *notes))

    def reasons(self) -> str:
        """How many words were left out for each reason."""
        counts = Counter(entry.reason for entry in self.left_out)
        return "; ".join(f"{count:,} {reason}" for reason, count in counts.most_common())

    def left_out_table(self, with_glosses: bool = False) -> pd.DataFrame:
        import pandas as pd

        rows = [(entry.word, entry.reason, entry.gloss) for entry in self.left_out]
        table = pd.DataFrame(rows, columns=["word", "reason", "gloss"])
        return table if with_glosses and any(table["gloss"]) else table.drop(columns="gloss")

    def summary(self) -> Summary:
        rows = [("language", self.language)] if self.language else []
        written_in = f" ({self.written_in})" if self.written_in else ""
        rows.append(("form", f"{self.form}, in {self.units}{written_in}"))
        if self.example:
            rows.append(("example", self.example))
        if self.key is not None:
            rows.append(("key", f"{self.key}, {self.coverage:.1%} found in {self.vectors}"))
        reasons = self.reasons()
        rows.append(("left out", f"{len(self.left_out):,} ({reasons})" if reasons else "none"))
        return rows + [("note", note) for note in self.notes]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FromLexicon:
    """The part of a result that describes its lexicon.

    Attributes:
        origin: The columns and files that were read, the words left out, and any notes.
    """

    origin: Origin

    @property
    def left_out(self) -> pd.DataFrame:
        """Each word that the analysis did not use, with the reason."""
        return self.origin.left_out_table()
