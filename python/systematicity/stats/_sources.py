"""Sources of distances, and how they are shuffled, in the form that the extension reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from .._types import Floats, Indices, Reals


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

    def split(self, count: int) -> "tuple[Forms, Forms]":
        """The first `count` forms, and the rest."""
        end = self.offsets[count]
        first = Forms(self.symbols[:end], self.offsets[: count + 1])
        return first, Forms(self.symbols[end:], self.offsets[count:] - end)

    def emptied(self) -> "Forms":
        return Forms(self.symbols[:0], np.zeros_like(self.offsets))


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
    #: What is taken from every vector once it has unit length, to centre it.
    mean: Floats | None = None

    def __post_init__(self) -> None:
        # Vectors that came over a network may lie at any byte, where Rust cannot borrow them.
        object.__setattr__(self, "vectors", np.require(self.vectors, requirements=["C", "A"]))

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
    #: Whether each distance is squared as it is read.
    squared: bool = False
    #: Whether a square's two triangles are equal to the bit, so that either may be read.
    is_symmetric: bool = False


@dataclass(frozen=True)
class SameGroup:
    """A pair within a group has that group's weight, and any other has 0."""

    name: ClassVar[str] = "groups"

    labels: NDArray[np.uint32]
    weights: Floats

    @property
    def items(self) -> int:
        return len(self.labels)


@dataclass(frozen=True)
class Overlap:
    """The weights of a pair's shared sequences, less both centres, or 0 if it shares a stem."""

    name: ClassVar[str] = "counts of shared sounds"

    sequences: Forms
    weights: NDArray[np.float32]
    stems: Forms
    centres: NDArray[np.float32]

    @property
    def items(self) -> int:
        return len(self.centres)


@dataclass(frozen=True)
class Attributes:
    """The sum of each column's distances. Numbers run from 0 to 1, and angles from 0 to 2."""

    name: ClassVar[str] = "meaning distances"

    #: [column, item]
    values: Floats
    kinds: Sequence[str]
    #: Flat. A column of the kind "item" gives rows of it.
    square: Floats

    @property
    def items(self) -> int:
        return int(self.values.shape[1])


#: Each has a number of `items`, and a `name` for messages.
Source = Forms | WeightedForms | Meanings | Matrix | SameGroup | Overlap | Attributes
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
    #: If there are more pairs than this, a random sample of them is scored.
    max_pairs: int | None = None

    @property
    def strata_count(self) -> int:
        return 1 if self.strata is None else int(self.strata.max()) + 1
