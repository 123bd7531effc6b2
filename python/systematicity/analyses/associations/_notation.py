"""Decides how the lists write their sounds, where no reader of files has."""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping
from dataclasses import replace

from ..._errors import InputError
from ...lexicon import Lexicon, check_lexicon
from ...phonology import Notation, is_asjp, notation_of

_PLAIN_LETTERS = re.compile(r"[a-z -]*")


def with_notation(lexicons: Mapping[str, Lexicon]) -> Mapping[str, Lexicon]:
    """Lexicons that were built in Python are read together, as one column of a file would be."""
    if not isinstance(lexicons, Mapping) or not lexicons:
        raise InputError("Expected a lexicon for each language, as from read_lexicons(...).")
    for lexicon in lexicons.values():
        check_lexicon(lexicon)
    cells = {code: _cells(one) for code, one in lexicons.items() if one.origin.notation is None}
    if not (every := [cell for own in cells.values() for cell in own]):
        return lexicons
    notation = _notation(every)
    return {**lexicons, **{code: _read(lexicons[code], cells[code], notation) for code in cells}}


def _cells(lexicon: Lexicon) -> list[str]:
    glue = "" if lexicon.origin.units == "letters" else " "
    return [glue.join(form) for form in lexicon.forms]


def _notation(cells: list[str]) -> Notation:
    found = notation_of(cells, "forms", "auto")
    if found.name in ("ipa", "asjp"):
        return found
    if all(map(_PLAIN_LETTERS.fullmatch, cells)):
        return notation_of(cells, "forms", "ipa")
    if all(is_asjp(cell.removeprefix("%")) for cell in cells):
        return notation_of(cells, "forms", "asjp")
    return found


def _read(lexicon: Lexicon, cells: list[str], notation: Notation) -> Lexicon:
    read = copy.copy(lexicon)
    read.origin = replace(lexicon.origin, notation=notation.name, written_in=str(notation))
    if notation.name not in ("ipa", "asjp"):
        return read
    read.forms, read.origin = (
        tuple(map(notation.form, cells)),
        replace(read.origin, units=notation.units),
    )
    return read.select(read.lengths > 0, "with no form")
