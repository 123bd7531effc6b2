"""The short sequences that forms hold, and sums over the pairs of forms that share a stem."""

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._resources import Resources
from .._types import Floats
from ._sources import Forms

#: In a spelling, 0 is padding and 1 a word's edge. Symbols follow.
FIRST_SYMBOL = 2


def sequences_and_stems(forms: Forms, listed: Forms) -> tuple[Forms, NDArray[np.uint32], Forms]:
    """Each form's sequences, their spellings, and each form's stems, which are its runs of four
    symbols and those of three that are `listed`. Whatever only one form has is left out."""
    sequences, stems = _core.sequences_and_stems(forms, listed)
    return Forms(*sequences[:2]), sequences[2].reshape(-1, 4), Forms(*stems[:2])


def related_sums(
    sequences: Forms,
    weights: NDArray[np.float32],
    stems: Forms,
    vectors: NDArray[np.float32],
    resources: Resources,
) -> tuple[Floats, Floats]:
    """Two rows for the words: their partners, and the weight that they share with them. And two for
    the sequences: the pairs that share one, and the sum of their vectors' products."""
    by_word, by_sequence = _core.related_sums(sequences, weights, stems, vectors, resources)
    return by_word.reshape(-1, 2).T, by_sequence.reshape(-1, 2).T
