"""Divides words into folds that keep linked words together."""

import numpy as np

from .._types import Indices, Mask
from ._job import Split

FOLDS = 10


def deal(groups: Indices, parts: int, random: np.random.Generator) -> Indices:
    """Each word's part. The largest groups go first, each to the part that is then the smallest."""
    sizes = np.bincount(groups)
    loads, part_of = [0] * parts, np.empty(len(sizes), np.intp)
    for group in np.lexsort((random.random(len(sizes)), -sizes)):
        part_of[group] = part = loads.index(min(loads))
        loads[part] += sizes[group]
    return part_of[groups]


def rotating_splits(folds: Indices) -> list[Split]:
    """Each fold is tested once, with the next for validation. Words of no fold only train."""

    def split(test: Mask, valid: Mask) -> Split:
        return Split(*map(np.flatnonzero, (~test & ~valid, valid, test)))

    return [split(folds == fold, folds == (fold + 1) % FOLDS) for fold in range(FOLDS)]
