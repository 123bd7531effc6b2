"""Chooses the one word that stands for a group of words which are not independent.

A list's order must not decide. In an alphabetical list, every large group would get a word in a-,
and large groups are alike in meaning.
"""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np

from .._types import Indices


def representatives(groups: Indices, rank: Callable[[int], Any]) -> Indices:
    """For each row, the row of least `rank` in its group, and of those the first."""
    chosen = np.arange(len(groups))
    shared = np.flatnonzero(np.bincount(groups)[groups] > 1).tolist()
    best: dict[int, int] = {}
    for row in sorted(shared, key=rank):
        chosen[row] = best.setdefault(groups[row], row)
    return chosen


def lot(name: object) -> bytes:
    """A fixed draw that has nothing to do with how `name` sounds, or where it is listed."""
    return hashlib.sha256(str(name).encode(errors="surrogatepass")).digest()
