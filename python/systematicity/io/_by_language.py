"""Divides a word list's rows among its languages."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from .._errors import InputError, sample
from ..tables import Table


def rows_by_language(
    table: Table, column: str | None, chosen: Sequence[str] | None, excluded: Sequence[str]
) -> dict[str, list[int]]:
    """A file that names no language has one, called ""."""
    cells = table.columns[column] if column else [""] * len(table.lines)
    codes: dict[str, str] = {}
    rows: dict[str, list[int]] = defaultdict(list)
    start = 0
    for cell, run in groupby(cells):
        end = start + len(list(run))
        rows[codes.setdefault(_folded(cell), cell)].extend(range(start, end))
        start = end
    if "" in rows and len(rows) > 2:
        raise InputError(
            f"{table.place(rows[''][0])} names no language. Fill in its {column!r}, or pool all "
            "the rows with --language-column ''."
        )
    if "" in rows and len(rows) == 2:
        rows = {max(rows): list(range(len(cells)))}
    if chosen is None and not excluded:
        return dict(rows)
    require_languages(table, column)
    for name in ("language_name", "language"):
        for alias, cell in dict.fromkeys(zip(table.columns.get(name, ()), cells, strict=False)):
            codes.setdefault(_folded(alias), codes[_folded(cell)])
    named = [*(chosen or ()), *excluded]
    if unknown := [name for name in named if codes.get(_folded(name)) not in rows]:
        raise InputError(
            f"{table.source} has no language {sample(unknown)}. It has {sample(rows, 20)}."
        )
    wanted = rows if chosen is None else [codes[_folded(name)] for name in chosen]
    unwanted = {codes[_folded(name)] for name in excluded}
    if not (kept := {code: rows[code] for code in wanted if code not in unwanted}):
        raise InputError(f"No language of {table.source} is left to read.")
    return kept


def require_languages(table: Table, column: str | None) -> str:
    if column is None:
        raise InputError(
            f"{table.source} has no column of languages. Name it with --language-column."
        )
    return column


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
