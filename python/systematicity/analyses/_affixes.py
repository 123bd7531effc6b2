"""Finds common affixes, and tests each one's tie to meaning."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arrays import number_labels
from .._options import Side
from .._resources import Resources
from .._sources import Shuffling
from .._types import Floats, Indices, Reals
from ..lexicon._lexicon import Lexicon
from ..stats import subset_means
from ..stats._permutation import pvalue
from ..stats._subsets import random_sums
from . import _groups
from ._fit import Fit

if TYPE_CHECKING:
    import torch


Row = dict[str, Any]


@dataclass(frozen=True)
class Affix:
    label: str
    side: Side
    length: int
    rows: Indices


def common_affixes(
    lexicon: Lexicon,
    counted: Indices,
    lengths: Sequence[int],
    sides: Sequence[Side],
    min_words: int,
) -> list[Affix]:
    """Of affixes with the same words, the longest."""
    forms, by_words = [lexicon.forms[row] for row in counted], {}
    for side in sides:
        for length in lengths:
            for label, places in _groups.by_affix(forms, length, side).items():
                if len(places) >= min_words:
                    by_words[places.tobytes()] = Affix(label, side, length, counted[places])
    return list(by_words.values())


def affix_rows(
    affixes: Sequence[Affix],
    fit: Fit,
    counted: Indices,
    units: Reals,
    shuffling: Shuffling,
    device: torch.device,
    granted: Resources,
) -> dict[str, Row]:
    """The table's rows for affixes of one side. `fit` reads words from that side."""
    from ..neural._model import onset_bits

    experiment = fit.experiment
    rows: dict[str, Row] = {}
    for length in {affix.length for affix in affixes}:
        alike = [affix for affix in affixes if affix.length == length]
        rows |= _paper_rows(alike, fit, counted, units, shuffling, granted.threads)

    corpus, folds = experiment.corpus, experiment.folds
    classes = np.zeros_like(folds) if experiment.classes is None else experiment.classes
    cells = number_labels(zip(folds[counted].tolist(), classes[counted].tolist(), strict=True))
    by_onset = {
        tuple(corpus.stream[corpus.starts[affix.rows[0]] + 1 :][: affix.length].tolist()): affix
        for affix in affixes
    }
    for done, (onset, bits) in enumerate(onset_bits(fit.conditional, by_onset, device), 1):
        affix = by_onset[onset]
        own = np.searchsorted(counted, affix.rows)
        rows[affix.label]["swap_pvalue"] = _swap_test(
            -bits[counted], cells, own, shuffling, Resources(granted.threads)
        )
        granted.tell(done / len(affixes))
    return rows


def _paper_rows(
    affixes: Sequence[Affix],
    fit: Fit,
    counted: Indices,
    units: Reals,
    shuffling: Shuffling,
    threads: int | None,
) -> dict[str, Row]:
    """Pimentel et al.'s test, for affixes of one length."""
    corpus, lexicon, length = fit.experiment.corpus, fit.experiment.lexicon, affixes[0].length
    long_enough = counted[corpus.steps[counted] > length]
    steps = corpus.starts[long_enough, None] + np.arange(length)
    gains = np.subtract(*fit.step_bits())[steps].mean(axis=1)
    places = [np.searchsorted(long_enough, affix.rows) for affix in affixes]
    paper = subset_means(
        gains, places, permutations=shuffling.permutations, seed=shuffling.seed, threads=threads
    )
    return {
        affix.label: {
            "affix": affix.label,
            "side": affix.side,
            "count": len(affix.rows),
            "score": paper.statistic[index],
            "examples": _groups.examples(lexicon, affix.rows, gains[own]),
            "neighbours": _neighbours(lexicon, units, counted, affix.rows, gains[own]),
            "paper_pvalue": paper.pvalue[index],
        }
        for index, (affix, own) in enumerate(zip(affixes, places, strict=True))
    }


def _swap_test(
    scores: Floats, cells: Indices, own: Indices, shuffling: Shuffling, granted: Resources
) -> float:
    """Is the affix likelier under its own words' meanings than under others' of their strata?

    `scores` is its log-probability under each meaning. Centring them in each fold and class
    removes the affix's base rate, on which the models may err.
    """
    centred = _less_means(scores, cells)
    if shuffling.strata is not None:
        centred = _less_means(centred, shuffling.strata.astype(np.intp))
    ((_, null),) = random_sums(centred[:, None], [own], shuffling, granted)
    # The affix's words train each other's models, which can double the variance.
    observed = centred[own].sum() / math.sqrt(2)
    return pvalue(np.r_[observed, null], "greater", scale=float(np.abs(scores).max()) * len(own))


def _less_means(values: Floats, groups: Indices) -> Floats:
    centred: Floats = values - (np.bincount(groups, values) / np.bincount(groups))[groups]
    return centred


def _neighbours(
    lexicon: Lexicon, units: Reals, counted: Indices, members: Indices, gains: Floats
) -> str:
    """The words without the affix that lie nearest the meaning of its better half."""
    shared = units[members[gains >= np.median(gains)]].sum(axis=0)
    others = np.setdiff1d(counted, members, assume_unique=True)
    return _groups.examples(lexicon, others, np.asarray(units @ shared, np.float64)[others])
