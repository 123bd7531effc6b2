"""Turns what users pass into arrays that the extension can borrow."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError
from ._types import Column, Floats, Indices, Mask, Reals


def as_reals(values: ArrayLike, name: str) -> Reals:
    """A contiguous float32 or float64 array, which is `values` itself where that will do."""
    try:
        # The first test spares plain arrays the import of numpy.ma.
        if hasattr(values, "filled") and np.ma.is_masked(values):
            values = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("they are complex")
        single = array.dtype.kind == "f" and array.dtype.itemsize <= 4
        return np.require(array, np.float32 if single else np.float64, ["C", "A"])
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangular array of real numbers: {error}") from None


def as_mask(keep: ArrayLike, count: int) -> Mask:
    given = np.asarray(keep)
    if given.shape == (count,) and np.isin(given, (0, 1)).all():
        return given.astype(bool)
    are_places = given.dtype.kind in "iu" and np.all((-count <= given) & (given < count))
    if given.ndim != 1 or (given.size and not are_places):
        raise InputError(
            f"keep must be true or false for each of the {count:,} words, or list their places "
            f"from 0 to {count - 1:,}."
        )
    mask = np.zeros(count, bool)
    mask[given.astype(np.intp)] = True
    return mask


def as_column(values: Iterable[Any]) -> Column:
    """Numbers as numbers, and anything else as the objects that they are."""
    if isinstance(values, np.ndarray) and values.ndim == 1:
        is_text = values.dtype == object and set(map(type, values)) == {str}
        if is_text or values.dtype.kind in "biuf":
            return values.copy()
    items = (
        values.to_numpy(object, na_value=np.nan).tolist()
        if hasattr(values, "to_numpy")
        else list(values)
    )
    # None and pandas's NA, which cannot be compared, both become NaN.
    items = [np.nan if item is None or type(item).__name__ == "NAType" else item for item in items]
    numeric = all(isinstance(item, int | float | np.number | np.bool_) for item in items)
    return np.array(items) if numeric else np.fromiter(items, object, len(items))


def number_labels(labels: Iterable[Hashable]) -> Indices:
    """Numbers equal labels alike, from 0, in order of first appearance. NaN equals NaN."""
    if isinstance(labels, np.ndarray) and labels.dtype.kind in "iub":
        _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
        return firsts.argsort().argsort()[places]
    numbers: dict[Hashable, int] = {}
    labels = (
        None if isinstance(label, float | np.floating) and label != label else label
        for label in labels
    )
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.intp)


def crossed(labelings: Iterable[Indices], count: int) -> Indices:
    """Numbers the combinations that `count` items have of several labels, each from 0."""
    classes = np.zeros(count, np.intp)
    for labels in labelings:
        classes = number_labels(classes * (labels.max(initial=0) + 1) + labels)
    return classes


def stratum_means(values: Floats, strata: Indices) -> Floats:
    """The mean value, or row, of each stratum. The strata are numbered without gaps."""
    order, sizes = np.argsort(strata, kind="stable"), np.bincount(strata)
    sums = np.add.reduceat(values[order], np.cumsum(sizes) - sizes)
    means: Floats = (sums.T / sizes).T
    return means


def less_means(values: Floats, strata: Indices) -> Floats:
    """Each value, or row, less the mean of its stratum."""
    return values - stratum_means(values, strata)[strata]


def linked_groups(labelings: Sequence[Indices]) -> Indices:
    """Numbers the groups of words that are joined, at any remove, by an equal label."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(labelings[0])
    uniques = (np.unique(labels, return_index=True, return_inverse=True) for labels in labelings)
    firsts = np.concatenate([first[inverse] for _, first, inverse in uniques])
    words = np.tile(np.arange(count), len(labelings))
    links = coo_array((np.ones(len(words)), (words, firsts)), shape=(count, count))
    return connected_components(links, directed=False)[1].astype(np.intp)


def as_finite_list(values: ArrayLike, name: str) -> Floats:
    array = as_reals(values, name).astype(np.float64, copy=False)
    if array.ndim != 1 or not len(array):
        raise InputError(f"{name} must be a list of numbers, but its shape is {array.shape}.")
    if not (finite := np.isfinite(array)).all():
        raise InputError(
            f"{name}[{finite.argmin()}] is {array[finite.argmin()]}. Remove or replace it."
        )
    return array
