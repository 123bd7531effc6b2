"""Splits the effect of shared sounds among the sequences."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from ..._types import Floats
from ...lexicon import EXAMPLES, glossed
from ...stats import FIRST_SYMBOL
from ._sounds import Sounds

#: Values that are held at once.
MOST_VALUES = 2**20


def sequence_table(sounds: Sounds, with_stems: bool, norm: float) -> pd.DataFrame:
    """`norm` turns a sum of weights times cosines into a correlation."""
    sequences, counts, pairs = sounds.sequences, sounds.counts, sounds.pairs(with_stems)
    ones = np.ones(len(sequences.symbols), np.float32)
    holders = csc_array((ones, sequences.symbols, sequences.offsets)).tocsr()
    typicality = _products_with_own_sum(holders, sounds)
    cosines = (np.add.reduceat(typicality, holders.indptr[:-1]) - counts) / 2
    if not with_stems:
        cosines -= sounds.related_cosines
    excess = cosines / np.maximum(pairs, 1) - _chance_cosines(holders, sounds)

    owners = np.repeat(np.arange(len(counts)), np.diff(holders.indptr))
    names = np.array(glossed(sounds.design.words, range(len(sounds.vectors))), object)
    typical = names[holders.indices[np.lexsort((-typicality.round(5), owners))]].tolist()
    bounds = pairwise(holders.indptr.tolist())
    table = pd.DataFrame(
        {
            "sequence": _labels(sounds),
            "count": counts.astype(int),
            "pairs": pairs.astype(int),
            "excess": excess,
            "contribution": sounds.weights * pairs * excess / norm,
            "examples": [", ".join(typical[at : min(end, at + EXAMPLES)]) for at, end in bounds],
        }
    )
    return table[pairs > 0].sort_values("contribution", ascending=False, ignore_index=True)


def _products_with_own_sum(holders: csr_array, sounds: Sounds) -> Floats:
    """For each word of each sequence, its vector times the sum of that sequence's vectors."""
    products = np.empty(holders.nnz)
    for start, end in pairwise(holders.indptr.tolist()):
        own = sounds.vectors[holders.indices[start:end]]
        products[start:end] = own @ own.sum(axis=0)
    return products


def _chance_cosines(holders: csr_array, sounds: Sounds) -> Floats:
    """Each sequence's mean cosine over all shuffles within strata."""
    strata, words = sounds.design.strata, len(sounds.vectors)
    labels = np.zeros(words, int) if strata is None else strata
    members = csr_array((np.ones(words), (labels, np.arange(words))))
    sizes = np.bincount(labels)
    means = members @ sounds.vectors / sizes[:, None]
    # Two words of one stratum are drawn without replacement.
    squares = np.einsum("ij,ij->i", means, means)
    shortfalls = (1 - squares) / np.maximum(sizes - 1, 1)
    held = holders @ members.T
    step = max(1, MOST_VALUES // means.shape[1])
    sums = (held[start : start + step] @ means for start in range(0, held.shape[0], step))
    lengths = np.concatenate([np.einsum("ij,ij->i", part, part) for part in sums])
    totals = lengths - held @ squares - (held * held - held) @ shortfalls
    chance: Floats = totals / (sounds.counts * (sounds.counts - 1))
    return chance


def _labels(sounds: Sounds) -> list[str]:
    """As `cohesion` takes them: gl- starts a word, -mp ends one, and str stands anywhere."""
    names = ["", "", *sounds.alphabet]

    def labels(glue: str) -> list[str]:
        found = []
        for symbols in sounds.spellings.tolist():
            text = glue.join(names[symbol] for symbol in symbols if symbol >= FIRST_SYMBOL)
            starts, ends = symbols[0] < FIRST_SYMBOL, FIRST_SYMBOL - 1 in symbols[1:]
            found.append(f"{text}-" if starts else f"-{text}" if ends else text)
        return found

    # ts + a and t + s + a are told apart by their spaces.
    return joined if len(set(joined := labels(""))) == len(joined) else labels(" ")
