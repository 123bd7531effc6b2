"""A lexicon as the test of shared sounds sees it: weighted sequences, stems and centred vectors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..._errors import InputError
from ..._resources import Resources
from ..._types import Floats
from ...lexicon import Design, centred_within, require_vectors, require_words
from ...phonology import encode
from ...stats import Forms, Overlap, related_sums, sequences_and_stems

#: A shared sequence weighs 1 / (its words + this).
RARITY_LIMIT = 5
SHORTEST_STEM = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Sounds:
    design: Design
    sequences: Forms
    stems: Forms
    #: Each sequence's symbols, its number of words, and its weight.
    spellings: NDArray[np.uint32]
    counts: Floats
    weights: NDArray[np.float32]
    alphabet: tuple[str, ...]
    #: Of unit length.
    vectors: NDArray[np.float32]
    #: Each word's relatives, which share a stem with it, and the weight that it shares with them.
    relatives: Floats
    related_weight: Floats
    #: The pairs of relatives that share each sequence, and the sum of their cosines.
    related_pairs: Floats
    related_cosines: Floats

    @classmethod
    def of(cls, design: Design, resources: Resources, finds_stems: bool = True) -> Sounds:
        words = design.words
        require_words(words, 4, "Testing shared sounds")
        short = [form for form in design.lexicon.forms if len(form) == SHORTEST_STEM]
        encoded = encode([*words.forms, *short])
        sequences, spellings, stems = sequences_and_stems(*encoded.source().split(len(words)))
        if not len(spellings):
            raise InputError("No two words share a sound, so there is nothing to test.")
        if not finds_stems:
            stems = stems.emptied()
        counts = np.bincount(sequences.symbols).astype(np.float64)
        weights = (1 / (counts + RARITY_LIMIT)).astype(np.float32)
        vectors = centred_within(require_vectors(words), design.strata)
        by_word, by_sequence = related_sums(sequences, weights, stems, vectors, resources)
        return cls(
            design=design,
            sequences=sequences,
            stems=stems,
            spellings=spellings,
            counts=counts,
            weights=weights,
            alphabet=encoded.alphabet,
            vectors=vectors,
            relatives=by_word[0],
            related_weight=by_word[1],
            related_pairs=by_sequence[0],
            related_cosines=by_sequence[1],
        )

    @property
    def stem_pairs(self) -> int:
        return int(self.relatives.sum()) // 2

    def pairs(self, with_stems: bool) -> Floats:
        """The pairs that count for each sequence."""
        return self.counts * (self.counts - 1) / 2 - (0 if with_stems else self.related_pairs)

    def overlap(self, with_stems: bool) -> Overlap:
        """Centred over the pairs that count, so that the others weigh neither for nor against."""
        shared = np.cumsum(np.r_[0, (self.weights * (self.counts - 1))[self.sequences.symbols]])
        totals, partners = np.diff(shared[self.sequences.offsets]), len(self.vectors) - 1.0
        if with_stems:
            means, stems = totals / partners, self.stems.emptied()
        else:
            unrelated = np.maximum(partners - self.relatives, 1)
            means, stems = (totals - self.related_weight) / unrelated, self.stems
        centres = (means - means.mean() / 2).astype(np.float32)
        return Overlap(self.sequences, self.weights, stems, centres)

    def inflation(self) -> float:
        """How much relatives add to the statistic's variance, which shuffles cannot show.

        If two stems happen to be alike in sound and in meaning, so are all their derived words. A
        sequence's vectors sum to a squared length of its count plus twice its relatives' cosines,
        where shuffles expect the count alone, and its variance goes by the square of that.
        """
        variances = self.weights.astype(np.float64) ** 2 * self.pairs(with_stems=False)
        factors = (1 + 2 * self.related_cosines / self.counts) ** 2
        return max(1.0, float(np.average(factors, weights=variances))) if variances.any() else 1.0
