"""For each family and concept, the share of its words with each sound, and what chance gives."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaincinv

from ..._arrays import crossed
from ..._errors import InputError
from ..._types import Floats, Indices
from ...stats import Trades
from ._sounds import Sounds
from ._words import Words

MOST_SHARES = 30_000_000


@dataclass(frozen=True)
class Chance:
    """The share of words with each sound, among the words of one list that are alike."""

    #: Each word's row in `shares`.
    classes: Indices
    shares: csr_array

    @classmethod
    def of(cls, words: Words, sounds: Sounds, held: tuple[str, ...]) -> Chance:
        controls = {"length": sounds.lengths, "pos": words.parts_of_speech}
        classes = crossed([words.list_rows, *(controls[name] for name in held)], len(words.forms))
        return cls(classes, _summing(classes, 1 / np.bincount(classes)[classes]) @ sounds.matrix)


@dataclass(frozen=True)
class Shares:
    """Each array has a row for each concept of each family, in the order of `trades`."""

    observed: Floats
    expected: Floats
    trades: Trades

    @classmethod
    def of(
        cls, words: Words, sounds: Sounds, chance: Chance, held: tuple[str, ...], chosen: Indices
    ) -> Shares:
        """Of the `chosen` words alone."""
        families, concepts = words.families[chosen], words.concept_rows[chosen]
        rows = crossed([families, concepts], len(chosen))
        if (count := (rows.max() + 1) * len(sounds.names)) > MOST_SHARES:
            raise InputError(
                f"The families, concepts and sounds make {count:,} combinations, and the limit is "
                f"{MOST_SHARES:,}. Use ASJP's classes of sounds, or fewer concepts."
            )
        weights = _weights(rows, words.languages[chosen])
        firsts = np.unique(rows, return_index=True)[1]
        # A share varies less the more lists it rests on, and with the length of their words. So
        # concepts trade only with those that are alike in both.
        alike = [
            families[firsts],
            (-np.log2(np.bincount(rows, weights**2))).round().astype(np.intp),
        ]
        if "length" in held:
            lengths = np.bincount(rows, weights * sounds.lengths[chosen])
            alike.append(lengths.round(9).round().astype(np.intp))
        if "pos" in held:
            alike.append(words.parts_of_speech[chosen[firsts]])
        strata = crossed(alike, len(firsts))
        order = np.argsort(strata, kind="stable")
        summing = _summing(rows, weights)[order]
        observed = (summing @ sounds.matrix[chosen]).toarray()
        of_classes = csr_array(
            (summing.data, chance.classes[chosen][summing.indices], summing.indptr),
            shape=(len(order), chance.shares.shape[0]),
        )
        expected = (of_classes @ chance.shares).toarray()
        firsts = firsts[order]
        trades = Trades(
            observed - expected,
            strata[order],
            families[firsts],
            concepts[firsts],
            len(words.concepts),
        )
        return cls(observed, expected, trades)

    def estimates(self) -> dict[str, Floats]:
        """By concept and sound: the ratio to chance, its 95% interval, and its families."""
        summed = self.trades.summed
        observed, expected = summed(self.observed), summed(self.expected)
        families = summed(np.ones((len(self.observed), 1))).astype(np.intp)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = observed / expected
            # A jackknife: each family is set against the ratio among the others.
            totals = self.trades.totals
            others = expected[totals] - self.expected
            without = np.where(others > 1e-9, (observed[totals] - self.observed) / others, 0)
            variance = summed((self.observed - without * self.expected) ** 2)
            variance *= (families - 1) / families
            # Fay and Feuer's (1997) gamma interval, which stays honest for a sound that few
            # families have. Its upper end allows for one family more.
            low = np.where(variance > 1e-12, _gamma_quantile(observed, variance, 0.025), observed)
            high = _gamma_quantile(observed + 1, variance + 1, 0.975)
            is_known = (families > 1) & (expected > 0)
            ends = [np.where(is_known, end / expected, np.nan) for end in (low, high)]
        counts = np.broadcast_to(families, ratio.shape)
        return {"ratio": ratio, "low": ends[0], "high": ends[1], "families": counts}


def _gamma_quantile(mean: Floats, variance: Floats, share: float) -> Floats:
    quantile: Floats = gammaincinv(mean**2 / variance, share) * variance / mean
    return quantile


def _weights(rows: Indices, languages: Indices) -> Floats:
    """Each row's words total 1, split evenly among their languages and then those's lists."""
    members = crossed([rows, languages], len(rows))
    in_language = 1 / np.bincount(members)[members]
    weights: Floats = in_language / np.bincount(rows, in_language)[rows]
    return weights


def _summing(groups: Indices, weights: Floats) -> csr_array:
    """The matrix that gives each group's weighted sum of its members' rows."""
    return csr_array((weights, (groups, np.arange(len(groups)))))
