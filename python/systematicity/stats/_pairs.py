"""All of a source's distances at once, for the few uses that must hold them."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _core
from .._resources import Resources
from .._types import Floats
from ._sources import Source, WeightedForms


def condensed(source: Source, resources: Resources, dtype: DTypeLike = float) -> NDArray[Any]:
    """In SciPy's order."""
    pairs = source.items * (source.items - 1) // 2
    _core.reserve(pairs * np.dtype(dtype).itemsize, resources)
    distances = np.empty(pairs, dtype)
    _core.fill_condensed(source, distances, resources)
    return distances


def edit_counts(forms: WeightedForms, weights: Floats, resources: Resources) -> Floats:
    """How often each edit is in the pairs' cheapest alignments, each pair counted by its weight."""
    return _core.edit_counts(forms, weights, resources)
