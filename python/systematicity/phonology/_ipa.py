"""Divides IPA into phones. `docs/forms.md` states the rules."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from ._forms import composed, decomposed

TIE = "\u0361"
STRESS = "ˈˌ"
TONE_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿɿʅ"


_LIGATURES = dict(zip("ʦʣʧʤʨʥ", ["ts", "dz", "tʃ", "dʒ", "tɕ", "dʑ"], strict=True))
_LOOKALIKES = str.maketrans(
    {"g": "ɡ", ":": "ː", "\u035c": TIE, "ǝ": "ə", "ε": "ɛ"}
    | {ligature: TIE.join(parts) for ligature, parts in _LIGATURES.items()}
    | dict(zip("˩˨˧˦˥", "¹²³⁴⁵", strict=True))
)
_DIGITS = str.maketrans("0123456789", TONE_DIGITS)
_BOUNDARIES = r"\s./\[\]|‖‿+_#=∼◦\u200b-\u200d\-"
_TONE = re.compile(f"[{TONE_DIGITS}0-9]+")
_PIECES = re.compile(f"[{STRESS}]|{_TONE.pattern}|[^{_BOUNDARIES}{STRESS}{TONE_DIGITS}0-9]+")
_TONE_ACCENTS = re.compile("[\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u1dc4-\u1dc9]")
_KNOWN = re.compile("[a-zæðøħŋœβθχǀǁǂǃⱱ¹²³\u0250-\u036f\u1d00-\u1dff\u2070-\u207f\ua700-\ua71f]")


def folded(text: str) -> str:
    """With look-alike symbols, such as g and :, replaced by IPA's own."""
    return composed(decomposed(text).translate(_LOOKALIKES))


def base_letters(text: str) -> int:
    """Letters that are not diacritics, with those under one tie bar counted once."""
    letters = sum(unicodedata.category(symbol) in ("Ll", "Lu", "Lo") for symbol in text)
    return letters - text.count(TIE) - text.count("\u035c")


def unknown_symbols(phones: Iterable[str]) -> list[str]:
    return sorted(symbol for symbol in set(decomposed("".join(phones))) if not _KNOWN.match(symbol))


@cache
def _tokenizer() -> Callable[..., str]:
    from segments import Tokenizer

    tokenizer: Callable[..., str] = Tokenizer()
    return tokenizer


@dataclass(frozen=True)
class Segmenter:
    drop_tone: bool
    keep_stress: bool

    def raw(self, text: str) -> list[str]:
        pieces = _PIECES.findall(decomposed(text).translate(_LOOKALIKES))
        return self._finish(phone for piece in pieces for phone in _phones(piece))

    def token(self, text: str) -> list[str]:
        """One token of a segmented form: a phone, a tone, a boundary, or CLDF's `source/phone`."""
        if alias := re.fullmatch("[^/]+/([^/]+)", text):
            text = alias[1]
        # Nothing this long is one phone, so it is a stretch that was never divided.
        if base_letters(text) > 3:
            return self.raw(text)
        if text.isascii() and text[:-1].isupper() and text[-1] in "012":
            return [text if self.keep_stress else text[:-1]]  # ARPAbet's stress
        return self._finish(_PIECES.findall(decomposed(text).translate(_LOOKALIKES)))

    def _finish(self, phones: Iterable[str]) -> list[str]:
        kept = []
        for phone in phones:
            if _TONE.fullmatch(phone):
                phone = "" if self.drop_tone else phone.translate(_DIGITS)
            elif phone in STRESS and not self.keep_stress:
                phone = ""
            elif self.drop_tone and phone[0] in VOWELS + "mnŋ":
                phone = _TONE_ACCENTS.sub("", phone)
            if phone:
                kept.append(composed(phone))
        return kept


def _phones(piece: str) -> list[str]:
    if not base_letters(piece.replace(TIE, "")):
        return [piece]
    phones: list[str] = []
    for part in decomposed(_tokenizer()(re.sub(f"{TIE}+$", "", piece), ipa=True)).split():
        # The library leaves apart a second tie, and a length mark that carries a diacritic.
        if phones and (TIE in phones[-1][-1] or unicodedata.category(part[0]) in ("Lm", "Sk")):
            phones[-1] += part
        else:
            phones.append(part)
    return phones
