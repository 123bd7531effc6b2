"""Which words each filter keeps."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from .._errors import InputError
from .._types import Mask
from ._forms import composed, spelled
from ._ipa import folded

if TYPE_CHECKING:
    from ._lexicon import Lexicon

#: Shorter entries turn up inside other forms by chance.
SHORTEST_PART = 3


def without_endings(lexicon: Lexicon, endings: str | Iterable[str]) -> Mask:
    listed = endings.split(",") if isinstance(endings, str) else endings
    typed = [composed(ending.replace(" ", "").lstrip("-")) for ending in listed]
    # Only DISC and its like tell capitals apart, and only IPA has look-alikes.
    lowered = typed if lexicon.origin.units == "symbols" else map(str.lower, typed)
    phonetic = map(folded, typed) if lexicon.origin.units == "phones" else ()
    tails = tuple(filter(None, [*typed, *lowered, *phonetic]))
    pairs = zip(lexicon.words, lexicon.forms, strict=True)
    return np.array(
        [
            not (word.lower().endswith(tails) or spelled(form).endswith(tails))
            for word, form in pairs
        ],
        bool,
    )


def in_script(lexicon: Lexicon, script: str) -> Mask:
    import regex

    try:
        if not script.replace("_", "").isalpha():
            raise regex.error("not a name")
        letters = regex.compile(rf"[\p{{Script_Extensions={script}}}\p{{Mark}}\p{{Lm}}\s'’-]+")
    except regex.error:
        raise InputError(
            f"{script!r} is not a Unicode script, such as Latin or Cyrillic."
        ) from None
    return np.array([bool(letters.fullmatch(word)) for word in lexicon.words], bool)


def single(lexicon: Lexicon) -> Mask:
    return np.array(
        [len(word.replace("-", " ").replace("_", " ").split()) < 2 for word in lexicon.words], bool
    )


def simple(lexicon: Lexicon) -> Mask:
    """True for forms that contain no other entry."""
    entries = set(lexicon.forms)
    sizes = sorted({len(form) for form in entries if len(form) >= SHORTEST_PART})
    return np.array(
        [
            not any(
                form[start : start + size] in entries
                for size in sizes
                if size < len(form)
                for start in range(len(form) - size + 1)
            )
            for form in lexicon.forms
        ],
        bool,
    )
