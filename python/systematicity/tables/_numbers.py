"""Reads a column as numbers, however they are punctuated, when that can be done without a guess."""

import re
from collections.abc import Sequence

import numpy as np

from .._types import Column

MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "."])
_TRUTH = {"true": "1", "false": "0"}
_GROUPING = str.maketrans({"−": "-", " ": "", "\xa0": "", "\u202f": "", "'": "", "’": ""})


def _pattern(point: str, comma: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{comma} \xa0\u202f'’][0-9]{{3}})+)"
    return re.compile(
        rf"[-+−]?(?=[{point}]?[0-9]){whole}(?:[{point}][0-9]*)?(?:e[-+]?[0-9]+)?|[-+]?inf"
    )


_WITH_POINT, _WITH_COMMA = _pattern(".", ","), _pattern(",", ".")


def numeric_or_text(cells: Sequence[str], decimal_commas: bool) -> Column:
    distinct = {cell: _TRUTH.get(cell.lower(), cell.lower()) for cell in set(cells)}
    present = {cell: text for cell, text in distinct.items() if text not in MISSING}
    point, comma = (
        all(map(style.fullmatch, present.values())) for style in (_WITH_POINT, _WITH_COMMA)
    )
    if point and comma and any("," in text for text in present.values()):
        # Every comma could mark either thousands or decimals.
        point, comma = False, decimal_commas
    if not present or not (point or comma):
        return np.array(cells, object)
    marks = _GROUPING | str.maketrans({",": ""} if point else {".": "", ",": "."})
    numbers = {cell: float(text.translate(marks)) for cell, text in present.items()}
    column = np.array([numbers.get(cell, np.nan) for cell in cells])
    whole = np.all(np.abs(column) < 2**53) and np.all(column == column.round())
    return column.astype(np.int64) if whole else column


def mostly_numbers(cells: Sequence[object]) -> bool:
    texts = (str(cell).lower() for cell in cells)
    return (
        sum(bool(_WITH_POINT.fullmatch(text) or _WITH_COMMA.fullmatch(text)) for text in texts)
        > len(cells) / 2
    )


def why_not_numeric(cells: Sequence[object]) -> str:
    texts = [str(cell) for cell in cells if str(cell).lower() not in MISSING]
    styles = (_WITH_POINT, _WITH_COMMA)
    if odd := [
        text for text in texts if not any(style.fullmatch(text.lower()) for style in styles)
    ]:
        return f"{odd[0]!r} is not a number"
    if with_commas := [text for text in texts if "," in text]:
        return f"the comma in {with_commas[0]!r} is ambiguous (write numbers like 1234.5)"
    return "its cells are text"
