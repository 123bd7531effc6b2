"""Reads a plain table: a delimited file, a workbook or a DataFrame."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .._errors import InputError, refuse_together
from .._types import FilePath
from ._names import column_name
from ._rows import HEADER_ROWS, as_text, filled, header_score, table_of, unique_names
from ._table import Table
from ._text import DELIMITERS, read_text, split_rows
from ._workbook import WORKBOOKS, read_workbook

if TYPE_CHECKING:
    import pandas as pd


def open_table(source: FilePath | pd.DataFrame, named: Collection[str]) -> Table:
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "columns"):
            raise InputError(f"A table is a path or a DataFrame, not a {type(source).__name__}.")
        return from_frame(source)
    if not Path(source).is_file():
        raise InputError(f"The table {source} does not exist.")
    return read_table(Path(source), named)


def read_table(
    path: Path, named: Collection[str] = (), sheet: str | None = None, encoding: str | None = None
) -> Table:
    """`named` are the columns that the user expects, which help to recognise the header."""
    known = frozenset(map(column_name, named))
    if path.suffix.lower() in WORKBOOKS:
        refuse_together(str(path), "A workbook has no encoding to choose.", encoding=encoding)
        return read_workbook(path, known, sheet)
    refuse_together(str(path), "Only a workbook has sheets.", sheet=sheet)
    text, detected = read_text(path, encoding)
    opening = list(islice(filter(str.strip, text.split("\n", 10_000)), HEADER_ROWS))

    def merit(delimiter: str) -> tuple[int, int]:
        lines = [line.split(delimiter) for line in opening if delimiter in line]
        # In a bare list, a few lines may hold a comma. A tab is always meant.
        if len(lines) <= len(opening) / 2 and not any(
            header_score(cells, known) > 1 for cells in lines
        ):
            return 0, len(lines) if delimiter == "\t" else 0
        return max(header_score(cells, known) for cells in lines), len(lines)

    delimiter = max(DELIMITERS, key=merit)
    rows = split_rows(text, delimiter if any(merit(delimiter)) else None, str(path))
    table = table_of(str(path), filled(rows), known, decimal_commas=delimiter == ";")
    if encoding or detected.lower().startswith(("utf", "ascii")):
        return table
    return replace(
        table, notes=(f"The encoding was guessed as {detected}. Set --encoding if it is not.",)
    )


def from_frame(frame: pd.DataFrame) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    cells = frame.to_numpy(object, na_value=float("nan")).T.tolist()
    names = unique_names("the DataFrame", list(map(str, frame.columns)))
    pairs = list(zip(names, cells, strict=True))
    return Table(
        "the DataFrame",
        {name: [as_text(cell) for cell in column] for name, column in pairs},
        range(1, len(frame) + 1),
        segmented=frozenset(
            name
            for name, column in pairs
            if any(isinstance(cell, list | tuple | np.ndarray) for cell in column)
        ),
    )
