"""Checks users' distance matrices, and aligns them by label."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arrays import number_labels
from .._errors import InputError
from .._resources import Resources
from .._types import Floats, Indices, Reals
from ._labels import Labelled, Labels, places_of, plain_label, unwrapped
from ._sources import Matrix

#: By float size: the asymmetry that rounding explains, as a share of the largest distance.
ROUNDING_ASYMMETRY = {4: 1e-5, 8: 1e-9}


def aligned(
    inputs: Mapping[str, Any], classes: Mapping[str, Any], common: bool, resources: Resources
) -> tuple[dict[str, Matrix], dict[str, NDArray[np.uint32]]]:
    """Everything labelled is put in the order of the first labelled matrix. `classes` are lists
    with a label for each item, which come back numbered."""
    held = {name: unwrapped(name, given) for name, given in inputs.items()}
    has_positions = not all(hasattr(labels, "keys") for labels in classes.values())
    reference = _reference(held, has_positions)
    _check_series(inputs, held)
    if common:
        lists = [own.labels for own in held.values()]
        lists += [
            list(map(str, own.keys())) if hasattr(own, "keys") else None for own in classes.values()
        ]
        reference = _in_common(reference, lists)
    matrices = {}
    for name, own in held.items():
        matrices[name] = checked(name, own.values, own.labels, resources)
        if own.labels and reference and own.labels != reference:
            order = places_of(reference, own.labels, name, may_have_more=common)
            values = _square(matrices[name].values)[np.ix_(order, order)]
            matrices[name] = replace(matrices[name], values=values, items=len(order))
    numbered = {name: _numbered(name, labels, reference) for name, labels in classes.items()}
    sizes = {name: matrix.items for name, matrix in matrices.items()}
    sizes |= {name: len(labels) for name, labels in numbered.items()}
    if len(set(sizes.values())) > 1:
        firsts = {size: name for name, size in reversed(sizes.items())}
        listed = " and ".join(
            f"{name} has {size:,}" for name, size in sizes.items() if firsts[size] == name
        )
        raise InputError(f"All inputs must cover the same items, but {listed}.")
    return matrices, {name: labels.astype(np.uint32) for name, labels in numbered.items()}


def labelled_square(name: str, given: Any) -> tuple[Floats, Labels | None]:
    """One matrix as a whole square, with nothing on its diagonal."""
    own = unwrapped(name, given)
    square = _square(checked(name, own.values, own.labels, Resources()).values).astype(np.float64)
    if own.values.ndim == 2 and (own.values.diagonal() >= np.nanmax(square)).all():
        raise InputError(
            f"The largest values of {name} are on its diagonal, so it holds similarities. Subtract "
            "it from its largest value to get distances."
        )
    np.fill_diagonal(square, 0)
    return (square + square.T) / 2, own.labels


def _in_common(reference: Labels | None, lists: Sequence[Labels | None]) -> Labels:
    if reference is None or None in lists:
        raise InputError("common needs every input to have labels.")
    shared = set.intersection(*(set(map(plain_label, labels or ())) for labels in lists))
    if len(shared) < 3:
        raise InputError(f"The inputs have {len(shared)} items in common, and a test needs 3.")
    return [label for label in reference if plain_label(label) in shared]


def _reference(held: Mapping[str, Labelled], has_positions: bool) -> Labels | None:
    labelled = {name: own for name, own in held.items() if own.labels}
    if ordered := [own.labels for own in labelled.values() if own.is_ordered]:
        return ordered[0]
    if labelled and (has_positions or len(labelled) < len(held)):
        raise InputError(
            f"The pairs of {next(iter(labelled))} are in no order, so the other inputs need labels."
        )
    return next((sorted(own.labels or ()) for own in labelled.values()), None)


def _check_series(inputs: Mapping[str, Any], held: Mapping[str, Labelled]) -> None:
    indexes = [
        given.index
        for name, given in inputs.items()
        if hasattr(given, "iloc") and not held[name].labels and given.index.dtype.kind not in "iu"
    ]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError(
            "The Series differ in their labels or their order. Index each by pairs of items, as "
            "with set_index(['first', 'second'])."
        )


def _square(values: Reals) -> Reals:
    from scipy.spatial.distance import squareform

    return values if values.ndim == 2 else squareform(values)


def _numbered(name: str, classes: Any, reference: Labels | None) -> Indices:
    try:
        if isinstance(classes, str) or getattr(classes, "ndim", 1) != 1:
            raise TypeError("it is not a flat list")
        values = list(classes.values() if isinstance(classes, Mapping) else classes)
        if reference is not None and hasattr(classes, "keys"):
            values = [values[place] for place in _places(name, classes.keys(), reference)]
        numbered = number_labels(values)
    except TypeError as error:
        raise InputError(f"{name} must give one label for each item: {error}.") from None
    # Items with no stratum form one together, but that would be no group.
    for place, value in enumerate(values if name == "groups" else ()):
        if value is None or type(value).__name__ == "NAType" or value != value or value == "":
            raise InputError(f"Item {reference[place] if reference else place!r} has no group.")
    return numbered


def _places(name: str, keys: Iterable[Any], reference: Labels) -> Indices:
    labels = list(map(str, keys))
    try:
        return places_of(reference, labels, name, may_have_more=True)
    except InputError:
        # An index that pandas merely numbered is no set of labels.
        if labels != list(map(str, range(len(reference)))):
            raise
        return np.arange(len(labels))


def _mended(square: Reals) -> Reals:
    """Without its diagonal, and with an empty triangle filled from the other."""
    mended = square.copy()
    np.fill_diagonal(mended, 0)
    below = np.tri(len(square), k=-1, dtype=bool)
    for side in (below, below.T):
        if np.isnan(mended[side]).all() or not mended[side].any():
            return np.where(side, mended.T, mended).copy()
    return mended


def checked(name: str, values: Reals, labels: Labels | None, resources: Resources) -> Matrix:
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
        if not asymmetry <= ROUNDING_ASYMMETRY[values.itemsize] * largest < math.inf:
            values = _mended(values)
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
    return Matrix(values, items, f"distances in {name}", is_symmetric=not asymmetry)
