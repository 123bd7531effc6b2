"""Checks and groups meaning vectors."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import as_reals
from .._errors import InputError
from .._types import Floats, Indices, Mask, Reals

MOST_DIMENSIONS = 65_536
#: Differences between unit vectors that float32, or a text file's six decimals, can make.
VECTOR_ROUNDING = 1e-5
#: Vectors whose directions vary by less than this share of their lengths' variation differ only in
#: length. That catches ratings which were spread over several columns and then rounded.
LEAST_TURN = 1e-2
ROWS_AT_ONCE = 256
#: A stratum's mean is shrunk as if it had this many more words at the lexicon's mean.
SHRINKAGE = 50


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
    ordered = np.sort(ends)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    seen: dict[bytes, int] = {}
    for row in np.flatnonzero(np.isin(ends, repeated)):
        first[row] = seen.setdefault((vectors[row] + 0.0).tobytes(), int(row))
    return first


def unit_vectors(vectors: Reals) -> Floats:
    units: Floats = vectors / np.abs(vectors).max(axis=1, keepdims=True).astype(np.float64)
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    return units


def centred(vectors: Reals) -> Floats:
    """Unit vectors less their mean. The direction that all share tracks frequency, not meaning."""
    units = unit_vectors(vectors)
    units -= units.mean(axis=0)
    return units


def centred_within(vectors: Reals, strata: NDArray[np.uint32] | None) -> NDArray[np.float32]:
    """Unit vectors less their stratum's mean, at unit length again. Shuffles within strata keep
    these means, so tests stay exact."""
    units = _unit_singles(vectors)
    units -= units.mean(axis=0, dtype=np.float64).astype(np.float32)
    if strata is not None:
        order = np.argsort(strata, kind="stable")
        for rows in np.split(order, np.cumsum(np.bincount(strata))[:-1]):
            own = units[rows]
            units[rows] = own - own.sum(axis=0) / (len(rows) + SHRINKAGE)
    return _unit_singles(units)


def _unit_singles(vectors: Reals) -> NDArray[np.float32]:
    squares = np.einsum("ij,ij->i", vectors, vectors)
    is_in_range = squares.min() > 1e-30 and squares.max() < 1e30
    units = vectors / np.sqrt(squares)[:, None] if is_in_range else unit_vectors(vectors)
    return units.astype(np.float32, copy=False)


def mean_direction(vectors: Reals) -> Floats:
    """What `centred` takes away, found with no copy of the vectors."""
    total = np.zeros(vectors.shape[1])
    for start in range(0, len(vectors), ROWS_AT_ONCE):
        total += unit_vectors(vectors[start : start + ROWS_AT_ONCE]).sum(axis=0)
    return total / len(vectors)


def check_varied(vectors: Reals) -> None:
    """Refuses vectors whose cosines are all the same, since only rounding would be tested."""
    count, width = vectors.shape
    if count < 3:
        return
    remedy = "Ratings and other single numbers are not meaning vectors."
    if width == 1:
        raise InputError(f"The vectors have one dimension, so every cosine is 1 or −1. {remedy}")
    # The first few rows clear nearly every lexicon.
    if _lie_on_a_line(vectors[:16]) and _lie_on_a_line(vectors):
        raise InputError(
            "The vectors all point along one line, so their cosines differ from 1 or −1 only by "
            f"rounding. {remedy}"
        )
    if count <= width + 1 and _are_equidistant(vectors[:16]) and _are_equidistant(vectors):
        raise InputError(
            "All meaning distances are equal, or differ only by rounding, so there is nothing to "
            "test."
        )


def _lie_on_a_line(vectors: Reals) -> bool:
    units = unit_vectors(vectors)
    units *= np.sign(units @ units[0])[:, None]
    sizes = np.abs(vectors).max(axis=1).astype(np.float64)
    sizes /= sizes.max()
    turn = np.sqrt(((units - units[0]) ** 2).sum(axis=1).mean())
    return bool(turn <= VECTOR_ROUNDING + LEAST_TURN * min(sizes.std() / sizes.mean(), 1))


def _are_equidistant(vectors: Reals) -> bool:
    offsets = centred(vectors)
    squares = np.einsum("ij,ij->i", offsets, offsets)
    distances = squares[:, None] + squares - 2 * offsets @ offsets.T
    between = distances[np.triu_indices(len(vectors), 1)]
    return bool(np.ptp(between) <= VECTOR_ROUNDING * between.mean())
