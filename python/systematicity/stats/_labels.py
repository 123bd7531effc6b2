"""Takes the values and the items' labels out of whatever holds a distance matrix."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import as_reals
from .._errors import InputError, sample
from .._types import Indices, Reals

Labels = Sequence[str]


@dataclass(frozen=True)
class Labelled:
    values: Reals
    labels: Labels | None = None
    #: False for pairs that came in no order, so that nothing can match them by position.
    is_ordered: bool = True


def unwrapped(name: str, given: Any) -> Labelled:
    if hasattr(given, "ids") and not isinstance(given, np.ndarray):
        return Labelled(as_reals(given.data, name), list(map(str, given.ids)))
    values = as_reals(given, name)
    if values.ndim == 1 and hasattr(given, "iloc"):
        return _from_series(name, values, list(given.index))
    if not hasattr(given, "columns") or values.shape[0] != values.shape[1]:
        return Labelled(values)
    columns = list(map(str, given.columns))
    rows = list(map(str, getattr(given, "index", columns)))
    # Rows or columns that pandas merely numbered take the names of the others.
    numbered = list(map(str, range(len(rows))))
    if all(
        type(getattr(given, axis, None)).__name__ == "RangeIndex" for axis in ("index", "columns")
    ):
        return Labelled(values)
    is_numbered = numbered in (rows, columns) and set(map(plain_label, rows)) != set(
        map(plain_label, columns)
    )
    if rows == columns or is_numbered:
        return Labelled(values, columns if rows == numbered else rows)
    order = places_of(rows, columns, f"the columns of {name}")
    return Labelled(values[:, order], [columns[place] for place in order])


def places_of(wanted: Labels, labels: Labels, name: str, may_have_more: bool = False) -> Indices:
    """Where each wanted label stands in `labels`."""
    if not set(wanted) <= set(labels):
        wanted, labels = list(map(plain_label, wanted)), list(map(plain_label, labels))
    counts = [*Counter(labels).items(), *Counter(wanted).items()]
    if repeated := [label for label, count in counts if count > 1]:
        raise InputError(f"Cannot align {name}, because these labels repeat: {sample(repeated)}.")
    missing, extra = sorted(set(wanted) - set(labels)), sorted(set(labels) - set(wanted))
    if missing or (extra and not may_have_more):
        raise InputError(
            f"The labels of {name} differ from the others. Missing: {sample(missing) or 'none'}. "
            f"Extra: {sample(extra) or 'none'}. common=True (--common) uses those in common."
        )
    places = {label: place for place, label in enumerate(labels)}
    return np.array([places[label] for label in wanted], np.intp)


def plain_label(label: str) -> str:
    """pandas reads the row 001 as 1, and leaves the column 001 as it is."""
    return label.lstrip("0") or "0" if label.isdecimal() else label


def from_pairs(name: str, firsts: Labels, seconds: Labels, values: Reals) -> Labelled:
    """A square, in which a pair that is not listed is NaN. Either order of a pair will do."""
    numbers: dict[str, int] = {}
    ends = [
        numbers.setdefault(end, len(numbers))
        for pair in zip(firsts, seconds, strict=True)
        for end in pair
    ]
    rows, columns, labels = np.array(ends[0::2]), np.array(ends[1::2]), list(numbers)
    if len(values) < len(labels) * (len(labels) - 1) // 4:
        raise InputError(
            f"{name} lists {len(values):,} pairs of {len(labels):,} items, and needs every pair."
        )
    square = np.full((len(labels), len(labels)), np.nan, values.dtype)
    square[columns, rows] = values
    square[rows, columns] = values
    if (clashes := (square[rows, columns] != values) & ~np.isnan(values)).any():
        place = int(clashes.argmax())
        raise InputError(f"{name} gives {firsts[place]!r} and {seconds[place]!r} two distances.")
    return Labelled(square, labels, bool(np.all(np.diff(rows * len(labels) + columns) > 0)))


def _from_series(name: str, values: Reals, index: list[Any]) -> Labelled:
    if all(isinstance(label, int | np.integer) for label in index):
        # Sorting a Series keeps each value's number.
        return Labelled(values[np.argsort(index, kind="stable")])
    pairs = [re.split(r"\W+|_", one) if isinstance(one, str) else one for one in index]
    if not all(isinstance(pair, list | tuple | frozenset) and len(pair) == 2 for pair in pairs):
        return Labelled(values)
    firsts, seconds = zip(*(map(str, pair) for pair in pairs), strict=True)
    # Labels such as pair_1 and pair_2 name no items.
    if isinstance(index[0], str) and len({*firsts, *seconds}) > len(pairs):
        return Labelled(values)
    return from_pairs(name, firsts, seconds, values)


def as_stack(given: Any, pairs: int | None = None) -> dict[Any, Any] | None:
    """Several matrices by their keys or places, or None for one. With a number of `pairs`, the rows
    of an array may be condensed matrices."""
    if isinstance(given, Mapping):
        return dict(given)
    if isinstance(given, np.ndarray):
        is_condensed = given.ndim == 2 and len(given) != given.shape[1] == pairs
        return dict(enumerate(given)) if given.ndim == 3 or is_condensed else None
    if not isinstance(given, list | tuple) or not given:
        return None
    first = given[0]
    if hasattr(first, "condensed_form") or hasattr(first, "iloc"):
        return dict(enumerate(given))
    # The rows of a square are as many as they are long.
    is_list = isinstance(first, list | tuple | np.ndarray) and len(first) > 0
    if is_list and (
        np.ndim(first[0]) == 1 or (len(first) != len(given) and pairs in (None, len(first)))
    ):
        return dict(enumerate(given))
    return None
