"""Finds each word's row in a matrix of distances between meanings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._errors import InputError, sample
from .._types import Floats, Indices
from ..stats import labelled_square, plain_label
from ..tables import CONCEPT, GLOSS, find_name, is_missing
from ._lexicon import Lexicon

ITEM_NAMES = ("item", "item_id", "stimulus")


def matrix_rows(
    lexicon: Lexicon, matrix: Any, item: str | None, groups: Sequence[Indices]
) -> tuple[str, Floats, Floats]:
    """What the rows were found by, each word's row or NaN, and the flat square."""
    square, labels = labelled_square("meaning", matrix)
    item = item or next((name for name in ITEM_NAMES if find_name(name, lexicon.columns)), None)
    if item:
        return item, _rows_of_items(lexicon, item, labels, len(square)), square.ravel()
    if labels:
        # A matrix of concepts or of words need not cover the whole list.
        usual = [name for name in CONCEPT + GLOSS if find_name(name, lexicon.columns)]
        for name in [*usual, "word"]:
            if not np.isnan(rows := _looked_up(_names(lexicon, name), _places(labels))).all():
                return name, rows, square.ravel()
    else:
        for parts in [np.arange(len(lexicon))], groups:
            if {len(members) for members in parts} == {len(square)}:
                rows = np.empty(len(lexicon))
                rows[np.concatenate(parts)] = np.tile(np.arange(len(square)), len(parts))
                return "position", rows, square.ravel()
    size = f"{len(square):,} rows for {len(lexicon):,} words"
    raise InputError(
        f"The matrix of meanings has {f'the labels {sample(labels)}' if labels else size}. Name "
        "the column that gives each word's row with item (--item)."
    )


def _rows_of_items(lexicon: Lexicon, item: str, labels: Sequence[str] | None, side: int) -> Floats:
    names = _names(lexicon, item)
    present = set(filter(None, names))
    places = _places(labels) if labels else _numbering(item, present, side)
    if unknown := sorted(present - places.keys()):
        raise InputError(
            f"The matrix of meanings lacks these of {item!r}: {sample(unknown)}. It has "
            f"{sample(places)}. Mend the labels, or filter those words out."
        )
    return _looked_up(names, places)


def _names(lexicon: Lexicon, column: str) -> list[str]:
    return ["" if is_missing(cell) else _label(cell) for cell in lexicon.column(column).tolist()]


def _places(labels: Sequence[str]) -> dict[str, int]:
    return {plain_label(label): row for row, label in enumerate(labels)}


def _looked_up(names: Sequence[str], places: dict[str, int]) -> Floats:
    return np.array([places.get(name, np.nan) for name in names], float)


def _label(cell: object) -> str:
    """A column of whole numbers with a gap is held as floats."""
    return plain_label(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell))


def _numbering(column: str, names: set[str], side: int) -> dict[str, int]:
    """An unlabelled matrix's rows are numbered from 0 or from 1, as the column shows."""
    numberings = ({str(row + first): row for row in range(side)} for first in (0, 1))
    fitting = [places for places in numberings if names <= places.keys()]
    if len(fitting) != 1:
        raise InputError(
            f"The matrix of meanings has no labels, and {column!r} does not show whether its "
            f"{side:,} rows are numbered from 0 or from 1. Label its rows and columns."
        )
    return fitting[0]
