from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ._resources import Resources
from ._types import Floats, Reals
from .stats._engine import Scores
from .stats._sources import Forms, Shuffling, Source, Strata, Subsets, WeightedForms

__all__ = [
    "ConstantError",
    "__version__",
    "bootstrap_ratios",
    "cores",
    "edit_counts",
    "fill_condensed",
    "group_excesses",
    "inspect_square",
    "instruction_sets",
    "item_sums",
    "permute",
    "related_sums",
    "reserve",
    "sequences_and_stems",
    "shuffled",
    "signed_sums",
    "subset_sums",
    "traded_tails",
]
__version__: str

class ConstantError(ValueError): ...

def cores() -> int: ...
def instruction_sets() -> list[str]: ...
def fill_condensed(
    source: Source, out: NDArray[np.uint8 | np.uint16 | np.float64], resources: Resources
) -> None: ...
def inspect_square(values: Reals, items: int, resources: Resources) -> tuple[float, float, int]: ...
def reserve(bytes: int, resources: Resources) -> None: ...
def permute(
    sources: Sequence[Source],
    ranks: bool,
    shufflings: Sequence[Shuffling],
    item_sums: bool,
    among_fixed: bool,
    coarse: bool,
    resources: Resources,
) -> list[Scores]: ...
def item_sums(
    sources: Sequence[Source], ranks: bool, strata: Strata, resources: Resources
) -> tuple[Floats, tuple[float, float], Floats]: ...
def group_excesses(
    sources: Sequence[Source], ranks: bool, strata: Strata, groups: Subsets, resources: Resources
) -> Floats: ...
def subset_sums(
    rows: Floats, subsets: Subsets, shuffling: Shuffling, resources: Resources
) -> Floats: ...
def shuffled(
    columns: NDArray[np.float32], shuffling: Shuffling, start: int, end: int, resources: Resources
) -> tuple[NDArray[np.float32], int, bool]: ...
def traded_tails(
    values: NDArray[np.int16],
    terms: NDArray[np.uint32],
    sizes: Sequence[int],
    shuffling: Shuffling,
    resources: Resources,
) -> NDArray[np.uint32]: ...
def signed_sums(values: Floats, count: int, seed: int | None, resources: Resources) -> Floats: ...
def bootstrap_ratios(
    totals: Floats, sizes: Floats, resamples: int, seed: int, resources: Resources
) -> Floats: ...
def edit_counts(source: WeightedForms, weights: Floats, resources: Resources) -> Floats: ...
def sequences_and_stems(
    forms: Forms, listed: Forms
) -> list[tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.uint32]]]: ...
def related_sums(
    sequences: Forms,
    weights: NDArray[np.float32],
    stems: Forms,
    vectors: NDArray[np.float32],
    resources: Resources,
) -> tuple[Floats, Floats]: ...
