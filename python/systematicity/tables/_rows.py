"""Tidies rows of cells, and finds the header among them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from operator import methodcaller

import numpy as np

from .._errors import InputError, sample
from ._names import USUAL, column_name, is_ipa
from ._numbers import is_number, mostly_numbers, numeric_or_text
from ._table import Table

#: The header must be among this many first rows that are not empty.
HEADER_ROWS = 50
MOST_ROWS = 5_000_000
MOST_COLUMNS = 2000
TOTALS = ("total", "totals", "grand_total", "sum", "итого", "всего", "summe", "gesamt")
#: The spaces and invisible characters that copying leaves around a cell.
_PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff\u200e\u200f\x1a"

#: IPA, spaced phones, or a number that is no year.
_NO_NAME = re.compile(
    r"[\u0250-\u02ff]|^/.+/$|^[^\W\d]{1,2}\d?(?: [^\W\d]{1,2}\d?)+$|^(?!(?:1[6-9]|20)\d\d$)\d{3,}$"
)

#: A line's number, and its cells.
Row = tuple[int, list[str]]
Rows = Iterator[Row]
#: Names the columns of a table that has no header, if its first rows show what they are.
Namer = Callable[[Sequence[Sequence[str]]], list[str] | None]


def as_text(cell: object) -> str:
    if isinstance(cell, list | tuple | np.ndarray):
        return " ".join(map(str, cell))
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell).strip(_PADDING)


def opening_rows(rows: Iterable[Row]) -> list[Row]:
    """The first rows that hold anything, tidied. An iterator is left just after them."""
    tidied = ((number, [cell.strip(_PADDING) for cell in cells]) for number, cells in rows)
    return list(islice((row for row in tidied if any(row[1])), HEADER_ROWS))


def header_score(cells: Iterable[str], known: Collection[str]) -> int:
    names = set(map(column_name, cells))
    return sum(
        name in USUAL or name in known or (is_ipa(name) and name.count("_") < 2) for name in names
    )


def table_of(
    source: str,
    rows: Rows,
    known: Collection[str],
    decimal_commas: bool = False,
    name_columns: Namer | None = None,
) -> Table:
    """Only a word list has `name_columns`, and only it may have comments among its rows."""
    if not (opening := opening_rows(rows)):
        raise InputError(f"{source} is empty.")
    place = _header_place(opening, known)
    above, below = ([], opening) if place is None else (opening[:place], opening[place + 1 :])
    is_comment = _comment_rule(below) if name_columns else lambda _: False
    uncommented = [row for row in below if not is_comment(row[1])]
    header = (
        _supplied_header(source, uncommented, name_columns) if place is None else opening[place][1]
    )
    names = unique_names(source, header)
    lines, cells, unread = _body(source, chain(below, rows), header, is_comment)
    if not lines:
        raise InputError(f"{source} has a header, but no words.")
    columns = [cells[at :: len(names)] for at in range(len(names))]
    passed_over, skipped = [], []
    if _ends_in_total(columns, decimal_commas):
        passed_over.append(lines.pop())
        columns = [column[:-1] for column in columns]
    for reason, others in {"above the header": above, "commented out": unread}.items():
        for number, cells in others:
            # A line that fills half of the table's width may be a word. A narrower one is a remark.
            if cells != header and _count(cells) >= min(_count(header), max(3, len(header) / 2)):
                skipped.append((" ".join(filter(None, cells)), reason))
            else:
                passed_over.append(number)
    table = Table(
        source,
        dict(zip(names, columns, strict=True)),
        lines,
        decimal_commas,
        headings=dict(zip(names, header, strict=True)),
        skipped=tuple(skipped),
    )
    if not passed_over:
        return table
    numbers = sample(sorted(passed_over), 10)
    return table.noting(f"These lines are titles, comments, repeated headers or totals: {numbers}.")


def _body(
    source: str, rows: Iterable[Row], header: list[str], is_comment: Callable[[list[str]], bool]
) -> tuple[list[int], list[str], list[Row]]:
    """The lines of the words, their cells end to end, and the comments and repeated headers."""
    # Equal cells become one object, which makes every later pass quicker.
    tidy, width = cache(methodcaller("strip", _PADDING)), len(header)
    lines, kept, unread = [], list[str](), []
    for number, cells in rows:
        first = tidy(cells[0]) if cells else ""
        if len(cells) != width or first[:1] in "#" or first == header[0]:
            cells = list(map(tidy, cells))
            if not any(cells):
                continue
            if (cells == header and width > 1) or is_comment(cells):
                unread.append((number, cells))
                continue
            if any(cells[width:]):
                raise InputError(
                    f"{source}, line {number} has {len(cells)} cells, but the table has {width}. "
                    "Take the separator out of the cell that holds it."
                )
            cells = (cells + [""] * width)[:width]
        kept += map(tidy, cells)
        lines.append(number)
        if len(lines) > MOST_ROWS:
            raise InputError(f"{source} has too many rows. The limit is {MOST_ROWS:,}.")
    return lines, kept, unread


def _count(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _comment_rule(opening: Sequence[Row]) -> Callable[[list[str]], bool]:
    """A row such as `#tag, 12` is a word, and so are all where most rows begin with #."""
    full = [cells for _, cells in opening if _count(cells) > 1]
    are_numbered = sum(cells[0].startswith("#") for cells in full) > len(full) / 2

    def is_comment(cells: list[str]) -> bool:
        if not cells[0].startswith("#"):
            return False
        is_alone = bool(full) and _count(cells) == 1
        return is_alone or not (are_numbered or cells[0][1:2].isalpha())

    return is_comment


def _ends_in_total(columns: Sequence[list[str]], decimal_commas: bool) -> bool:
    """Total is also a word, so the row must hold nothing else but the sums of its columns."""
    label, *others = (column for column in columns if column[-1])
    if len(label) < 3 or not others or column_name(label[-1]) not in TOTALS:
        return False
    return all(
        values.dtype != object and np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-3)
        for values in (numeric_or_text(column, decimal_commas) for column in others)
    )


def _header_place(rows: Sequence[Row], known: Collection[str]) -> int | None:
    """A list may hold the word "word", so one usual name alone does not make a header."""
    scores = [header_score(cells, known) for _, cells in rows]
    counts = [_count(cells) for _, cells in rows]
    if max(counts) == 1:
        titles = (bool(re.search("^#| ", "".join(cells))) for _, cells in rows)
        first = next((at for at, is_title in enumerate(titles) if scores[at] or not is_title), 0)
        return first if scores[first] else None
    best = max(range(len(rows)), key=lambda at: (counts[at] > 1 and scores[at] > 0, scores[at] > 1))
    if scores[best] > 1 or (scores[best] and _stands_out(rows, best, known)):
        return best
    return None


def _stands_out(rows: Sequence[Row], place: int, known: Collection[str]) -> bool:
    """Whether a row differs from the words around it, as a header does."""
    number, cells = rows[place]
    if any(_NO_NAME.search(cell) for cell in cells if column_name(cell) not in known):
        return False
    below = zip(*(others for _, others in rows[place + 1 :]), strict=False)
    columns = zip(cells, below, strict=False)
    if any(mostly_numbers(column) and not is_number(cell) for cell, column in columns):
        return True
    if not place or rows[place - 1][0] < number - 1:
        return True
    return all(_count(above) < _count(cells) or above[0][:1] == "#" for _, above in rows[:place])


def _supplied_header(source: str, opening: Sequence[Row], name_columns: Namer | None) -> list[str]:
    if max((_count(cells) for _, cells in opening), default=1) == 1:
        return ["word" if cell else "" for cell in opening[0][1]] if opening else ["word"]
    if name_columns and (names := name_columns([cells for _, cells in opening])):
        return names
    number, cells = next(row for row in opening if _count(row[1]) > 1)
    raise InputError(
        f"{source}, line {number}: none of {sample(cells, 12)} is a usual name for the words. If "
        "that line is the header, name their column with --word-column. Otherwise add a header, "
        "with names such as word, ipa and gloss."
    )


def unique_names(source: str, header: Sequence[str]) -> list[str]:
    """Names that differ only in punctuation, as Freq and Freq % do, keep it."""
    if len(header) > MOST_COLUMNS:
        raise InputError(f"{source} has {len(header):,} columns. The limit is {MOST_COLUMNS:,}.")
    alike = Counter(map(column_name, header))
    names: list[str] = []
    for position, text in enumerate(header, 1):
        name = column_name(text)
        if (not name or alike[name] > 1) and re.search(r"[^\w\s]", text):
            name = text.strip().casefold()
        if name in names and name in USUAL:
            raise InputError(f"{source} has two columns named {name!r}. Rename one.")
        names.append(name if name and name not in names else f"{name or 'column'}_{position}")
    return names
