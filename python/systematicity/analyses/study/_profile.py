"""The mean distance in meaning at each distance in form, to read beside the Mantel test."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..._resources import Resources
from ..._types import Floats, Indices
from ...stats import condensed
from ..distances import edit_distances
from ..mantel import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SAMPLED_WORDS = 3000
#: An interval needs more than a few words' pairs.
LEAST_PAIRS = 10


@dataclass(frozen=True, eq=False)
class Profile:
    """The pairs of `n` words, drawn at random from a larger lexicon."""

    n: int
    #: For each edit distance: its pairs, their mean meaning distance with a 95% interval, and the
    #: mean that shuffles within strata give.
    table: pd.DataFrame

    @classmethod
    def of(cls, comparison: Comparison, seed: int, threads: int | None) -> Profile:
        words, strata = comparison.design.words, comparison.design.strata
        rows = np.flatnonzero(np.random.default_rng(seed).permutation(len(words)) < SAMPLED_WORDS)
        edits = edit_distances([words.forms[row] for row in rows], threads=threads)
        meanings = condensed(comparison.sources(rows)[1], Resources(threads))
        labels = np.zeros(len(rows), int) if strata is None else strata[rows]
        classes = np.unique(labels, return_inverse=True)[1]
        seen = np.flatnonzero(np.bincount(edits))
        places = np.searchsorted(seen, np.arange(seen[-1] + 1))[edits]
        pairs, sums = _by_word(places, meanings, len(rows), len(seen))
        counts = pairs.sum(axis=0) / 2
        means = sums.sum(axis=0) / 2 / counts
        # A word's pairs are not independent, so the error is a jackknife over words.
        margins = 1.96 * np.sqrt(((sums - means * pairs) ** 2).sum(axis=0)) / counts
        margins[counts < LEAST_PAIRS] = np.nan
        table = {
            "edit_distance": seen,
            "pairs": counts.astype(int),
            "meaning_distance": means,
            "low": means - margins,
            "high": means + margins,
            "chance": np.bincount(places, _by_chance(meanings, classes)) / counts,
        }
        return cls(len(rows), pd.DataFrame(table))

    @property
    def drawn(self) -> pd.DataFrame:
        return self.table.dropna()

    def plot(self) -> Figure:
        from ... import plots

        edits, pairs, *estimates, chance = self.drawn.to_numpy().T
        return plots.mean_by_edit_distance(edits, pairs, np.transpose(estimates), chance)


def _by_word(places: Indices, meanings: Floats, words: int, width: int) -> tuple[Floats, Floats]:
    """By word and edit distance: the pairs, and their summed meaning distances."""
    pairs, sums = np.zeros((2, words * width))
    for members in np.triu_indices(words, 1):
        cells = members * width + places
        pairs += np.bincount(cells, minlength=len(pairs))
        sums += np.bincount(cells, meanings, len(pairs))
    return pairs.reshape(words, width), sums.reshape(words, width)


def _by_chance(meanings: Floats, classes: Indices) -> Floats:
    """For each pair, the mean distance among the pairs from the same two strata."""
    first, second = (classes[members] for members in np.triu_indices(len(classes), 1))
    blocks = np.minimum(first, second) * (classes.max() + 1) + np.maximum(first, second)
    chance: Floats = (np.bincount(blocks, meanings) / np.bincount(blocks).clip(min=1))[blocks]
    return chance
