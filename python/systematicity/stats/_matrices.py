"""Checks users' distance matrices."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import as_reals
from .._errors import InputError
from .._sources import Matrix


def aligned_matrices(inputs: Mapping[str, ArrayLike]) -> dict[str, Matrix]:
    matrices = {name: _matrix(name, values) for name, values in inputs.items()}
    if len({matrix.items for matrix in matrices.values()}) > 1:
        sizes = " and ".join(f"{name} has {matrix.items:,}" for name, matrix in matrices.items())
        raise InputError(f"The matrices must cover the same items, but {sizes}.")
    return matrices


def _matrix(name: str, values: ArrayLike) -> Matrix:
    array = as_reals(values, name)
    items = len(array) if array.ndim == 2 else (1 + math.isqrt(1 + 8 * array.size)) // 2
    if array.shape not in ((items, items), (items * (items - 1) // 2,)) or items < 3:
        raise InputError(
            f"{name} has shape {array.shape}. It must be a square or condensed distance matrix "
            "of at least 3 items."
        )
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds a value that is not finite.")
    if array.ndim == 2 and not np.allclose(array, array.T):
        raise InputError(f"{name} is not symmetric.")
    return Matrix(array, items)
