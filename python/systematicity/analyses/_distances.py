"""Distances between forms and between meanings."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .. import _core
from .._errors import InputError
from .._options import Distance
from .._resources import reserve, resources
from .._sources import Meanings, Source
from .._types import Floats, Progress
from ..lexicon._costs import EditCosts
from ..lexicon._forms import as_forms, encode
from ..lexicon._meanings import as_vectors, has_direction
from ..lexicon._metric import Metric


def edit_distances(
    forms: Iterable[str | Iterable[str]],
    *,
    distance: Distance | EditCosts = "levenshtein",
    threads: int | None = None,
    progress: Progress = False,
) -> NDArray[Any]:
    """The edit distances of all pairs of forms, condensed in SciPy's order.

    A form is a string of letters or a list of segments. Levenshtein distances come in the smallest
    unsigned type that holds them, and other distances in float64.
    """
    encoded = encode(as_forms(forms))
    metric = Metric.of(distance, encoded.alphabet)
    for note in metric.notes():
        warnings.warn(note, stacklevel=2)
    dtype = np.min_scalar_type(encoded.longest) if distance == "levenshtein" else np.dtype(float)
    return _condensed(metric.source(encoded), len(encoded.offsets) - 1, dtype, threads, progress)


def semantic_distances(
    vectors: ArrayLike, *, clip: bool = True, threads: int | None = None, progress: Progress = False
) -> Floats:
    """1 − max(cosine, 0) for all pairs of rows, or 1 − cosine unless `clip`, in SciPy's order."""
    array = as_vectors(vectors)
    if not (usable := has_direction(array)).all():
        raise InputError(
            f"Row {usable.argmin()} of vectors is zero or not finite, so it has no cosine."
        )
    return _condensed(Meanings(array, bool(clip)), len(array), np.float64, threads, progress)


def _condensed(
    source: Source, items: int, dtype: DTypeLike, threads: int | None, progress: Progress
) -> NDArray[Any]:
    pairs = items * (items - 1) // 2
    reserve(pairs * np.dtype(dtype).itemsize, f"Holding {pairs:,} distances")
    distances = np.empty(pairs, dtype)
    with resources("Distances", threads, progress) as granted:
        _core.fill_condensed(source, distances, granted)
    return distances
