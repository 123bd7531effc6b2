"""Reads a word list and joins it to its vectors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, compress
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from .._errors import InputError, check_choice, refuse_together
from .._files import check_new_table
from .._options import NotationName, ReadOptions
from .._types import Column, FilePath
from ..lexicon import Language, LeftOut, Lexicon, Origin, telling_gloss
from ..phonology import Notation, notation_of
from ..tables import CONCEPT, GLOSS, IPA, USUAL, Table, numeric_or_text
from ._by_language import require_languages, rows_by_language
from ._forms import FormColumn, form_notation, names_of
from ._join import Join
from ._lookup import Lookup, look_up
from ._roles import Roles
from .vector_files import circular
from .wordlists import open_word_list, with_languages

if TYPE_CHECKING:
    import pandas as pd

SUBWORDS_NOTE = "These vectors know the words' spelling, which inflates the effect."
REPEATED = "repeating an earlier row"
CIRCULAR = "whose vectors are built from their own spelling, which is circular"


@dataclass(frozen=True)
class Reader:
    table: Table
    vectors: Any
    options: ReadOptions
    roles: Roles
    #: Both are decided on the whole file, so that a language reads alike alone and among others.
    notation: Notation
    spelling: Notation

    @classmethod
    def of(cls, source: FilePath | pd.DataFrame, vectors: Any, options: ReadOptions) -> Reader:
        _check_options(options, vectors is not None)
        table, options = open_word_list(source, options)
        roles = Roles.of(table, options)
        if options.language_table is not None:
            column = require_languages(table, roles.language)
            table = with_languages(table, column, options.language_table)
        notation, notes = form_notation(table, roles.form, options)
        spelling = notation
        if roles.word != roles.form:
            spelling = notation_of(table.columns[roles.word], roles.word, "letters")
        table = replace(table, notes=(*table.notes, *roles.notes, *notes))
        return cls(table, vectors, options, roles, notation, spelling)

    def languages(
        self, chosen: Sequence[str] | None, excluded: Sequence[str] = ()
    ) -> dict[str, list[int]]:
        return rows_by_language(self.table, self.roles.language, chosen, excluded)

    def lexicons(self, languages: dict[str, list[int]]) -> dict[str, Lexicon]:
        table, roles = self.table, self.roles
        if (order := list(chain.from_iterable(languages.values()))) != [*range(len(table.lines))]:
            table = table.take(order)
        ends = accumulate(map(len, languages.values()))
        spans = {
            name: range(end - len(rows), end)
            for (name, rows), end in zip(languages.items(), ends, strict=True)
        }
        forms = FormColumn.of(table, self.notation, list(spans.values()))
        words = forms.names if roles.word == roles.form else names_of(table, self.spelling)
        pos = [""] * len(words)
        if roles.pos:
            pos = [cell.upper().rstrip(".") for cell in table.columns[roles.pos]]
        lookup = None
        if self.vectors is not None:
            lookup = look_up(table, roles, self.spelling, words, pos, self.vectors, self.options)
            # Meanings are shared between languages, but one's words say nothing of another's.
            covered = spans if lookup.by_word else {"": range(len(words))}
            for name, rows in covered.items():
                source = f"{table.source} {name}".strip()
                lookup.check_coverage(rows, source, self.options.min_coverage)
        parts = _Parts(table, forms, words, self._columns(table, words, pos, lookup), lookup)
        lexicons = dict(self._lexicons(parts, spans))
        if lookup:
            self_defined = [name for name, rows in spans.items() if lookup.is_circular(words, rows)]
            if len(self_defined) == len(lexicons) and not self.options.allow_subwords:
                raise circular(lookup.vectors)
            lexicons |= {name: self._circular(lexicons[name]) for name in self_defined}
        if self.options.columns is None:
            return lexicons
        return Join.of(self.options.columns, roles.word).to_all(lexicons)

    def _lexicons(self, parts: _Parts, spans: dict[str, range]) -> Iterator[tuple[str, Lexicon]]:
        origin = Origin(
            form=self.roles.form,
            units=self.notation.units,
            notation=self.notation.name,
            roles=self.roles.described(
                parts.table.columns, parts.lookup.column if parts.lookup else None
            ),
            word_list=PurePath(parts.table.source).name,
            left_out=tuple(LeftOut(*line) for line in parts.table.skipped),
            notes=parts.table.notes,
            blurred=tuple(
                name
                for name, cells in parts.table.columns.items()
                if _is_blurred(cells, parts.columns[name])
            ),
        )
        for name, rows in spans.items():
            lexicon = parts.lexicon(rows, origin, name or None)
            if self.options.language_table is not None and lexicon.language == Language(code=name):
                lexicon.origin = lexicon.origin.noting([f"The table of languages lacks {name!r}."])
            yield name, lexicon
            # Lines that belong to no language are listed once.
            if origin.left_out:
                origin = replace(origin, left_out=())

    def _circular(self, lexicon: Lexicon) -> Lexicon:
        if not self.options.allow_subwords:
            # The file's other languages can still be analysed.
            return lexicon.select(np.zeros(len(lexicon), bool), CIRCULAR)
        lexicon.origin = lexicon.origin.noting([SUBWORDS_NOTE])
        return lexicon

    def _columns(
        self, table: Table, words: Sequence[str], pos: Sequence[str], lookup: Lookup | None
    ) -> dict[str, Column]:
        textual = {self.roles.word, self.roles.form, *(USUAL - set(IPA))}
        if lookup:
            textual.add(lookup.column)
        columns = {
            name: np.array(cells, object)
            if name in textual
            else numeric_or_text(cells, table.decimal_commas)
            for name, cells in table.columns.items()
        }
        columns["word"] = np.array(words, object)
        if self.roles.pos:
            columns["pos"] = np.array(pos, object)
        if self.options.concept_column is not None:
            columns["concept"] = np.array(table.column(self.options.concept_column), object)
        if lookup:
            columns |= lookup.columns()
        return columns


class _Parts:
    """All that was read of every row, from which each language's lexicon is cut."""

    def __init__(
        self,
        table: Table,
        forms: FormColumn,
        words: Sequence[str],
        columns: dict[str, Column],
        lookup: Lookup | None,
    ) -> None:
        self.table, self.forms, self.words, self.lookup = table, forms, words, lookup
        self.columns = forms.counted_columns() | columns
        self.glosses = table.columns.get(table.find(GLOSS + CONCEPT) or "")
        self.contents = [cells for name, cells in table.columns.items() if name != "id"]

    def lexicon(self, rows: range, origin: Origin, language: str | None) -> Lexicon:
        forms, lookup, span = self.forms, self.lookup, slice(rows.start, rows.stop)
        reasons = self._reasons(rows)
        kept = [row for row in rows if row not in reasons] if reasons else rows
        left_out = [
            LeftOut(
                self.words[row] or f"{origin.word_list}, line {self.table.lines[row]}",
                reason,
                telling_gloss(self.words[row], self.glosses[row]) if self.glosses else "",
            )
            for row, reason in sorted(reasons.items())
        ]
        notes = forms.notes(kept)
        if repeats := list(reasons.values()).count(REPEATED):
            notes.append(f"Duplicate rows were counted once ({repeats:,} dropped).")
        origin = replace(
            origin,
            language=language,
            written_in=forms.written_in(rows),
            left_out=(*origin.left_out, *left_out, *forms.trimmings(kept)),
            notes=(*notes, *origin.notes),
        )
        chosen = np.array(kept, np.intp) if reasons else span
        return Lexicon(
            [forms.forms[row] for row in kept],
            lookup.vectors_at(kept) if lookup else None,
            [self.words[row] or forms.names[row] for row in kept],
            columns={name: values[chosen] for name, values in self.columns.items()},
            origin=lookup.recorded_in(origin, rows) if lookup else origin,
        )

    def _reasons(self, rows: range) -> dict[int, str]:
        """Why each row that is left out is. A later reason here outranks an earlier one."""
        reasons, span = {}, slice(rows.start, rows.stop)
        if self.lookup:
            matches = zip(rows, self.lookup.matches[span], strict=True)
            reasons = {row: match.rule for row, match in matches if not match.keys}
        if not all(self.forms.forms[span]):
            reasons |= {row: "with no form" for row in rows if not self.forms.forms[row]}
        records = list(zip(*(cells[span] for cells in self.contents), strict=True))
        if len(set(records)) < len(rows):
            first = dict(zip(reversed(records), reversed(rows), strict=True))
            reasons |= dict.fromkeys(set(rows) - set(first.values()), REPEATED)
        return reasons


def _is_blurred(cells: Sequence[str], numbers: Column) -> bool:
    if numbers.dtype != float:
        return False
    is_present = ~np.isnan(numbers)
    return len(set(compress(cells, is_present))) > len(np.unique(numbers[is_present]))


def _check_options(options: ReadOptions, has_vectors: bool) -> None:
    check_choice("notation", options.notation, get_args(NotationName))
    if not 0 <= options.min_coverage <= 1:
        raise InputError(f"min_coverage is a share from 0 to 1, not {options.min_coverage}.")
    if not has_vectors:
        names = ("key", "keys", "write_keys", "min_coverage", "allow_subwords")
        defaults = ReadOptions()
        changed = {
            name: True for name in names if getattr(options, name) != getattr(defaults, name)
        }
        refuse_together("a lexicon that has no vectors", "There is nothing to look up.", **changed)
    if options.write_keys:
        check_new_table(options.write_keys)
