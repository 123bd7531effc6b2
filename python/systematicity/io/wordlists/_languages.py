"""Joins a table of languages, with their families, areas and places, to any word list."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from ..._errors import InputError, sample
from ..._types import FilePath
from ...tables import LANGUAGE, LANGUAGE_FACTS, MOST_DEGREES, Table, is_missing, open_table

if TYPE_CHECKING:
    import pandas as pd

#: The columns of a table of languages that a word list may name them by.
IDENTIFIERS = (*LANGUAGE, "id", "code", "name")


def with_languages(words: Table, language_column: str, source: FilePath | pd.DataFrame) -> Table:
    """Each word gets its language's facts as columns. Where the table has one, it wins."""
    usual = [name for names in LANGUAGE_FACTS.values() for name in names]
    languages = open_table(source, [*IDENTIFIERS, *usual])
    codes = [cell.casefold() for cell in words.columns[language_column]]
    identifiers = _identifiers(languages, set(codes), words.columns[language_column])
    facts = {
        fact: _cells(languages, fact, column)
        for fact, names in LANGUAGE_FACTS.items()
        if (column := languages.find(("name", *names) if fact == "language_name" else names))
    }
    if not facts:
        raise InputError(
            f"{languages.source} has no column of families, areas or places among "
            f"{sample(languages.columns, 30)}."
        )
    columns = dict(words.columns)
    for fact, cells in facts.items():
        by_code = _by_code(languages, identifiers, cells, fact, set(codes))
        listed = columns.get(fact, [""] * len(codes))
        columns[fact] = [by_code.get(code, cell) for code, cell in zip(codes, listed, strict=True)]
    return replace(words, columns=columns)


def _identifiers(languages: Table, codes: set[str], as_listed: list[str]) -> list[str]:
    """The cells of the column that names most of the word list's languages."""
    candidates = [
        [cell.casefold() for cell in languages.columns[name]]
        for name in IDENTIFIERS
        if name in languages.columns
    ]
    best = max(candidates, key=lambda cells: len(codes.intersection(cells) - {""}), default=[])
    if not codes.intersection(best) - {""}:
        raise InputError(
            f"{languages.source} has none of the word list's languages, such as "
            f"{sample(dict.fromkeys(as_listed))}. List them in a column named 'language'."
        )
    return best


def _cells(languages: Table, fact: str, column: str) -> list[str]:
    if fact not in MOST_DEGREES:
        return ["" if is_missing(cell) else cell for cell in languages.columns[column]]
    # No coordinate has thousands, so a point in one is always a decimal point.
    has_commas = "," in "".join(languages.columns[column])
    degrees = replace(languages, decimal_commas=has_commas).numbers(column)
    for row, value in enumerate(degrees):
        if abs(value) > MOST_DEGREES[fact]:
            raise InputError(f"{languages.place(row)}: {value} is not a {fact} in degrees.")
    return ["" if math.isnan(value) else str(value) for value in degrees]


def _by_code(
    languages: Table, identifiers: list[str], cells: list[str], fact: str, wanted: set[str]
) -> dict[str, str]:
    by_code: dict[str, str] = {}
    for row, (code, cell) in enumerate(zip(identifiers, cells, strict=True)):
        if code and code in wanted and cell and by_code.setdefault(code, cell) != cell:
            raise InputError(
                f"{languages.place(row)} gives {code!r} a second {fact}, {cell!r}. Keep one."
            )
    return by_code
