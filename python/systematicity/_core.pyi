from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ._resources import Resources
from ._sources import Source
from ._types import Floats

__all__ = [
    "ConstantError",
    "__version__",
    "bootstrap_ratios",
    "cores",
    "fill_condensed",
    "instruction_sets",
    "mantel_scores",
    "signed_sums",
]
__version__: str

class ConstantError(ValueError): ...

def cores() -> int: ...
def instruction_sets() -> list[str]: ...
def fill_condensed(
    source: Source, out: NDArray[np.uint8 | np.uint16 | np.float64], resources: Resources
) -> None: ...
def mantel_scores(
    sources: Sequence[Source],
    ranks: bool,
    permutations: int,
    strata: NDArray[np.uint32] | None,
    seed: int,
    resources: Resources,
) -> tuple[Floats, bool]: ...
def signed_sums(values: Floats, count: int, seed: int | None, resources: Resources) -> Floats: ...
def bootstrap_ratios(
    totals: Floats, sizes: Floats, resamples: int, seed: int, resources: Resources
) -> Floats: ...
