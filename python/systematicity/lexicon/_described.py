"""Meanings that columns describe, or a matrix of distances, in place of vectors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast, get_args

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import number_labels
from .._errors import InputError, check_choice, refuse_together, sample
from .._options import ColumnKind, listed
from .._types import Column, Floats, Indices, Mask
from ..stats import Attributes
from ..tables import find_name, is_missing, mostly_numbers, why_not_numeric
from ._classes import MOST_CATEGORIES
from ._items import matrix_rows
from ._lexicon import Lexicon, check_lexicon

#: Columns, each with its kind if need be, or a matrix of distances.
Meaning = str | Sequence[str] | Mapping[str, ColumnKind | None] | ArrayLike


@dataclass(frozen=True, eq=False)
class Described:
    """Each word's values, with NaN where it has none. Categories are numbered in sorted order."""

    names: tuple[str, ...]
    kinds: tuple[str, ...]
    #: [column, word]
    values: Floats
    #: The distances between items, if the one column gives rows of a matrix.
    square: Floats = field(default_factory=lambda: np.empty(0))

    @classmethod
    def of(
        cls,
        lexicon: Lexicon,
        meaning: Meaning,
        item: str | None = None,
        groups: Sequence[Indices] = (),
    ) -> Described:
        """An unlabelled matrix may have a row for each word of every one of the `groups`."""
        check_lexicon(lexicon)
        if (named := _named_columns(lexicon, meaning)) is None:
            name, rows, square = matrix_rows(lexicon, meaning, item, groups)
            return cls((name,), ("item",), rows[None], square)
        refuse_together("columns as the meaning", "It names the rows of a matrix.", item=item)
        kinds = tuple(kind or _kind_of(name, lexicon.column(name)) for name, kind in named.items())
        for name, kind in zip(named, kinds, strict=True):
            if kind != "number" and find_name(name, lexicon.origin.averaged):
                raise InputError(
                    f"Some words have several values of {name!r} in the joined table, and the mean "
                    f"of those is no {kind}. Give each word one row there."
                )
        columns = map(_as_numbers, named, kinds, map(lexicon.column, named))
        return cls(tuple(named), kinds, np.array(list(columns)))

    def __str__(self) -> str:
        if self.kinds == ("item",):
            return f"a matrix of meanings, by {self.names[0]}"
        return ", ".join(map("{} ({})".format, self.names, self.kinds))

    def passing(self, lexicon: Lexicon, counts_repeats: bool) -> dict[str, Mask]:
        """The words that can count, by the reason that the others cannot."""
        lacking = "with no row in the matrix" if self.kinds == ("item",) else "with no value for {}"
        passing = {
            lacking.format(name): ~np.isnan(values)
            for name, values in zip(self.names, self.values, strict=True)
        }
        # A word that is listed again with one measurement was measured once. Words of an artificial
        # language do recur within a category, and that is its structure.
        is_joined = all(find_name(name, lexicon.origin.joined) for name in self.names)
        if not counts_repeats and (is_joined or set(self.kinds) != {"category"}):
            keys = zip(map(str.lower, lexicon.words), *self.values.tolist(), strict=True)
            firsts = np.unique(number_labels(keys), return_index=True)[1]
            passing["repeating an earlier word and its meaning"] = np.isin(
                range(len(lexicon)), firsts
            )
        return passing

    def source(self, rows: Indices, among: Indices | None = None) -> Attributes:
        """Numbers are scaled by their range in `among`, which by default is `rows`."""
        values = self.values[:, rows]
        for own, whole, kind in zip(values, self.values, self.kinds, strict=True):
            if kind == "number":
                scaling = whole[rows if among is None else among]
                own[:] = (own - scaling.min()) / (np.ptp(scaling) or 1)
            elif kind == "angle":
                own[:] = own % 360 / 180
        return Attributes(np.ascontiguousarray(values), self.kinds, self.square)


def categories(column: Column) -> list[Any]:
    """In the order of their numbers."""
    present = {value for value in column.tolist() if not is_missing(value)}
    return sorted(present, key=str if column.dtype == object else None)


def _named_columns(lexicon: Lexicon, meaning: Any) -> dict[str, str | None] | None:
    """Each column's kind, if that is given. None for a matrix."""
    if isinstance(meaning, str):
        meaning = listed_columns(lexicon, meaning)
    if isinstance(meaning, list | tuple) and all(isinstance(name, str) for name in meaning):
        meaning = dict(name_and_kind(lexicon, text.strip()) for text in meaning)
    if not isinstance(meaning, Mapping):
        return None
    if not meaning:
        raise InputError("meaning names no column.")
    for name, kind in meaning.items():
        if kind is not None:
            check_choice(f"The kind of {name!r}", kind, get_args(ColumnKind))
    return dict(meaning)


def listed_columns(lexicon: Lexicon, text: str) -> list[str]:
    """A comma divides two names, unless it is part of one."""
    return [text] if find_name(text, lexicon.columns) else listed(text)


def name_and_kind(lexicon: Lexicon, text: str) -> tuple[str, str | None]:
    """`size:number` is the column `size`, of the kind `number`."""
    name, colon, kind = text.rpartition(":")
    return (name.strip(), kind.strip()) if colon and text not in lexicon.columns else (text, None)


def _kind_of(name: str, column: Column) -> str:
    present = categories(column)
    if column.dtype == object:
        if not mostly_numbers(present):
            return "category"
        raise InputError(
            f"{name!r} is mostly numbers, but {why_not_numeric(present)}. Mend that, or write "
            f"{name}:category."
        )
    # With two values, numbers and categories give the same distances.
    if 2 < len(present) <= MOST_CATEGORIES and all(value % 1 == 0 for value in present):
        raise InputError(
            f"{name!r} holds a few whole numbers ({sample(present)}), which could be amounts or "
            f"codes. Write {name}:number, {name}:category or {name}:angle."
        )
    return "number"


def _as_numbers(name: str, kind: str, column: Column) -> Floats:
    present = categories(column)
    if len(present) < 2:
        raise InputError(f"{name!r} has fewer than two values, so it tells no meanings apart.")
    if kind == "category":
        numbers = {value: number for number, value in enumerate(present)}
        return np.array([numbers.get(value, np.nan) for value in column.tolist()], float)
    if column.dtype == object:
        raise InputError(f"{name!r} is no {kind}, since {why_not_numeric(present)}.")
    values = cast("Floats", column.astype(float))
    if not np.nanmax(abs(values)) < 1e30:
        raise InputError(f"{name!r} has a value that is infinite or too large. Remove it.")
    if kind == "angle" and np.nanmax(abs(values)) < 6.3:
        raise InputError(
            f"Angles are in degrees, but all of {name!r} is under 7. Convert it from radians."
        )
    return values
