"""Finds each word's row in a matrix of distances between meanings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._errors import InputError, sample
from .._types import Floats, Indices
from ..stats import labelled_square, plain_label
from ..tables import CONCEPT, GLOSS, find_name, is_missing
from ._lexicon import Lexicon

ITEM_NAMES = ("item", "item_id", "stimulus", *CONCEPT, *GLOSS)


def matrix_rows(
    lexicon: Lexicon, matrix: Any, item: str | None, groups: Sequence[Indices]
) -> tuple[str, Floats, Floats]:
    """What the rows were found by, each word's row or NaN, and the flat square."""
    square, labels = labelled_square("meaning", matrix)
    side, flat = len(square), square.ravel()
    if item is None and labels is None and side == len(lexicon):
        return "position", np.arange(side, dtype=float), flat
    usual = [name for name in ITEM_NAMES if find_name(name, lexicon.columns)]
    for name in [item] if item else [*usual, "word"] if labels else usual:
        cells = lexicon.words if name == "word" else lexicon.column(name).tolist()
        names = [None if is_missing(cell) else _label(cell) for cell in cells]
        places = (
            _numbering(name, set(names) - {None}, side)
            if labels is None
            else {plain_label(label): row for row, label in enumerate(labels)}
        )
        rows = np.array([places.get(own or "", np.nan) for own in names], float)
        if not np.isnan(rows).all():
            return name, rows, flat
    if item is None and labels is None and {len(rows) for rows in groups} == {side}:
        rows = np.full(len(lexicon), np.nan)
        for members in groups:
            rows[members] = range(side)
        return "position in the group", rows, flat
    shown = (
        f"the labels {sample(labels)}" if labels else f"{side:,} rows for {len(lexicon):,} words"
    )
    raise InputError(
        f"The matrix of meanings has {shown}. Name the column that gives each word's row with item "
        "(--item)."
    )


def _label(cell: object) -> str:
    """A column of whole numbers with a gap is held as floats."""
    return plain_label(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell))


def _numbering(column: str, names: set[str | None], side: int) -> dict[str, int]:
    """An unlabelled matrix's rows are numbered from 0 or from 1, as the column shows."""
    numberings = ({str(row + first): row for row in range(side)} for first in (0, 1))
    fitting = [places for places in numberings if names <= places.keys()]
    if len(fitting) != 1:
        raise InputError(
            f"The matrix of meanings has no labels, and {column!r} does not show whether its "
            f"{side:,} rows are numbered from 0 or from 1. Label its rows and columns."
        )
    return fitting[0]
