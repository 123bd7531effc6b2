"""Reads a word list and joins it to its vectors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from .._errors import InputError, check_choice, refuse_together, sample
from .._options import Notation, ReadOptions
from .._types import Column, FilePath
from ..lexicon import Language, LeftOut, Lexicon, Origin
from ..phonology import MOST_SEGMENTS, first_spelling, parse_forms
from ..tables import (
    IPA,
    LANGUAGE,
    NO_ENTRY,
    POS,
    SPELLING,
    SYMBOLS,
    USUAL,
    Table,
    is_ipa,
    numeric_or_text,
)
from ._lookup import Lookup, look_up
from .vector_files import circular
from .wordlists import open_word_list, with_languages

if TYPE_CHECKING:
    import pandas as pd

SUBWORDS_NOTE = "These vectors know the words' spelling, which inflates the effect."
CIRCULAR = "whose vectors are built from their own spelling, which is circular"


@dataclass(frozen=True)
class Reader:
    table: Table
    vectors: Any
    options: ReadOptions
    word: str
    form: str
    pos: str | None
    language: str | None

    @classmethod
    def of(cls, source: FilePath | pd.DataFrame, vectors: Any, options: ReadOptions) -> Reader:
        check_choice("notation", options.notation, get_args(Notation))
        if not 0 <= options.min_coverage <= 1:
            raise InputError(f"min_coverage is a share from 0 to 1, not {options.min_coverage}.")
        if vectors is None:
            _refuse_look_up_options(options)
        table = open_word_list(source, options)
        word = table.find(SPELLING, options.word_column)
        phones = [*IPA, *filter(is_ipa, table.columns), *SYMBOLS]
        # A column of numbers named "phonemes" or "tokens" is a count.
        phones = [
            name
            for name in phones
            if any(map(str.isalpha, "".join(set(table.columns.get(name, ())) - NO_ENTRY)))
        ]
        form = table.find(phones, options.form) or word
        if form is None:
            raise InputError(
                f"{table.source} has no column of words among {sample(table.columns, 30)}. "
                "Name one with --word-column."
            )
        for row, cell in enumerate(table.columns[form]):
            if "\n" in cell or len(cell) > MOST_SEGMENTS:
                raise InputError(
                    f"{table.place(row)}: the form {sample([cell])} runs over several lines or "
                    f"{MOST_SEGMENTS:,} characters. Look for a stray quotation mark."
                )
        language = None
        if options.language_column != "":
            language = table.find(LANGUAGE, options.language_column)
        if options.language_table is not None:
            table = with_languages(table, _required(table, language), options.language_table)
        pos = table.find(POS, options.pos_column)
        return cls(table, vectors, options, word or form, form, pos, language)

    def languages(self, chosen: Sequence[str] | None) -> dict[str, list[int]]:
        """The rows of each language. A file that names none has one, called ""."""
        cells = self.table.columns[self.language] if self.language else [""] * len(self.table.lines)
        spellings: dict[str, str] = {}
        rows = defaultdict(list)
        for row, cell in enumerate(cells):
            rows[spellings.setdefault(cell.casefold(), cell)].append(row)
        if "" in rows and len(rows) > 2:
            raise InputError(
                f"{self.table.place(rows[''][0])} names no language. Fill in its {self.language!r}."
            )
        if "" in rows and len(rows) == 2:
            rows = defaultdict(list, {max(rows): list(range(len(cells)))})
        if chosen is None:
            return dict(rows)
        _required(self.table, self.language)
        for name in ("language_name", "language"):
            for alias, cell in zip(self.table.columns.get(name, ()), cells, strict=False):
                spellings.setdefault(alias.casefold(), spellings[cell.casefold()])
        if unknown := [name for name in chosen if spellings.get(name.casefold()) not in rows]:
            raise InputError(
                f"{self.table.source} has no language {sample(unknown)}. It has {sample(rows, 20)}."
            )
        return {code: rows[code] for code in (spellings[name.casefold()] for name in chosen)}

    def lexicons(self, languages: dict[str, list[int]]) -> dict[str, Lexicon]:
        table = self.table.take([row for rows in languages.values() for row in rows])
        words = list(map(first_spelling, table.columns[self.word]))
        pos = [""] * len(words)
        if self.pos:
            pos = [cell.upper().rstrip(".") for cell in table.columns[self.pos]]
        ends = np.cumsum([len(rows) for rows in languages.values()]).tolist()
        spans = {
            name: range(end - len(rows), end)
            for (name, rows), end in zip(languages.items(), ends, strict=True)
        }
        lookup = None
        if self.vectors is not None:
            lookup = look_up(table, self.word, words, pos, self.vectors, self.options)
            # Meanings are shared between languages, but one's words say nothing of another's.
            covered = spans if lookup.by_word else {"": range(len(words))}
            for name, rows in covered.items():
                source = f"{table.source} {name}".strip()
                lookup.check_coverage(rows, source, self.options.min_coverage)
        columns = self._columns(table, words, pos, lookup)
        lexicons = {
            name: self._lexicon(name, table.take(rows), rows, columns, lookup)
            for name, rows in spans.items()
        }
        self._check_ipa_options(lexicons)
        if self.options.language_table is not None:
            for name, lexicon in lexicons.items():
                if lexicon.language == Language(code=name):
                    lexicon.origin = lexicon.origin.noting(
                        [f"The table of languages lacks {name!r}."]
                    )
        if lookup:
            self_defined = [name for name, rows in spans.items() if lookup.is_circular(words, rows)]
            if len(self_defined) == len(lexicons) and not self.options.allow_subwords:
                raise circular(lookup.vectors)
            lexicons |= {name: self._circular(lexicons[name]) for name in self_defined}
        return lexicons

    def _circular(self, lexicon: Lexicon) -> Lexicon:
        if not self.options.allow_subwords:
            # The file's other languages can still be analysed.
            return lexicon.select(np.zeros(len(lexicon), bool), CIRCULAR)
        lexicon.origin = lexicon.origin.noting([SUBWORDS_NOTE])
        return lexicon

    def _check_ipa_options(self, lexicons: dict[str, Lexicon]) -> None:
        units = {lexicon.origin.units for lexicon in lexicons.values()}
        if "phones" not in units:
            refuse_together(
                f"forms in {' and '.join(sorted(units))}",
                "If they are IPA, say so with --notation ipa.",
                drop_tone=self.options.drop_tone or None,
                keep_stress=self.options.keep_stress or None,
            )

    def _columns(
        self, table: Table, words: Sequence[str], pos: Sequence[str], lookup: Lookup | None
    ) -> dict[str, Column]:
        textual = {self.word, self.form, *(USUAL - set(IPA))}
        if lookup:
            textual.add(lookup.column)
        columns = {
            name: np.array(cells, object)
            if name in textual
            else numeric_or_text(cells, table.decimal_commas)
            for name, cells in table.columns.items()
        }
        columns["word"] = np.array(words, object)
        if self.pos:
            columns["pos"] = np.array(pos, object)
        if self.options.concept_column is not None:
            columns["concept"] = np.array(table.column(self.options.concept_column), object)
        if lookup:
            columns |= lookup.columns()
        return columns

    def _lexicon(
        self,
        language: str,
        table: Table,
        rows: range,
        columns: dict[str, Column],
        lookup: Lookup | None,
    ) -> Lexicon:
        """`table` has this language alone, whose `rows` in `columns` and `lookup` these are."""
        cells, words = table.columns[self.form], columns["word"][rows.start : rows.stop]
        parsed = parse_forms(self.form, cells, self.form in table.segmented, self.options)
        contents = (column for name, column in table.columns.items() if name != "id")
        seen, kept, left_out = set(), [], []
        for place, record in enumerate(zip(*contents, strict=True)):
            word = words[place] or table.place(place)
            if record in seen:
                left_out.append(LeftOut(word, "repeating an earlier row"))
            elif not parsed.forms[place]:
                left_out.append(LeftOut(word, "with no form"))
            elif lookup and not (match := lookup.matches[rows[place]]).keys:
                left_out.append(LeftOut(word, match.rule))
            else:
                kept.append(place)
                for variant in parsed.variants[place]:
                    left_out.append(LeftOut(variant, "listed as a later variant"))
            seen.add(record)
        notes = [*table.notes, *parsed.notes]
        if len(seen) < len(rows):
            notes.append(f"Duplicate rows were counted once ({len(rows) - len(seen):,} dropped).")
        origin = Origin(
            form=self.form,
            units=parsed.units,
            language=language or None,
            word_list=PurePath(table.source).name,
            left_out=tuple(left_out),
            notes=tuple(notes),
        )
        kept_rows = [rows[place] for place in kept]
        counted = {"syllables": np.array(parsed.syllables)[kept]} if parsed.syllables else {}
        return Lexicon(
            [parsed.forms[place] for place in kept],
            lookup.vectors_at(kept_rows) if lookup else None,
            [words[place] or cells[place] for place in kept],
            columns=counted | {name: values[kept_rows] for name, values in columns.items()},
            origin=lookup.recorded_in(origin, rows) if lookup else origin,
        )


def _required(table: Table, language_column: str | None) -> str:
    if language_column is None:
        raise InputError(
            f"{table.source} has no column of languages. Name it with --language-column."
        )
    return language_column


def _refuse_look_up_options(options: ReadOptions) -> None:
    names = ("key", "keys", "write_keys", "min_coverage", "allow_subwords")
    defaults = ReadOptions()
    changed = {name: True for name in names if getattr(options, name) != getattr(defaults, name)}
    refuse_together("a lexicon that has no vectors", "There is nothing to look up.", **changed)
