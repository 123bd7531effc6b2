"""Chooses the one word that stands for a group of words which are not independent.

A list's order must not decide. In an alphabetical list, every large group would get a word in a-,
and large groups are alike in meaning.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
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


def vector_representatives(
    vectors: Indices, keys: Sequence[object], words: Sequence[str]
) -> Indices:
    """For each row, the row that stands for its vector. Rows with one vector have one number.

    A lot chooses among keys. Of a key's synonyms the first is usually the main one, and stands,
    unless the list merely has them in alphabetical order.
    """
    by_key = representatives(vectors, lambda row: lot(keys[row]))
    synonyms = defaultdict(list)
    for row in np.flatnonzero(by_key != np.arange(len(words))).tolist():
        if keys[row] == keys[by_key[row]]:
            synonyms[by_key[row]].append(row)
    neighbours = (pair for first, rest in synonyms.items() for pair in pairwise([first, *rest]))
    if not _are_sorted([(words[a].casefold(), words[b].casefold()) for a, b in neighbours]):
        return by_key
    return representatives(vectors, lambda row: (lot(keys[row]), lot((keys[row], words[row]))))


def _are_sorted(pairs: Sequence[tuple[str, str]]) -> bool:
    """A sign test at three standard errors, since alphabets differ on a few letters' places."""
    signs = [1 if first < second else -1 for first, second in pairs if first != second]
    return sum(signs) ** 2 > 9 * len(signs)


def lot(name: object) -> bytes:
    """A fixed draw that has nothing to do with how `name` sounds, or where it is listed."""
    return hashlib.sha256(str(name).encode(errors="surrogatepass")).digest()
