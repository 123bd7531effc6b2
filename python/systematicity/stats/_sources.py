"""Sources of distances, and how they are shuffled, in the form that the extension reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from .._types import Indices, Reals


@dataclass(frozen=True)
class _Words:
    """Word `i` is `symbols[offsets[i]:offsets[i + 1]]`."""

    name: ClassVar[str] = "form distances"

    symbols: NDArray[np.uint32]
    offsets: NDArray[np.uint32]

    @property
    def items(self) -> int:
        return len(self.offsets) - 1


@dataclass(frozen=True)
class Forms(_Words):
    normalized: bool = False


@dataclass(frozen=True)
class WeightedForms(_Words):
    """`costs` is a flat square, the gap last, in whole parts of `denominator` if there is one."""

    costs: NDArray[np.float32]
    denominator: float | None


@dataclass(frozen=True)
class Meanings:
    name: ClassVar[str] = "meaning distances"

    vectors: Reals
    clip: bool

    @property
    def items(self) -> int:
        return len(self.vectors)

    @property
    def width(self) -> int:
        return int(self.vectors.shape[1])


@dataclass(frozen=True)
class Matrix:
    """Square or condensed, and finite. `aligned` checks that of a user's matrices."""

    values: Reals
    items: int
    name: str = "distances"


#: Each has a number of `items`, and a `name` for messages.
Source = Forms | WeightedForms | Meanings | Matrix
#: Each item's stratum, numbered from 0 without gaps, or None where any item may take any place.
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

    @property
    def strata_count(self) -> int:
        return 1 if self.strata is None else int(self.strata.max()) + 1
