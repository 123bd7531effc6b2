"""Counts syllables, for word lists that do not give them."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from .._errors import InputError
from .._types import Form, Indices
from ._forms import decomposed
from ._ipa import VOWELS

CYRILLIC_VOWELS = "аеиоуыэюяієәөүұ"
_ALL_VOWELS = VOWELS + CYRILLIC_VOWELS + "ıαεηιουω"


def _vowels_in(segment: str) -> int:
    letters = decomposed(segment.lower())
    if "\u0329" in letters or "\u030d" in letters:
        return 1
    # ARPAbet's Y is a consonant, and so is any vowel marked as not syllabic.
    if segment in ("й", "ў", "Y") or (len(letters) == 2 and letters[1] in "\u032f\u0311"):
        return 0
    return sum(letter in _ALL_VOWELS for letter in letters)


def count_syllables(forms: Sequence[Form]) -> Indices:
    vowels = {segment: _vowels_in(segment) for segment in set(chain.from_iterable(forms))}
    # Where diphthongs are single segments, and in Cyrillic, two vowels in a row are two syllables.
    hiatus = any(count > 1 for count in vowels.values())

    def count(form: Form) -> int:
        return sum(
            bool(vowels[segment])
            and (hiatus or not vowels.get(before) or decomposed(segment)[0] in CYRILLIC_VOWELS)
            for before, segment in pairwise(["", *form])
        )

    counts = np.array(list(map(count, forms)), np.intp)
    if np.count_nonzero(counts) < len(counts) / 2:
        raise InputError("Syllables cannot be counted in this script. Add a 'syllables' column.")
    return counts
