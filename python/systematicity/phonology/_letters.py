"""Divides a spelling into letters."""

import unicodedata
from functools import cache, partial

from .._types import Form

# Never NFKC, which would turn ʰ into h.
composed = partial(unicodedata.normalize, "NFC")
decomposed = partial(unicodedata.normalize, "NFD")


def letters(text: str) -> Form:
    """A string, where each character is a letter. `text` is composed."""
    if text.isascii() or all(map(is_one_letter, text)):
        return text
    divided: list[str] = []
    for character in text:
        if _is_invisible(character):
            continue
        if _is_hangul_syllable(character):
            divided += decomposed(character)
        elif divided and _is_mark(character):
            divided[-1] = composed(divided[-1] + character)
        else:
            divided.append(character)
    joined = "".join(divided)
    return joined if len(joined) == len(divided) and joined == composed(joined) else tuple(divided)


@cache
def is_one_letter(character: str) -> bool:
    return not (_is_mark(character) or _is_invisible(character) or _is_hangul_syllable(character))


def without_invisible(text: str) -> str:
    if text.isalpha():
        return text
    return "".join(character for character in text if not _is_invisible(character))


def lower_case(text: str, has_dotless_i: bool) -> str:
    """Python would turn İ into an i with a second dot."""
    return (text.replace("I", "ı") if has_dotless_i else text).replace("İ", "i").lower()


def without_capitals(text: str, has_dotless_i: bool) -> str:
    """A word with a capital inside it keeps its case, since the capital may be a letter."""
    if text.islower():
        return text
    if text.isupper() or all(word[1:] == word[1:].lower() for word in text.split()):
        return composed(lower_case(text, has_dotless_i))
    return lower_case(text, has_dotless_i) if text.istitle() else text


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


@cache
def _is_invisible(character: str) -> bool:
    """Joiners, soft hyphens, direction marks and variation selectors."""
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"


def _is_hangul_syllable(character: str) -> bool:
    return "가" <= character <= "힣"
