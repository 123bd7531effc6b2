"""Reads a word list's column of forms, and lists all that is cut from them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

import numpy as np

from .._errors import InputError, refuse_together, sample
from .._options import ReadOptions
from .._types import Column, Form
from ..lexicon import LeftOut
from ..phonology import (
    MOST_SEGMENTS,
    Entry,
    Notation,
    notation_of,
    syllables_in_ipa,
    unknown_symbols,
    with_casing,
)
from ..tables import Table


def form_notation(table: Table, column: str, options: ReadOptions) -> tuple[Notation, list[str]]:
    """The column's notation, and any notes on the options."""
    notation = notation_of(
        table.columns[column], column, options.notation, column in table.segmented
    )
    has_no_tones = notation.name not in ("letters", "ipa") and not notation.has_digits
    refuse_together(
        f"forms in {notation.units} ({notation})",
        "If they are IPA, say so with --notation ipa.",
        drop_tone=(options.drop_tone and notation.name != "ipa" and not has_no_tones) or None,
        keep_stress=(options.keep_stress and notation.units != "phones") or None,
    )
    notes = []
    if options.drop_tone and has_no_tones:
        notes.append(f"drop_tone removed nothing, since no tone is read in {notation}.")
    return replace(notation, drop_tone=options.drop_tone, keep_stress=options.keep_stress), notes


def names_of(table: Table, spelling: Notation) -> list[str]:
    cells = table.columns[spelling.column]
    names = {cell: spelling.entry(cell).name for cell in set(cells)}
    return list(map(names.__getitem__, cells))


@dataclass(frozen=True)
class FormColumn:
    """Each list has an item for every row of the table."""

    notation: Notation
    cells: list[str]
    names: list[str]
    forms: list[Form]
    #: The cells that lost a variant or an annotation.
    trimmed: dict[str, Entry]
    #: The syllables of the cells that mark boundaries between them.
    syllables: dict[str, int]

    @classmethod
    def of(cls, table: Table, notation: Notation, languages: Sequence[range]) -> FormColumn:
        cells = table.columns[notation.column]
        renamed, trimmed, syllables = {}, {}, {}

        @cache
        def read(cell: str) -> Form:
            if "\n" in cell or len(cell) > MOST_SEGMENTS:
                raise InputError(
                    f"{table.place(cells.index(cell))}: the form {sample([cell])} runs over "
                    f"several lines or {MOST_SEGMENTS:,} characters. Look for a stray quotation "
                    "mark."
                )
            entry = notation.entry(cell)
            form, count = notation.segmented(entry.text)
            if entry.name != cell:
                renamed[cell] = entry.name
            if entry.variants or entry.cuts:
                trimmed[cell] = entry
            if count is not None:
                syllables[cell] = count
            return form

        forms = list(map(read, cells))
        for rows in languages:
            own = cells[rows.start : rows.stop]
            if (cased := with_casing(notation, own)) is not notation:
                forms[rows.start : rows.stop] = [cased.form(cell) for cell in own]
        return cls(notation, cells, list(map(renamed.get, cells, cells)), forms, trimmed, syllables)

    def written_in(self, rows: range) -> str:
        return str(with_casing(self.notation, self.cells[rows.start : rows.stop]))

    def counted_columns(self) -> dict[str, Column]:
        """Syllables are counted now if the cells mark any, since the forms lose those marks."""
        if not self.syllables:
            return {}
        unmarked = dict(zip(self.cells, self.forms, strict=True))
        counts = {cell: syllables_in_ipa(form) for cell, form in unmarked.items()} | self.syllables
        return {"syllables": np.array([counts[cell] for cell in self.cells])}

    def trimmings(self, rows: Sequence[int]) -> Iterator[LeftOut]:
        for cell in filter(self.trimmed.__contains__, map(self.cells.__getitem__, rows)):
            for variant in self.trimmed[cell].variants:
                yield LeftOut(variant, "listed as a later variant")
            for cut in self.trimmed[cell].cuts:
                yield LeftOut(f"{cut} in {cell}", "cut from a form as annotation")

    def notes(self, rows: Sequence[int]) -> list[str]:
        if self.notation.name != "ipa":
            return []
        unknown = unknown_symbols(set(chain.from_iterable(map(self.forms.__getitem__, rows))))
        if not unknown:
            return []
        return [f"These symbols are not IPA, and were kept: {sample(unknown, 20)}."]
