"""Sources of distances, and how they are shuffled, in the form that the extension reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._types import Indices, Reals


@dataclass(frozen=True)
class Forms:
    """Word `i` is `symbols[offsets[i]:offsets[i + 1]]`."""

    symbols: NDArray[np.uint32]
    offsets: NDArray[np.uint32]
    normalized: bool = False


@dataclass(frozen=True)
class WeightedForms:
    """`costs` is a flat square, the gap last, in whole parts of `denominator` if there is one."""

    symbols: NDArray[np.uint32]
    offsets: NDArray[np.uint32]
    costs: NDArray[np.float32]
    denominator: float | None


@dataclass(frozen=True)
class Meanings:
    vectors: Reals
    clip: bool

    @property
    def width(self) -> int:
        return int(self.vectors.shape[1])


@dataclass(frozen=True)
class Matrix:
    """Square or condensed."""

    values: Reals
    items: int


Source = Forms | WeightedForms | Meanings | Matrix
#: Each item's stratum, or None where any item may take any place.
Strata = NDArray[np.uint32] | None


@dataclass(frozen=True)
class Subsets:
    """The subsets' `members` lie end to end."""

    members: NDArray[np.uint32]
    sizes: Sequence[int]

    @classmethod
    def of(cls, subsets: Sequence[Indices]) -> "Subsets":
        return cls(np.concatenate(subsets).astype(np.uint32), list(map(len, subsets)))


@dataclass(frozen=True)
class Shuffling:
    permutations: int
    seed: int
    strata: Strata = None
