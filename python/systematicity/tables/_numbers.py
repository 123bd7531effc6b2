"""Reads a column as numbers, however they are punctuated, when that can be done without a guess."""

import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from .._types import Column
from ._names import NO_ENTRY

MISSING = frozenset(["", "none", ".", *map(str.lower, NO_ENTRY)])
_TRUTH = {"true": "1", "false": "0"}
_GROUPING = str.maketrans({"−": "-", " ": "", "\xa0": "", "\u202f": "", "'": "", "’": ""})


def _pattern(point: str, comma: str) -> re.Pattern[str]:
    whole = rf"(?:\d*|[1-9]\d{{0,2}}(?:[{comma} \xa0\u202f'’]\d{{3}})+)"
    return re.compile(rf"[-+−]?(?=[{point}]?\d){whole}(?:[{point}]\d*)?(?:e[-+]?\d+)?|[-+]?inf")


_WITH_POINT, _WITH_COMMA = _pattern(".", ","), _pattern(",", ".")


def is_number(cell: str) -> bool:
    return bool(_WITH_POINT.fullmatch(cell.lower()) or _WITH_COMMA.fullmatch(cell.lower()))


def numeric_or_text(cells: Sequence[str], decimal_commas: bool) -> Column:
    present = {}
    for cell in set(cells):
        text = _TRUTH.get(cell.lower(), cell.lower())
        if text in MISSING:
            continue
        if not is_number(text):
            return np.array(cells, object)
        present[cell] = text
    point, comma = (
        all(map(style.fullmatch, present.values())) for style in (_WITH_POINT, _WITH_COMMA)
    )
    if point and comma:
        # Every mark could stand for thousands or for decimals. Only the file's own is believed.
        marked = "".join(present.values())
        point = "," not in marked and not (decimal_commas and "." in marked)
        comma = decimal_commas and "." not in marked
    if not present or not (point or comma):
        return np.array(cells, object)
    marks = _GROUPING | str.maketrans({",": ""} if point else {".": "", ",": "."})
    numbers = {cell: float(text.translate(marks)) for cell, text in present.items()}
    column = np.fromiter(map(numbers.get, cells, repeat(np.nan)), float, len(cells))
    whole = np.all(np.abs(column) < 2**53) and np.all(column == column.round())
    return column.astype(np.int64) if whole else column


def mostly_numbers(cells: Sequence[object]) -> bool:
    return sum(is_number(str(cell)) for cell in cells) > len(cells) / 2


def why_not_numeric(cells: Sequence[object]) -> str:
    texts = [str(cell) for cell in cells if str(cell).lower() not in MISSING]
    if odd := [text for text in texts if not is_number(text)]:
        return f"{odd[0]!r} is not a number"
    for mark, name in {",": "comma", ".": "point"}.items():
        if marked := [text for text in texts if mark in text]:
            return (
                f"the {name} in {marked[0]!r} is ambiguous (write numbers like 1234.5, with no "
                "mark for thousands, and with tabs or commas between the columns)"
            )
    return "its cells are text"
