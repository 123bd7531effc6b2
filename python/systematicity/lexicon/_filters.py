"""Which words each filter keeps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from .._errors import InputError
from .._options import listed
from .._types import Form, Mask
from ..phonology import composed, folded, spelled

#: Shorter entries turn up inside other forms by chance.
SHORTEST_PART = 3
#: What a compound may have between its parts, as German's -s-, and after them, as an ending.
LONGEST_LINK, LONGEST_ENDING = 1, 2


def without_endings(
    words: Sequence[str], forms: Sequence[Form], notation: str | None, endings: str | Iterable[str]
) -> Mask:
    typed = [composed(ending.replace(" ", "").lstrip("-")) for ending in listed(endings)]
    # Only DISC and its like tell capitals apart, and only IPA has look-alikes.
    lowered = typed if notation in ("symbols", "asjp") else map(str.lower, typed)
    phonetic = map(folded, typed) if notation == "ipa" else ()
    tails = tuple(filter(None, [*typed, *lowered, *phonetic]))
    pairs = zip(words, forms, strict=True)
    return np.array(
        [
            not (word.lower().endswith(tails) or spelled(form).endswith(tails))
            for word, form in pairs
        ],
        bool,
    )


def in_script(words: Sequence[str], script: str) -> Mask:
    import regex

    try:
        if not script.replace("_", "").isalpha():
            raise regex.error("not a name")
        letters = regex.compile(rf"[\p{{Script_Extensions={script}}}\p{{Mark}}\p{{Lm}}\s'’-]+")
    except regex.error:
        raise InputError(
            f"{script!r} is not a Unicode script, such as Latin or Cyrillic."
        ) from None
    return np.array([bool(letters.fullmatch(word)) for word in words], bool)


def single_words(words: Sequence[str]) -> Mask:
    return np.array(
        [len(word.replace("-", " ").replace("_", " ").split()) < 2 for word in words], bool
    )


def not_compounds(words: Sequence[str], forms: Sequence[Form]) -> Mask:
    """False for words that are made of other entries, in form or in spelling."""
    spellings = [word.lower() for word in words]
    segments = list(map(tuple, forms))
    compound = _compounds(segments, set(segments))
    if tuple(spellings) != tuple(forms):
        # A part often sounds different in a compound, as man does in postman.
        compound |= _compounds(spellings, {word for word in spellings if word.isalpha()})
    return ~compound


def _compounds(forms: Sequence[Form], entries: set[Form]) -> Mask:
    sizes = sorted({len(entry) for entry in entries if len(entry) >= SHORTEST_PART})

    def is_compound(form: Form) -> bool:
        starts = {0}
        for start in range(len(form) - SHORTEST_PART + 1):
            if start not in starts:
                continue
            for end in (start + size for size in sizes if start + size <= len(form)):
                if form[start:end] in entries:
                    if start and len(form) - end <= LONGEST_ENDING:
                        return True
                    starts.update(range(end, end + LONGEST_LINK + 1))
        return False

    return np.fromiter(map(is_compound, forms), bool, len(forms))
