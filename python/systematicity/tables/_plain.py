"""Reads a plain table: a delimited file, a workbook or a DataFrame."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .._errors import InputError, refuse_together
from .._types import FilePath
from ._delimiters import split_rows
from ._names import column_name
from ._rows import Namer, as_text, table_of, unique_names
from ._table import Table
from ._text import read_text
from ._workbook import WORKBOOKS, workbook_rows

if TYPE_CHECKING:
    import pandas as pd


def open_table(source: FilePath | pd.DataFrame, named: Collection[str]) -> Table:
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "columns"):
            raise InputError(f"A table is a path or a DataFrame, not a {type(source).__name__}.")
        return from_frame(source)
    path = Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"The table {path} does not exist.")
    return read_table(path, named)


def read_table(
    path: Path,
    named: Collection[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    name_columns: Namer | None = None,
) -> Table:
    """`named` are the columns that the user expects, which help to recognise the header."""
    known = frozenset(map(column_name, named))
    if path.suffix.lower() in WORKBOOKS:
        refuse_together(str(path), "A workbook has no encoding to choose.", encoding=encoding)
        return table_of(str(path), workbook_rows(path, known, sheet), known, False, name_columns)
    refuse_together(str(path), "Only a workbook has sheets.", sheet=sheet)
    text, detected = read_text(path, encoding)
    rows, delimiter = split_rows(text, known, str(path))
    table = table_of(str(path), rows, known, delimiter == ";", name_columns)
    if encoding or detected.lower().startswith(("utf", "ascii")):
        return table
    return table.noting(f"The encoding was guessed as {detected}. Set --encoding if it is not.")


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
        headings=dict(zip(names, map(str, frame.columns), strict=True)),
        segmented=frozenset(
            name
            for name, column in pairs
            if any(isinstance(cell, list | tuple | np.ndarray) for cell in column)
        ),
    )
