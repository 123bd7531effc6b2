"""Checks and groups meaning vectors."""

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import as_reals
from .._errors import InputError
from .._types import Indices, Mask, Reals

MOST_DIMENSIONS = 65_536


def as_vectors(vectors: ArrayLike) -> Reals:
    array = as_reals(vectors, "vectors")
    if array.ndim != 2 or not 1 <= array.shape[1] <= MOST_DIMENSIONS:
        raise InputError(
            f"vectors must have one row a word and 1 to {MOST_DIMENSIONS:,} columns, "
            f"but its shape is {array.shape}."
        )
    return array


def has_direction(vectors: Reals) -> Mask:
    """False for rows that are zero or not finite, which have no cosine."""
    squares = np.einsum("ij,ij->i", vectors, vectors)
    usable: Mask = (squares > 0) & (squares < np.inf)
    # The squares of a sound vector can still overflow or vanish.
    largest = np.abs(vectors[~usable]).max(axis=1)
    usable[~usable] = np.isfinite(largest) & (largest >= np.finfo(vectors.dtype).tiny)
    return usable


def first_with_vector(vectors: Reals) -> Indices:
    """For each row, the first row that equals it."""
    first = np.arange(len(vectors))
    # Only rows that agree at both ends can be equal, and few do.
    ends = vectors[:, 0] + np.pi * vectors[:, -1].astype(np.float64)
    _, group, sizes = np.unique(ends, return_inverse=True, return_counts=True)
    seen: dict[bytes, int] = {}
    for row in np.flatnonzero(sizes[group] > 1):
        first[row] = seen.setdefault((vectors[row] + 0.0).tobytes(), int(row))
    return first


def unit_vectors(vectors: Reals) -> Reals:
    scaled = vectors / np.abs(vectors).max(axis=1, keepdims=True).astype(np.float64)
    units: Reals = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
    return units
