"""Scores shuffles of plain values, a batch at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._resources import Resources
from .._threads import in_threads
from .._types import Floats
from ._sources import Shuffling

#: The values in a batch.
BATCH_VALUES = 2**20


def score_shuffles(
    values: Floats,
    score: Callable[[NDArray[np.float32]], Floats],
    shuffling: Shuffling,
    resources: Resources,
) -> tuple[Floats, bool]:
    """Every arrangement's scores, the observed one first, and whether those are all there are.

    `values` is [item, column]. `score` gets [arrangement, column, item], and gives a row for each.
    """
    columns, serial = np.ascontiguousarray(values.T, np.float32), Resources(1)
    _, count, exact = _core.shuffled(columns, shuffling, 0, 0, serial)
    step = min(max(1, BATCH_VALUES // columns.size), 2048)

    def of_batch(start: int, _: object) -> Floats:
        shuffled = _core.shuffled(columns, shuffling, start, start + step, serial)[0]
        return score(shuffled.reshape(-1, *columns.shape))

    return np.concatenate(in_threads(of_batch, range(0, count, step), resources)), exact
