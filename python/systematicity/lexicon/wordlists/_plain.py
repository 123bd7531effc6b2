"""Finds the header of a delimited file, a workbook or a DataFrame."""

from __future__ import annotations

import zipfile
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..._errors import InputError, sample
from .._lexicon import MOST_WORDS
from .._names import USUAL, column_name, is_ipa
from ._table import Table
from ._text import DELIMITERS, MOST_BYTES, Rows, read_text, split_rows

if TYPE_CHECKING:
    import pandas as pd

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
#: The header must be among this many first rows that are not empty.
HEADER_ROWS = 50
MOST_COLUMNS = 2000

Row = tuple[int, list[str]]


def read_table(
    path: Path, named: Collection[str] = (), sheet: str | None = None, encoding: str | None = None
) -> Table:
    """`named` are the columns that the user expects, which help to recognise the header."""
    known = frozenset(map(column_name, named))
    if path.suffix.lower() in WORKBOOKS:
        return _workbook(path, known, sheet)
    text, detected = read_text(path, encoding)
    opening = list(islice(filter(str.strip, text.split("\n", 10_000)), HEADER_ROWS))

    def merit(delimiter: str) -> tuple[int, int]:
        lines = [line.split(delimiter) for line in opening if delimiter in line]
        # In a bare list, a few lines may hold a comma. A tab is always meant.
        if len(lines) <= len(opening) / 2 and not any(_score(cells, known) > 1 for cells in lines):
            return 0, len(lines) * (delimiter == "\t")
        return max(_score(cells, known) for cells in lines), len(lines)

    delimiter = max(DELIMITERS, key=merit)
    rows = split_rows(text, delimiter if any(merit(delimiter)) else None, str(path))
    table = _table(str(path), _filled(rows), known, decimal_commas=delimiter == ";")
    if encoding or detected.lower().startswith(("utf", "ascii")):
        return table
    return replace(
        table, notes=(f"The encoding was guessed as {detected}. Set --encoding if it is not.",)
    )


def from_frame(frame: pd.DataFrame) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    cells = frame.to_numpy(object, na_value=float("nan")).T.tolist()
    names = _unique_names("the DataFrame", list(map(str, frame.columns)))
    pairs = list(zip(names, cells, strict=True))
    return Table(
        "the DataFrame",
        {name: [_as_text(cell) for cell in column] for name, column in pairs},
        range(1, len(frame) + 1),
        segmented=frozenset(
            name
            for name, column in pairs
            if any(isinstance(cell, list | tuple | np.ndarray) for cell in column)
        ),
    )


def _as_text(cell: object) -> str:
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


def _filled(rows: Rows) -> list[Row]:
    tidied = ((number, list(map(_tidy, cells))) for number, cells in rows)
    return list(islice((row for row in tidied if any(row[1])), MOST_WORDS + HEADER_ROWS + 1))


def _score(cells: Iterable[str], known: Collection[str]) -> int:
    names = set(map(column_name, cells))
    return sum(
        name in USUAL or name in known or (is_ipa(name) and name.count("_") < 2) for name in names
    )


def _workbook(path: Path, known: Collection[str], sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if (size := sum(member.file_size for member in archive.infolist())) > MOST_BYTES:
                    raise InputError(
                        f"{path} unpacks to {size:,} bytes. The limit is {MOST_BYTES:,}."
                    )
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise InputError(
                    f"{path} has no sheet {sheet!r}. It has {sample(book.sheet_names, 30)}."
                )
            sheets = {}
            for name in book.sheet_names if sheet is None else [sheet]:
                cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                sheets[name] = _filled(
                    (number, list(map(_as_text, row))) for number, row in enumerate(cells, 1)
                )
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). Save it again, or as CSV."
        ) from None
    headed = [
        name
        for name, rows in sheets.items()
        if any(_score(cells, known) for _, cells in rows[:HEADER_ROWS])
    ]
    names = headed or [name for name, rows in sheets.items() if rows]
    if len(names) > 1:
        raise InputError(
            f"{path} has several sheets: {sample(names, 30)}. Choose one with --sheet."
        )
    return _table(str(path), sheets[names[0]] if names else [], known)


def _table(
    source: str, rows: Sequence[Row], known: Collection[str], decimal_commas: bool = False
) -> Table:
    if not rows:
        raise InputError(f"{source} is empty.")
    if len(rows) > MOST_WORDS + HEADER_ROWS:
        raise InputError(f"{source} has too many rows. The limit is {MOST_WORDS:,}.")
    start, header = _header(source, rows[:HEADER_ROWS], known)
    names, width = _unique_names(source, header), len(header)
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
    lines, cell_rows = zip(*body, strict=True)
    return Table(
        source,
        dict(zip(names, map(list, zip(*cell_rows, strict=True)), strict=True)),
        lines,
        decimal_commas,
    )


def _header(source: str, rows: Sequence[Row], known: Collection[str]) -> tuple[int, list[str]]:
    """The first row of words, and the names of the columns."""
    scores = [_score(cells, known) for _, cells in rows]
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


def _unique_names(source: str, header: Sequence[str]) -> list[str]:
    if len(header) > MOST_COLUMNS:
        raise InputError(f"{source} has {len(header):,} columns. The limit is {MOST_COLUMNS:,}.")
    names: list[str] = []
    for position, name in enumerate(map(column_name, header), 1):
        if name in names and name in USUAL:
            raise InputError(f"{source} has two columns named {name!r}. Rename one.")
        names.append(name if name and name not in names else f"{name or 'column'}_{position}")
    return names
