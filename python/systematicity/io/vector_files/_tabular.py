"""Vectors as a table: with a header, quoted keys, or commas, as pandas, R and spreadsheets save."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import TYPE_CHECKING

import numpy as np

from ..._errors import InputError, sample
from ...phonology import composed
from ._found import Vectors, is_wanted

if TYPE_CHECKING:
    import pandas as pd

#: What a table may write for a word that has no vector.
_EMPTY = ("", "NA")
_NOT_DIMENSIONS = ("id", "index", "rank", "count", "freq", "frequency", "dim", "dimension")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    #: The numbers that end each row, and the cells before them, of which the last is the key.
    width: int
    leading: int
    has_header: bool


def table_layout(start: bytes) -> Layout | None:
    """None for what the quicker reader of word2vec's and GloVe's files takes, or refuses."""
    lines = list(islice(filter(str.strip, start.decode("utf-8-sig", "replace").split("\n")), 21))
    lines = [line.rstrip(" \r") for line in (lines[:-1] if len(lines) > 2 else lines)]
    try:
        tables = {delimiter: [_cells(line, delimiter) for line in lines] for delimiter in " \t;,"}
    except csv.Error:
        return None
    widths = {delimiter: _common_width(rows, delimiter) for delimiter, rows in tables.items()}
    delimiter = max(widths, key=widths.__getitem__)
    if not (width := widths[delimiter]):
        return None
    first, *others = tables[delimiter]
    has_header = bool(others) and _is_header(first[-width:], others[0][-width:], delimiter)
    is_quoted = all(line.startswith('"') and line.count('"') > 1 for line in lines[has_header:])
    has_commas = delimiter == "\t" and "," in "".join(others[0][-width:] if others else ())
    if delimiter in " \t" and not (has_header or is_quoted or has_commas):
        return None
    lengths = Counter(map(len, others or [first]))
    return Layout(delimiter, width, lengths.most_common(1)[0][0] - width, has_header)


def read_vector_table(
    lines: Iterable[str],
    layout: Layout,
    name: str,
    wanted: Collection[str] | None,
    limit: int | None,
) -> Vectors:
    vectors, number = Vectors(name), 0
    try:
        filled = ((at, line) for at, line in enumerate(lines, 1) if line.strip(" \t\n;,"))
        for place, line in islice(filled, limit and limit + layout.has_header):
            number = place
            cells = _cells(line, layout.delimiter)
            if layout.has_header:
                _refuse_other_columns(cells[-layout.width :], name)
                layout = replace(layout, has_header=False)
                continue
            if len(cells) != layout.leading + layout.width:
                raise ValueError(f"it has {len(cells)} cells, not {layout.leading + layout.width}")
            key = composed(cells[layout.leading - 1].strip())
            if len(vectors.examples) < 8:
                vectors.examples.append(key)
            if is_wanted(key, wanted) and key not in vectors.rows:
                values = [_number(cell, layout.delimiter) for cell in cells[layout.leading :]]
                vectors.rows[key] = np.array(values, np.float32)
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError(f"{name} is not in UTF-8. Save it again in that encoding.") from None
    except (ValueError, csv.Error) as error:
        raise InputError(f"{name}, line {number} is damaged: {str(error)[:100]}.") from None
    return vectors


def frame_rows(frame: pd.DataFrame) -> dict[str, np.ndarray]:
    """By the one column of text, or else by the index."""
    numbers = frame.select_dtypes("number")
    texts = [name for name in frame.columns if name not in numbers.columns]
    if len(texts) > 1 or not len(numbers.columns):
        raise InputError(
            "A DataFrame of vectors needs the words as its index or in one column, and numbers in "
            f"the others. These hold text: {sample(texts)}."
        )
    if counters := [name for name in numbers.columns if str(name).startswith("Unnamed: ")]:
        numbers = numbers.drop(columns=counters)
    _refuse_other_columns(list(map(str, numbers.columns)), "The DataFrame")
    keys = frame[texts[0]] if texts else frame.index
    pairs = zip(map(str, keys), numbers.to_numpy(float, na_value=np.nan), strict=True)
    # Where a key occurs twice, the first wins.
    rows: dict[str, np.ndarray] = {}
    for key, vector in pairs:
        rows.setdefault(key, vector)
    return rows


def _refuse_other_columns(names: Sequence[str], source: str) -> None:
    if others := [name for name in names if name.strip().lower() in _NOT_DIMENSIONS]:
        raise InputError(
            f"{source} has {sample(others)} among its vectors' numbers. Keep only a column of "
            "words, and one for each dimension."
        )


def _cells(line: str, delimiter: str) -> list[str]:
    """A line is read alone, so that a stray quotation mark cannot hide the next."""
    return next(csv.reader([line.rstrip(" \n")], delimiter=delimiter, skipinitialspace=True), [])


def _number(cell: str, delimiter: str) -> float:
    if cell in _EMPTY:
        return np.nan
    return float(cell.replace(",", ".") if delimiter in ";\t" else cell)


def _is_value(cell: str, delimiter: str) -> bool:
    try:
        _number(cell, delimiter)
    except ValueError:
        return False
    return cell not in _EMPTY


def _common_width(rows: Sequence[list[str]], delimiter: str) -> int:
    def width(cells: list[str]) -> int:
        return len(list(takewhile(lambda cell: _is_value(cell, delimiter), cells[:0:-1])))

    widths = Counter(map(width, rows[1:] or rows))
    return widths.most_common(1)[0][0] if widths else 0


def _is_header(first: list[str], second: list[str], delimiter: str) -> bool:
    """Names, or the columns' own numbers above values that are not whole."""
    if len(first) < len(second):
        return False
    if not any(_is_value(cell, delimiter) for cell in first):
        return True
    counts = ([str(start + place) for place in range(len(first))] for start in (0, 1))
    return first in counts and not all(cell.lstrip("-").isdecimal() for cell in second)
