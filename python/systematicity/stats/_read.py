"""Reads distance matrices from files, and their items' groups from a table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .._errors import InputError, sample
from .._resources import Resources
from .._types import FilePath, Floats
from ..tables import NO_ENTRY, LongRow, is_missing, is_number, open_table, read_grid
from ._labels import Labelled, from_pairs, places_of
from ._matrices import checked

if TYPE_CHECKING:
    import pandas as pd

Row = Sequence[str]
#: For each row of a PHYLIP file of n items, the columns that it may have.
_PHYLIP_SHAPES: list[Callable[[int, int], range]] = [
    lambda _, n: range(n),
    lambda row, _: range(row),
    lambda row, _: range(row + 1),
    lambda row, n: range(row + 1, n),
    range,
]


def read_matrix(path: FilePath) -> pd.DataFrame:
    """Read a distance matrix from a text file or a workbook.

    Args:
        path: A square table, with labels or without; one triangle of it; a list of pairs, each with
            two labels and a distance; or a PHYLIP file.

    Returns:
        The whole square, labelled by item, as the tests take it.

    Example:
        >>> import pathlib, tempfile, systematicity as sy
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "pairs.csv")
        ...     _ = path.write_text("a,b,1\\na,c,2\\nb,c,3\\n")
        ...     sy.stats.read_matrix(path).loc["c"].tolist()
        [2.0, 3.0, 0.0]
    """
    import pandas as pd

    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(f"The matrix {file} does not exist.")
    lines, rows = read_grid(file)
    if len(rows) < 2:
        raise InputError(f"{file} has too few lines for a distance matrix.")
    if len(rows[0]) == 1 and rows[0][0].isdecimal() and int(rows[0][0]) > 1 and lines:
        found = _phylip(str(file), int(rows[0][0]), lines[1:])
    elif pairs := _pairs(rows):
        firsts, seconds, cells = zip(*pairs, strict=True)
        found = from_pairs(str(file), firsts, seconds, _numbers(str(file), cells))
    else:
        found = _table(str(file), rows)
    if repeated := [label for label, count in Counter(found.labels).items() if count > 1]:
        raise InputError(f"In {file}, these labels repeat: {sample(repeated)}.")
    square = checked(file.name, found.values, found.labels, Resources()).values
    labels = None if found.labels is None else list(found.labels)
    return pd.DataFrame(square, labels, labels, copy=False)


def read_item_labels(
    path: FilePath, column: str, items: Sequence[object]
) -> dict[str, str] | list[str]:
    """A column of a table of items, by the column that names them, or in order if none need."""
    table = open_table(path, [column])
    cells = table.column(column)
    if not all(isinstance(item, str) for item in items):
        return cells
    others = [names for names in table.columns.values() if names is not cells]
    names = max(others, key=lambda names: len(set(names) & set(items)), default=[])
    if not set(names) & set(items):
        raise InputError(f"No column of {table.source} names the items, such as {sample(items)}.")
    by_item: dict[str, str] = {}
    for row, (name, cell) in enumerate(zip(names, cells, strict=True)):
        if not is_missing(cell) and by_item.setdefault(name, cell) != cell:
            raise InputError(f"{table.place(row)} gives {name!r} a second {column}, {cell!r}.")
    return by_item


def _is_value(cell: str) -> bool:
    return not cell or cell in NO_ENTRY or cell == "nan" or is_number(cell)


def _numbers(source: str, cells: Sequence[str]) -> Floats:
    try:
        if isinstance(cells, LongRow):
            rest = np.loadtxt([cells.rest], delimiter=cells.delimiter, comments=None, ndmin=1)
            return np.concatenate([np.array(cells.first, float), rest])
        return np.array(cells, float)
    except ValueError:
        pass
    try:
        plain = ("nan" if is_missing(c) else c.replace(",", ".").replace("−", "-") for c in cells)
        return np.array(list(plain), float)
    except ValueError as error:
        raise InputError(f"{source} has a cell that is no distance ({str(error)[-60:]}).") from None


def _pairs(rows: list[Row]) -> list[Row]:
    """The rows of a list of pairs, or none if the rows are those of a matrix."""
    if len(rows[-1]) > 4:
        return []
    has_row_numbers = all(len(cells) == 4 and cells[0].isdecimal() for cells in rows[1:])
    last_cells = [cells[-3:] for cells in rows]
    if has_row_numbers and not _is_value(rows[0][-1]) and not _is_square(last_cells[1:]):
        rows = last_cells
    if any(len(cells) != 3 for cells in rows):
        return []
    body = rows if _is_value(rows[0][2]) and not _is_square(rows[1:]) else rows[1:]
    return [] if _is_square(body) else body


def _is_square(rows: Sequence[Row]) -> bool:
    """Three rows of three cells are a matrix if there is nothing on their diagonal."""
    if len(rows) != 3 or not all(_is_value(cell) for cells in rows for cell in cells):
        return False
    return not np.nan_to_num(_numbers("", [cells[row] for row, cells in enumerate(rows)])).any()


def _phylip(source: str, count: int, lines: Sequence[str]) -> Labelled:
    """A name is one word, or else the first ten characters. A row may run over several lines."""
    for name_length in (None, 10) if count <= len(lines) else ():
        for shape in _PHYLIP_SHAPES:
            rest, names, rows = iter(lines), [], []
            for row in range(count):
                line = next(rest, "")
                end = name_length or len(line) - len(line.lstrip()) + len("".join(line.split()[:1]))
                cells, wanted = line[end:].split(), len(shape(row, count))
                while len(cells) < wanted and (more := next(rest, "")):
                    cells += more.split()
                if len(cells) != wanted or not all(map(_is_value, cells[:1] + cells[-1:])):
                    break
                names.append(line[:end].strip())
                rows.append(cells)
            if len(rows) == count and next(rest, None) is None:
                return _filled(source, rows, [shape(row, count) for row in range(count)], names)
    raise InputError(f"{source} starts as PHYLIP's matrix of {count:,} items, but its rows differ.")


def _filled(
    source: str, rows: Sequence[Row], columns: Sequence[range], labels: Row | None
) -> Labelled:
    square = np.full((len(rows), len(rows)), np.nan)
    for row, cells, places in zip(square, rows, columns, strict=True):
        row[places.start : places.stop] = _numbers(source, cells)
    return Labelled(square, labels)


def _table(source: str, rows: list[Row]) -> Labelled:
    head, names = list(rows[0]), [cells[0] for cells in rows[1:]]
    is_text = [not _is_value(cell) for cell in head]
    has_header = (
        any(is_text[1:])
        or (len(head) == len(rows) - 1 == len(set(head)) and head[0] != "")
        or ((is_text[0] or not head[0]) and len(set(head[1:]) & set(names)) > len(names) / 2)
    )
    body = rows[1:] if has_header else rows
    is_wider = max(map(len, body)) > len(body) or (has_header and not head[0])
    labels = None
    if is_wider or not all(_is_value(cells[0]) for cells in body):
        labels, body = [cells[0] for cells in body], [cells[1:] for cells in body]
    columns = None
    if has_header:
        has_corner = labels is not None and (
            len(head) > len(labels) or not head[0] or len(head) > max(map(len, body)) + 1
        )
        columns = head[1:] if has_corner else head
        labels = labels or columns
    return _square(source, body, labels, columns)


def _square(source: str, body: list[Row], labels: Row | None, columns: Row | None) -> Labelled:
    lengths = list(map(len, body))
    is_upper = lengths == list(range(lengths[0], lengths[0] - len(body), -1))
    # A triangle without its diagonal may leave out the row that would be empty.
    if (
        labels
        and columns
        and len(labels) == len(columns)
        and len({*labels, *columns}) == len(labels) + 1
    ):
        if labels[:-1] == columns[1:]:
            body, labels, columns = [[], *body], [columns[0], *labels], None
        elif labels[1:] == columns[:-1]:
            body = [cells if is_upper else ["", *cells] for cells in body]
            body, labels, columns = [*body, []], [*labels, columns[-1]], None
    elif labels is None and 0 not in lengths and len(set(lengths)) == len(body):
        ends = _numbers(source, [cells[0 if is_upper else -1] for cells in body])
        if np.nan_to_num(ends).any():
            if [cells[0] for cells in body] == [str(row + 1) for row in range(len(body))]:
                raise InputError(
                    f"The rows of {source} start with 1, 2, 3, which could be labels or distances. "
                    "Start each row with a label that is not a number."
                )
            body = [*body, []] if is_upper else [[], *body]
    count = len(body)
    if max(map(len, body)) not in (count - 1, count) or len(labels or body) != count:
        raise InputError(
            f"{source} has {count:,} rows of up to {max(lengths):,} values. A matrix is square, a "
            "triangle, or three columns: two items and their distance. Remove any title, totals or "
            "further columns."
        )
    places = [range(count - len(cells), count) if is_upper else range(len(cells)) for cells in body]
    found = _filled(source, body, places, labels)
    if not labels or not columns or columns == labels:
        return found
    if list(map(str.casefold, columns)) == list(map(str.casefold, labels)):
        return found
    # R puts an X before a name that starts with a digit.
    if all(name[:1] == "X" for name in columns) and set(columns) != set(labels):
        columns = [name[1:] for name in columns]
    return Labelled(found.values[:, places_of(labels, columns, f"the columns of {source}")], labels)
