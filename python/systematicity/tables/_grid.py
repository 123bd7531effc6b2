"""Reads a file as bare rows of cells, with no search for a header."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._errors import InputError
from ._text import read_text
from ._workbook import WORKBOOKS, workbook_rows

#: Enough for 65,536 numbers.
LONGEST_ROW = 2**21
#: A longer line is split only when its cells are needed.
LONGEST_SPLIT_LINE = 2000


@dataclass(frozen=True)
class LongRow(Sequence[str]):
    """As strings, the cells of a large matrix would take ten times the memory of its numbers."""

    first: list[str]
    #: The other cells, none of them empty, quoted or padded.
    rest: str
    delimiter: str
    length: int

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[str]:
        return iter(self.first + self.rest.split(self.delimiter))

    def __getitem__(self, place: Any) -> Any:
        if self.first and place == 0:
            return self.first[0]
        if self.first and place == slice(1, None):
            return LongRow(self.first[1:], self.rest, self.delimiter, self.length - 1)
        return list(self)[place]


def read_grid(path: Path) -> tuple[list[str], list[Sequence[str]]]:
    """The lines of a text file, and the rows of any file, without the empty cells that end them."""
    if path.suffix.lower() in WORKBOOKS:
        return [], [cells for _, cells in workbook_rows(path, (), None) if _trimmed(cells)]
    every = read_text(path, longest_line=LONGEST_ROW)[0].split("\n")
    lines = [line for line in every if line.strip() and not _is_remark(line)]
    opening = lines[:5] + lines[-2:]
    delimiter = next((one for one in "\t;," if sum(one in line for line in opening) > 1), " ")
    try:
        return lines, [row for line in lines if (row := _row(line, delimiter))]
    except csv.Error as error:
        raise InputError(f"{path}: a quotation mark is out of place ({error}).") from None


def _row(line: str, delimiter: str) -> Sequence[str]:
    if len(line) > LONGEST_SPLIT_LINE:
        end = line.find(delimiter, line.rfind('"') + 1)
        rest = line[end + 1 :]
        is_plain = delimiter * 2 not in f"{delimiter}{rest}{delimiter}" and (
            delimiter == " " or " " not in rest
        )
        if end > 0 and is_plain:
            first = _cells(line[:end], delimiter)
            return LongRow(first, rest, delimiter, len(first) + rest.count(delimiter) + 1)
    return _trimmed(_cells(line, delimiter))


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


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
