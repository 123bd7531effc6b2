"""The columns that a test holds, and the classes of words that are alike in them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .._arrays import crossed
from .._errors import InputError
from .._options import Within
from .._types import Indices
from ..tables import column_name, is_missing
from ._classes import Classes
from ._described import Described
from ._lexicon import Lexicon


@dataclass(frozen=True, eq=False, kw_only=True)
class Held:
    within: tuple[str, ...]
    #: Whether one of them is length, however its name is written.
    holds_length: bool
    #: Words of one class are alike in every column of `within`.
    classes: Indices
    #: The columns that were cut into bands, and into how many.
    bands: dict[str, int]
    #: The classes of the column that words are grouped by.
    grouping: Classes | None

    @staticmethod
    def of_columns(
        lexicon: Lexicon,
        within: Within,
        described: Described | None,
        bands: int | None = None,
        by: str | None = None,
    ) -> Held:
        # What is itself the meaning cannot also be held.
        rated = described.names[0] if described and described.kinds == ("category",) else None
        names = _held_columns(lexicon, within, by or rated)
        columns = {name: Classes.of(lexicon, name, bands) for name in (*names, *filter(None, [by]))}
        banded = {name: column.bands for name, column in columns.items() if column.bands}
        if bands is not None and not banded:
            raise InputError(
                "bands has nothing to cut. Name a numeric column with more values, such as "
                "frequency, in within, or leave bands out."
            )
        levels = [columns[name].numbers for name in names]
        # A file's own length may count letters where the forms are phones. Both are then held.
        holds_length = "length" in map(column_name, names)
        if holds_length:
            levels.append(lexicon.lengths)
        return Held(
            within=names,
            holds_length=holds_length,
            classes=crossed(levels, len(lexicon)),
            bands=banded,
            grouping=columns[by] if by else None,
        )


def part_of_speech(lexicon: Lexicon) -> str | None:
    """The column to control for, if the lexicon has more than one part of speech."""
    return "pos" if lexicon.pos is not None and lexicon.classes("pos").any() else None


def _held_columns(lexicon: Lexicon, within: Within, by: str | None) -> tuple[str, ...]:
    if within is None:
        return ()
    held: list[str] = []
    for name in [within] if isinstance(within, str) or not np.iterable(within) else within:
        held += _usual_controls(lexicon, by) if name == "auto" else [with_values(lexicon, name)]
    return tuple(dict.fromkeys(held))


def with_values(lexicon: Lexicon, name: str) -> str:
    if len(lexicon) and all(map(is_missing, lexicon.column(name))):
        raise InputError(f"The column {name!r} is empty, so it would control for nothing.")
    return name


def _usual_controls(lexicon: Lexicon, by: str | None) -> list[str]:
    """Length and part of speech, less the one that `by` is, under whatever name."""
    usual = list(filter(None, ["length", part_of_speech(lexicon)]))
    if by is None:
        return usual
    grouping = lexicon.classes(by)
    return [name for name in usual if not np.array_equal(lexicon.classes(name), grouping)]
