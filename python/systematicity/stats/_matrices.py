"""Checks users' distance matrices, and aligns them by label."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arrays import as_reals, number_labels
from .._errors import InputError, sample
from .._resources import Resources
from .._types import Indices, Reals
from ._sources import Matrix

Labels = Sequence[str]
#: By float size: the asymmetry that rounding explains, as a share of the largest distance.
ROUNDING_ASYMMETRY = {4: 1e-5, 8: 1e-9}


def aligned(
    inputs: Mapping[str, Any], strata: Iterable[Any] | None, resources: Resources
) -> tuple[dict[str, Matrix], NDArray[np.uint32] | None]:
    """Everything labelled is put in the order of the first labelled matrix."""
    matrices: dict[str, Matrix] = {}
    reference: Labels | None = None
    for name, given in inputs.items():
        values, labels = _unwrap(name, given)
        if labels is not None:
            reference = reference or labels
            if labels != reference:
                order = _order(name, labels, reference)
                values = _square(values)[np.ix_(order, order)]
        matrices[name] = _checked(name, values, labels and reference, resources)
    sizes = {name: matrix.items for name, matrix in matrices.items()}
    numbered = None
    if strata is not None:
        numbered = _strata(strata, reference).astype(np.uint32)
        sizes["strata"] = len(numbered)
    if len(set(sizes.values())) > 1:
        listed = " and ".join(f"{name} has {size:,}" for name, size in sizes.items())
        raise InputError(f"All inputs must cover the same items, but {listed}.")
    return matrices, numbered


def _unwrap(name: str, given: Any) -> tuple[Reals, Labels | None]:
    if hasattr(given, "ids"):
        return as_reals(given.data, name), list(map(str, given.ids))
    values = as_reals(given, name)
    if not hasattr(given, "columns") or values.shape[0] != values.shape[1]:
        return values, None
    columns = list(map(str, given.columns))
    rows = list(map(str, getattr(given, "index", columns)))
    # Rows or columns that pandas merely numbered take the names of the others.
    numbered = list(map(str, range(len(rows))))
    if rows == columns or (numbered in (rows, columns) and set(rows) != set(columns)):
        return values, columns if rows == numbered else rows
    return values[:, _order(f"the columns of {name}", columns, rows)], rows


def _order(name: str, labels: Labels, reference: Labels) -> Indices:
    counts = [*Counter(labels).items(), *Counter(reference).items()]
    if repeated := [label for label, count in counts if count > 1]:
        raise InputError(f"Cannot align {name}, because these labels repeat: {sample(repeated)}.")
    missing, extra = sorted(set(reference) - set(labels)), sorted(set(labels) - set(reference))
    if missing or extra:
        raise InputError(
            f"The labels of {name} differ from the others. Missing: {sample(missing) or 'none'}. "
            f"Extra: {sample(extra) or 'none'}."
        )
    places = {label: place for place, label in enumerate(labels)}
    return np.array([places[label] for label in reference], np.intp)


def _square(values: Reals) -> Reals:
    from scipy.spatial.distance import squareform

    return values if values.ndim == 2 else squareform(values)


def _strata(strata: Any, reference: Labels | None) -> Indices:
    try:
        if isinstance(strata, str) or getattr(strata, "ndim", 1) != 1:
            raise TypeError("it is not a flat list")
        values = [strata[key] for key in strata] if isinstance(strata, Mapping) else strata
        numbered = number_labels(values)
    except TypeError as error:
        raise InputError(f"strata must give one label for each item: {error}.") from None
    if reference is None or not hasattr(strata, "keys"):
        return numbered
    labels = list(map(str, strata.keys()))
    by_position = labels == list(map(str, range(len(labels)))) and set(labels) != set(reference)
    return numbered if by_position else number_labels(numbered[_order("strata", labels, reference)])


def _checked(name: str, values: Reals, labels: Labels | None, resources: Resources) -> Matrix:
    items = len(values) if values.ndim == 2 else (1 + math.isqrt(1 + 8 * values.size)) // 2
    if values.shape not in ((items, items), (items * (items - 1) // 2,)) or items < 3:
        raise InputError(
            f"{name} has shape {values.shape}. It must be a square or condensed distance matrix "
            "of at least 3 items."
        )

    def cell(i: int, j: int) -> str:
        place = f"{labels[i]!r}, {labels[j]!r}" if labels else f"{i}, {j}"
        return f"{name}[{place}] is {_square(values)[i, j]}"

    if values.ndim == 2:
        largest, asymmetry, row = _core.inspect_square(values, items, resources)
    else:
        largest, asymmetry, row = float(np.abs([values.min(), values.max()]).max()), 0.0, 0
    if not math.isfinite(largest + asymmetry) and not np.isfinite(values).all():
        i, j = np.argwhere(~np.isfinite(_square(values)))[0]
        raise InputError(f"{cell(i, j)}. Remove that item, or fill the distance in.")
    if largest > 1e140 or 0 < largest < 1e-140:
        raise InputError(f"The distances in {name} are too extreme to square. Rescale them.")
    if asymmetry > ROUNDING_ASYMMETRY[values.itemsize] * largest:
        column = int(np.abs(values[row] - values[:, row]).argmax())
        raise InputError(f"{name} is not symmetric: {cell(row, column)}, but {cell(column, row)}.")
    return Matrix(values, items, f"distances in {name}")
