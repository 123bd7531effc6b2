"""Counts a word's syllables from that word alone, for word lists that do not give them."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise

import numpy as np

from .._errors import InputError
from .._types import Form, Indices
from ._codes import ARPABET_VOWELS, ASJP_VOWELS
from ._ipa import DOT, TONE_DIGITS, VOWELS, base_letters
from ._letters import decomposed

#: Each of these is a syllable, even beside another: Cyrillic's and Hangul's.
_LONE_VOWELS = "аеиоуыэюяієәөүұ" + "".join(map(chr, range(0x1161, 0x1176)))
_ALL_VOWELS = VOWELS + _LONE_VOWELS + "ıαεηιουω"
_SONORANTS = "mnŋɲɳlɫɭrɹɻ"
#: SAMPA's, DISC's and Lexique's.
_SYMBOL_VOWELS = "aeiouyAEIOUYVQ@{}&12356789#$§°"


def count_syllables(forms: Sequence[Form], notation: str | None) -> Indices:
    """Forms that came from no word list have no `notation`."""
    counts = np.array([_count(form, notation) for form in forms], np.intp)
    if np.count_nonzero(counts) < len(counts) / 2:
        raise InputError("Syllables cannot be counted in this script. Add a 'syllables' column.")
    return counts


def _count(form: Form, notation: str | None) -> int:
    if notation in ("asjp", "symbols"):
        vowels = ASJP_VOWELS if notation == "asjp" else _SYMBOL_VOWELS
        return _runs([segment[0] in vowels or segment[0] in _ALL_VOWELS for segment in form])
    if notation == "letters" or (notation is None and isinstance(form, str)):
        return sum(
            bool(_vowels(letter)) and (not _vowels(before) or _vowels(letter) in _LONE_VOWELS)
            for before, letter in pairwise(["", *form])
        )
    if notation == "arpabet" or (notation is None and "".join(form).isupper()):
        return sum(phone.rstrip("012") in ARPABET_VOWELS for phone in form)
    return syllables_in_ipa(form)


def syllables_in_ipa(parts: Sequence[str]) -> int:
    """`parts` are phones and tones, with any breaks that the transcription marks."""
    if not any(map(_ends_syllable, parts)):
        vowels = ["", *map(_vowels, parts)]
        pairs = pairwise(vowels)
        return sum(bool(second) and not _is_diphthong(first, second) for first, second in pairs)
    stretches = (list(stretch) for ends, stretch in groupby(parts, _ends_syllable) if not ends)
    # A stretch with no vowel is a syllable if it has a sonorant, as in ˈbʌt.n.
    return sum(
        _runs([bool(_vowels(part)) for part in stretch])
        or any(part[0] in _SONORANTS for part in stretch)
        for stretch in stretches
    )


def _runs(are_vowels: Sequence[bool]) -> int:
    return sum(is_vowel for is_vowel, _ in groupby(are_vowels))


def _ends_syllable(part: str) -> bool:
    return part == DOT or part.startswith(tuple(TONE_DIGITS))


@cache
def _vowels(segment: str) -> str:
    """The segment's vowel letters. A syllabic consonant is its own."""
    letters = decomposed(segment.lower())
    if "\u0329" in letters or "\u030d" in letters:
        return letters[0]
    if segment in ("й", "ў") or (base_letters(letters) == 1 and {"\u032f", "\u0311"} & {*letters}):
        return ""
    return "".join(letter for letter in letters if letter in _ALL_VOWELS)


def _is_diphthong(first: str, second: str) -> bool:
    """A doubled vowel, or one that closes or centres. A segment of two vowels is whole already."""
    if len(first) != 1 or len(second) != 1 or second in _LONE_VOWELS:
        return False
    closes = second in "iuy" or (second in "ɪʊʏ" and first not in "iu")
    centres = second == "ə" and first in "ɪʊɛe"
    return first == second or (first not in "ɚɝ" and (closes or centres))
