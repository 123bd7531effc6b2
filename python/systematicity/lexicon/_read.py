"""Reads a word list and joins it to its vectors."""

from __future__ import annotations

import gc
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from .._errors import InputError, check_choice, refuse_together, sample
from .._options import Notation, ReadOptions
from .._types import Column, FilePath
from . import _names
from ._forms import MOST_SEGMENTS
from ._keys import PLUS
from ._lexicon import Lexicon
from ._lookup import Lookup, look_up
from ._notation import first_spelling, parse_forms
from ._origin import LeftOut, Origin
from .vectors._open import circular
from .wordlists._numbers import numeric_or_text
from .wordlists._open import open_word_list
from .wordlists._table import Table

if TYPE_CHECKING:
    import pandas as pd

SUBWORDS_NOTE = "These vectors know the words' spelling, which inflates the effect."
CIRCULAR = "whose vectors are built from their own spelling, which is circular"


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Reading makes millions of lasting objects, which the collector would scan again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def read_lexicon(
    path: FilePath | pd.DataFrame, vectors: Any, *, language: str | None = None, **options: Any
) -> Lexicon:
    """Read one language's words, and look up their meaning vectors.

    Args:
        path: A CSV, TSV, workbook or bare list; a CLDF Wordlist; CELEX's files; or a DataFrame.
        vectors: A word2vec or GloVe file, packed or not; "hf:NAME"; "gensim:PATH"; a gensim
            KeyedVectors; or a dict of vectors.
        language: The code or name of the language, where the file holds several.
        **options: `form`, `key`, `min_coverage` and the rest of `ReadOptions`.
    """
    reader = _Reader.of(path, ReadOptions(**options))
    languages = reader.languages(None if language is None else [language])
    if len(languages) > 1:
        raise InputError(
            f"{reader.table.source} holds {len(languages)} languages: {sample(languages, 20)}. "
            "Choose one with --language. If the column means something else, pass "
            "--language-column ''."
        )
    return next(iter(reader.lexicons(languages, vectors).values()))


@_without_garbage_collection()
def read_lexicons(
    path: FilePath | pd.DataFrame,
    vectors: Any,
    *,
    languages: Sequence[str] | None = None,
    **options: Any,
) -> dict[str, Lexicon]:
    """Read every language of a file, or those named. Otherwise as `read_lexicon`."""
    reader = _Reader.of(path, ReadOptions(**options))
    return reader.lexicons(
        reader.languages([languages] if isinstance(languages, str) else languages), vectors
    )


@dataclass(frozen=True)
class _Reader:
    table: Table
    options: ReadOptions
    word: str
    form: str
    pos: str | None
    language: str | None

    @classmethod
    def of(cls, source: FilePath | pd.DataFrame, options: ReadOptions) -> _Reader:
        check_choice("notation", options.notation, get_args(Notation))
        if not 0 <= options.min_coverage <= 1:
            raise InputError(f"min_coverage is a share from 0 to 1, not {options.min_coverage}.")
        table = open_word_list(source, options)
        word = table.find(_names.SPELLING, options.word_column)
        phones = [*_names.IPA, *filter(_names.is_ipa, table.columns), *_names.SYMBOLS]
        # A column of numbers named "phonemes" or "tokens" is a count.
        phones = [
            name
            for name in phones
            if any(map(str.isalpha, "".join(set(table.columns.get(name, ())) - _names.NO_ENTRY)))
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
        language = (
            None
            if options.language_column == ""
            else table.find(_names.LANGUAGE, options.language_column)
        )
        return cls(
            table, options, word or form, form, table.find(_names.POS, options.pos_column), language
        )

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
        if self.language is None:
            raise InputError(
                f"{self.table.source} has no column of languages. Name it with --language-column."
            )
        for name in ("language_name", "language"):
            for alias, cell in zip(self.table.columns.get(name, ()), cells, strict=False):
                spellings.setdefault(alias.casefold(), spellings[cell.casefold()])
        if unknown := [name for name in chosen if spellings.get(name.casefold()) not in rows]:
            raise InputError(
                f"{self.table.source} has no language {sample(unknown)}. It has {sample(rows, 20)}."
            )
        return {code: rows[code] for code in (spellings[name.casefold()] for name in chosen)}

    def lexicons(self, languages: dict[str, list[int]], vectors: Any) -> dict[str, Lexicon]:
        table = self.table.take([row for rows in languages.values() for row in rows])
        words = list(map(first_spelling, table.columns[self.word]))
        pos = [cell.upper().rstrip(".") for cell in table.columns[self.pos]] if self.pos else []
        lookup = look_up(table, self.word, words, pos or [""] * len(words), vectors, self.options)
        columns = self._columns(table, words, pos, lookup)
        ends = np.cumsum([len(rows) for rows in languages.values()]).tolist()
        spans = dict(zip(languages, map(range, [0, *ends], ends), strict=False))
        # Meanings are shared between languages, but one language's words say nothing of another's.
        for name, rows in spans.items() if lookup.by_word else [("", range(len(words)))]:
            lookup.check_coverage(rows, f"{table.source} {name}".strip(), self.options.min_coverage)
        lexicons = {
            name: self._lexicon(name, table.take(rows), rows, columns, lookup)
            for name, rows in spans.items()
        }
        self._check_ipa_options(lexicons)
        self_defined = [name for name, rows in spans.items() if lookup.is_circular(words, rows)]
        if len(self_defined) == len(lexicons) and not self.options.allow_subwords:
            raise circular(lookup.vectors)
        for name in self_defined:
            lexicon = lexicons[name]
            if self.options.allow_subwords:
                lexicon.origin = lexicon.origin.noting([SUBWORDS_NOTE])
            else:
                # The file's other languages can still be analysed.
                lexicons[name] = lexicon.select(np.zeros(len(lexicon), bool), CIRCULAR)
        return lexicons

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
        self, table: Table, words: Sequence[str], pos: Sequence[str], lookup: Lookup
    ) -> dict[str, Column]:
        textual = {self.word, self.form, lookup.column, *_names.USUAL - set(_names.IPA)}
        columns = {
            name: np.array(cells, object)
            if name in textual
            else numeric_or_text(cells, table.decimal_commas)
            for name, cells in table.columns.items()
        }
        columns["word"] = np.array(words, object)
        if self.pos:
            columns["pos"] = np.array(pos, object)
        columns["vector_key"] = np.array(
            [PLUS.join(match.keys) for match in lookup.matches], object
        )
        columns["vector_rule"] = np.array([match.rule for match in lookup.matches], object)
        return columns

    def _lexicon(
        self, language: str, table: Table, rows: range, columns: dict[str, Column], lookup: Lookup
    ) -> Lexicon:
        parsed = parse_forms(
            self.form, table.columns[self.form], self.form in table.segmented, self.options
        )
        records = zip(
            *(cells for name, cells in table.columns.items() if name != "id"), strict=True
        )
        seen, kept, left_out = set(), [], []
        for row, record, form, variants in zip(
            rows, records, parsed.forms, parsed.variants, strict=True
        ):
            word, match = columns["word"][row] or table.place(row - rows.start), lookup.matches[row]
            if record in seen:
                left_out.append(LeftOut(word, "repeating an earlier row"))
            elif not (form and match.keys):
                left_out.append(LeftOut(word, match.rule if form else "with no form"))
            else:
                kept.append(row)
                left_out += [LeftOut(variant, "listed as a later variant") for variant in variants]
            seen.add(record)
        notes = [*table.notes, *parsed.notes]
        if len(seen) < len(rows):
            notes.append(f"Duplicate rows were counted once ({len(rows) - len(seen):,} dropped).")
        counted = (
            {"syllables": np.array(parsed.syllables)[np.array(kept, int) - rows.start]}
            if parsed.syllables
            else {}
        )
        origin = Origin(
            form=self.form,
            units=parsed.units,
            key=lookup.column,
            coverage=sum(bool(lookup.matches[row].keys) for row in rows) / len(rows),
            language=language or None,
            word_list=PurePath(table.source).name,
            vectors=lookup.vectors.name
            if lookup.vectors.name.startswith("hf:")
            else PurePath(lookup.vectors.name).name,
            left_out=tuple(left_out),
            notes=tuple(notes),
        )
        return Lexicon(
            [parsed.forms[row - rows.start] for row in kept],
            [lookup.matcher.vector(lookup.matches[row]) for row in kept] or np.empty((0, 1)),
            [columns["word"][row] or table.columns[self.form][row - rows.start] for row in kept],
            columns=counted | {name: values[kept] for name, values in columns.items()},
            origin=origin,
        )
