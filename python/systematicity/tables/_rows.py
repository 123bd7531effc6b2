"""Tidies rows of cells, and finds the header among them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import islice

import numpy as np

from .._errors import InputError, sample
from ._names import USUAL, column_name, is_ipa
from ._numbers import numeric_or_text
from ._table import Table
from ._text import Rows

#: The header must be among this many first rows that are not empty.
HEADER_ROWS = 50
MOST_ROWS = 5_000_000
MOST_COLUMNS = 2000
TOTALS = ("total", "totals", "grand_total", "sum", "итого", "всего", "summe", "gesamt")
Row = tuple[int, list[str]]


def as_text(cell: object) -> str:
    if isinstance(cell, list | tuple | np.ndarray):
        return " ".join(map(str, cell))
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    return "" if cell is None else _tidy(str(cell))


def _tidy(cell: str) -> str:
    """Drops the spaces and invisible characters that copying leaves around a cell."""
    return cell.strip().strip("\u200b\ufeff\u200e\u200f\x1a").strip()


def filled(rows: Rows) -> list[Row]:
    tidied = ((number, list(map(_tidy, cells))) for number, cells in rows)
    return list(islice((row for row in tidied if any(row[1])), MOST_ROWS + HEADER_ROWS + 1))


def header_score(cells: Iterable[str], known: Collection[str]) -> int:
    names = set(map(column_name, cells))
    return sum(
        name in USUAL or name in known or (is_ipa(name) and name.count("_") < 2) for name in names
    )


def table_of(
    source: str, rows: Sequence[Row], known: Collection[str], decimal_commas: bool = False
) -> Table:
    if not rows:
        raise InputError(f"{source} is empty.")
    if len(rows) > MOST_ROWS + HEADER_ROWS:
        raise InputError(f"{source} has too many rows. The limit is {MOST_ROWS:,}.")
    start, header = _header(source, rows[:HEADER_ROWS], known)
    names, width = unique_names(source, header), len(header)
    body = [row for row in rows[start:] if row[1] != header or width == 1]
    for number, cells in body:
        if len(cells) != width:
            if any(cells[width:]):
                raise InputError(
                    f"{source}, line {number} has {len(cells)} cells, but the header has {width}. "
                    "Take the separator out of the cell that holds it."
                )
            cells[:] = (cells + [""] * width)[:width]
    if not body:
        raise InputError(f"{source} has a header, but no words.")
    if _ends_in_total([cells for _, cells in body], decimal_commas):
        body.pop()
    lines, cell_rows = zip(*body, strict=True)
    return Table(
        source,
        dict(zip(names, map(list, zip(*cell_rows, strict=True)), strict=True)),
        lines,
        decimal_commas,
    )


def _ends_in_total(rows: Sequence[list[str]], decimal_commas: bool) -> bool:
    """Total is also a word, so the row must hold nothing else but the sums of its columns."""
    label, *others = (column for column, cell in enumerate(rows[-1]) if cell)
    if len(rows) < 3 or not others or column_name(rows[-1][label]) not in TOTALS:
        return False
    columns = (numeric_or_text([row[column] for row in rows], decimal_commas) for column in others)
    return all(
        values.dtype != object and np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-3)
        for values in columns
    )


def _header(source: str, rows: Sequence[Row], known: Collection[str]) -> tuple[int, list[str]]:
    """The first row of words, and the names of the columns."""
    scores = [header_score(cells, known) for _, cells in rows]
    counts = [sum(map(bool, cells)) for _, cells in rows]
    if max(counts) == 1:
        # A bare list may hold the word "word". It is a header only at the top, or under a title.
        first = next(
            (at for at, (_, cells) in enumerate(rows) if scores[at] or " " not in "".join(cells)), 0
        )
        if scores[first]:
            return first + 1, rows[first][1]
        return 0, ["word" if cell else "" for cell in rows[0][1]]
    best = max(range(len(rows)), key=lambda at: (counts[at] > 1 and scores[at] > 0, scores[at] > 1))
    if not scores[best]:
        number, cells = next(row for row, count in zip(rows, counts, strict=True) if count > 1)
        raise InputError(
            f"{source}, line {number}: none of {sample(cells, 12)} is a usual name for the words. "
            "Add a header such as 'word' or 'ipa', or name the column with --word-column."
        )
    return best + 1, rows[best][1]


def unique_names(source: str, header: Sequence[str]) -> list[str]:
    if len(header) > MOST_COLUMNS:
        raise InputError(f"{source} has {len(header):,} columns. The limit is {MOST_COLUMNS:,}.")
    names: list[str] = []
    for position, name in enumerate(map(column_name, header), 1):
        if name in names and name in USUAL:
            raise InputError(f"{source} has two columns named {name!r}. Rename one.")
        names.append(name if name and name not in names else f"{name or 'column'}_{position}")
    return names
