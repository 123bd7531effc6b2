"""Checks users' distance matrices, and aligns them by label."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arrays import number_labels
from .._errors import InputError
from .._resources import Resources
from .._types import Indices, Reals
from ._labels import Labelled, Labels, places_of, unwrapped
from ._sources import Matrix

#: By float size: the asymmetry that rounding explains, as a share of the largest distance.
ROUNDING_ASYMMETRY = {4: 1e-5, 8: 1e-9}


def aligned(
    inputs: Mapping[str, Any], strata: Iterable[Any] | None, resources: Resources
) -> tuple[dict[str, Matrix], NDArray[np.uint32] | None]:
    """Everything labelled is put in the order of the first labelled matrix."""
    held = {name: unwrapped(name, given) for name, given in inputs.items()}
    reference = _reference(held, strata is not None and not hasattr(strata, "keys"))
    _check_series(inputs, held)
    matrices = {}
    for name, own in held.items():
        matrices[name] = _checked(name, own.values, own.labels, resources)
        if own.labels and reference and own.labels != reference:
            order = places_of(reference, own.labels, name)
            values = _square(matrices[name].values)[np.ix_(order, order)]
            matrices[name] = Matrix(values, len(order), matrices[name].name)
    sizes = {name: matrix.items for name, matrix in matrices.items()}
    numbered = None
    if strata is not None:
        numbered = _strata(strata, reference).astype(np.uint32)
        sizes["strata"] = len(numbered)
    if len(set(sizes.values())) > 1:
        listed = " and ".join(f"{name} has {size:,}" for name, size in sizes.items())
        raise InputError(f"All inputs must cover the same items, but {listed}.")
    return matrices, numbered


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
    try:
        return number_labels(numbered[places_of(reference, labels, "strata", may_have_more=True)])
    except InputError:
        # An index that pandas merely numbered is no set of labels.
        if labels != list(map(str, range(len(reference)))):
            raise
        return numbered


def _mended(square: Reals) -> Reals:
    """Without its diagonal, and with an empty triangle filled from the other."""
    mended = square.copy()
    np.fill_diagonal(mended, 0)
    below = np.tri(len(square), k=-1, dtype=bool)
    for side in (below, below.T):
        if np.isnan(mended[side]).all() or not mended[side].any():
            return np.where(side, mended.T, mended).copy()
    return mended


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
    return Matrix(values, items, f"distances in {name}")
