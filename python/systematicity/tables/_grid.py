"""Reads a file as bare rows of cells, with no search for a header."""

import csv
from pathlib import Path

from .._errors import InputError
from ._text import read_text
from ._workbook import WORKBOOKS, workbook_rows

#: Enough for 65,536 numbers.
LONGEST_ROW = 2**21


def read_grid(path: Path) -> tuple[list[str], list[list[str]]]:
    """The lines of a text file, and the rows of any file, without the empty cells that end them."""
    if path.suffix.lower() in WORKBOOKS:
        lines, rows = [], [cells for _, cells in workbook_rows(path, (), None)]
    else:
        every = read_text(path, longest_line=LONGEST_ROW)[0].split("\n")
        lines = [line for line in every if line.strip() and not _is_remark(line)]
        opening = lines[:5] + lines[-2:]
        delimiter = next((one for one in "\t;," if sum(one in line for line in opening) > 1), " ")
        try:
            rows = [_cells(line, delimiter) for line in lines]
        except csv.Error as error:
            raise InputError(f"{path}: a quotation mark is out of place ({error}).") from None
    for cells in rows:
        while cells and not cells[-1]:
            cells.pop()
    return lines, list(filter(None, rows))


def _is_remark(line: str) -> bool:
    return line.startswith(("# ", "sep=")) and "\t" not in line


def _cells(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        line = line.strip(" ")
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    if delimiter == " ":
        return line.split()
    cells = line.split(delimiter)
    return list(map(str.strip, cells)) if " " in line else cells
