"""Finds common affixes, and tests each one's tie to meaning."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._arrays import less_means
from ..._options import Side
from ..._resources import Resources
from ..._types import Floats, Indices
from ...lexicon import Lexicon, by_affix, examples, neighbours
from ...stats import Shuffling, pvalue, random_sums, subset_means
from ..information import LanguageModels

if TYPE_CHECKING:
    import torch

AffixRow = dict[str, Any]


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
    forms = [lexicon.forms[row] for row in counted]

    def affixes(spaced: bool) -> list[Affix]:
        by_words = {}
        for side in sides:
            for length in lengths:
                for label, places in by_affix(forms, length, side, spaced).items():
                    if len(places) >= min_words:
                        by_words[places.tobytes()] = Affix(label, side, length, counted[places])
        return list(by_words.values())

    # ts + a and t + s + a are told apart by their spaces.
    found = affixes(spaced=False)
    return found if len({affix.label for affix in found}) == len(found) else affixes(spaced=True)


@dataclass(frozen=True, eq=False)
class AffixTests:
    #: The rows of the lexicon that count.
    counted: Indices
    #: Every word's centred vector.
    vectors: Floats
    shuffling: Shuffling
    device: torch.device

    def table_rows(
        self, affixes: Sequence[Affix], models: LanguageModels, resources: Resources
    ) -> dict[str, AffixRow]:
        """For affixes of one side, by label. The `models` read words from that side."""
        rows: dict[str, AffixRow] = {}
        for length in {affix.length for affix in affixes}:
            alike = [affix for affix in affixes if affix.length == length]
            rows |= self._paper_rows(alike, models, resources.threads)

        contexts = models.contexts(self.counted)
        onsets = [(affix.rows[0], affix.length) for affix in affixes]
        swapped = models.bits_under_every_meaning(onsets, self.device)
        for done, (place, bits) in enumerate(swapped, 1):
            members = np.searchsorted(self.counted, affixes[place].rows)
            rows[affixes[place].label]["swap_pvalue"] = swap_test(
                -bits[self.counted], contexts, members, self.shuffling, Resources(resources.threads)
            )
            resources.tell(done / len(affixes))
        return rows

    def _paper_rows(
        self, affixes: Sequence[Affix], models: LanguageModels, threads: int | None
    ) -> dict[str, AffixRow]:
        """Pimentel et al.'s test, for affixes of one length."""
        lexicon, length = models.lexicon, affixes[0].length
        long_enough = self.counted[lexicon.lengths[self.counted] >= length]
        gains = models.onset_gains(long_enough, length)
        members = [np.searchsorted(long_enough, affix.rows) for affix in affixes]
        paper = subset_means(
            gains,
            members,
            permutations=self.shuffling.permutations,
            seed=self.shuffling.seed,
            threads=threads,
        )
        return {
            affix.label: {
                "affix": affix.label,
                "side": affix.side,
                "count": len(affix.rows),
                "score": paper.statistic[place],
                **_interval(gains[members[place]]),
                "examples": examples(lexicon, affix.rows, gains[members[place]]),
                "neighbours": self._neighbours(lexicon, affix, gains[members[place]]),
                "paper_pvalue": paper.pvalue[place],
            }
            for place, affix in enumerate(affixes)
        }

    def _neighbours(self, lexicon: Lexicon, affix: Affix, gains: Floats) -> str:
        """The words without the affix that lie nearest those of its words which gain most."""
        meaning = self.vectors[affix.rows[gains >= np.median(gains)]].sum(axis=0)
        return neighbours(lexicon, affix.rows, self.vectors @ meaning, self.counted)


def _interval(gains: Floats) -> dict[str, float]:
    """Student's 95% interval for the mean of an affix's words."""
    from scipy.special import stdtrit

    margin = stdtrit(len(gains) - 1, 0.975) * gains.std(ddof=1) / math.sqrt(len(gains))
    return {"low": float(gains.mean() - margin), "high": float(gains.mean() + margin)}


def swap_test(
    scores: Floats, contexts: Indices, members: Indices, shuffling: Shuffling, resources: Resources
) -> float:
    """Is the affix likelier under its members' meanings than under others' of their strata?

    `scores` is its log-probability under each meaning. Centring them in each context removes the
    affix's base rate, on which the models may err.
    """
    centred = less_means(scores, contexts)
    if shuffling.strata is not None:
        centred = less_means(centred, shuffling.strata.astype(np.intp))
    _, null = next(random_sums(centred[:, None], [members], shuffling, resources))
    # The affix's words train each other's models, which can double the variance.
    observed = centred[members].sum() / math.sqrt(2)
    scale = float(np.abs(scores).max()) * len(members)
    return pvalue(np.r_[observed, null], "greater", scale)
