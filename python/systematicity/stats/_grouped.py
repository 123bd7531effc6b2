"""What the tests of groups share: their inputs, and the engine's call."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from .._resources import Resources
from .._result import Summary
from ._matrices import aligned
from ._permutation import PermutationResult
from ._sources import Matrix, Strata


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class GroupsResult(PermutationResult):
    """What a test of groups gives.

    Attributes:
        groups: The number of groups.
        strata: The number of strata.
    """

    groups: int
    strata: int

    def summary(self) -> Summary:
        within = f", shuffled within {self.strata:,} strata" if self.strata > 1 else ""
        return [*super().summary(), ("n", f"{self.n:,} in {self.groups:,} groups{within}")]


def grouped_matrix(
    x: ArrayLike,
    groups: Iterable[Any],
    strata: Iterable[Any] | None,
    common: bool,
    resources: Resources,
) -> tuple[Matrix, NDArray[np.uint32], Strata]:
    classes = {"groups": groups} | ({} if strata is None else {"strata": strata})
    matrices, numbered = aligned({"x": x}, classes, common, resources)
    labels, within = numbered["groups"], numbered.get("strata")
    if not 1 < labels.max() + 1 < len(labels):
        raise InputError("groups must have two or more groups, and one with two or more items.")
    if within is not None and len(set(zip(within, labels, strict=True))) == within.max() + 1:
        raise InputError(
            "Each stratum lies in one group, so no shuffle within strata changes the groups. Test "
            "one item for each stratum instead."
        )
    return matrices["x"], labels, within
