"""Divides IPA into phones. `docs/forms.md` states the rules."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

from ._letters import composed, decomposed, without_invisible

TIE = "\u0361"
STRESS = "ˈˌ"
TONE_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿɿʅ"
#: What a segmenter leaves where the text marks the end of a syllable, or any other boundary.
DOT, PAUSE = ".", " "
BREAKS = frozenset([DOT, PAUSE])

_LIGATURES = dict(zip("ʦʣʧʤʨʥ", ["ts", "dz", "tʃ", "dʒ", "tɕ", "dʑ"], strict=True))
_LOOKALIKES = str.maketrans(
    {"g": "ɡ", ":": "ː", "\u035c": TIE, "ǝ": "ə", "ε": "ɛ"}
    | {ligature: TIE.join(parts) for ligature, parts in _LIGATURES.items()}
    | dict(zip("˩˨˧˦˥", "¹²³⁴⁵", strict=True))
)
_DIGITS = str.maketrans("0123456789", TONE_DIGITS)
_BOUNDARIES = r"\s./\[\]|‖‿+_#=∼◦\-"
#: A tone may be broken by a glottal catch, or give way to another in sandhi.
_TONE = re.compile(rf"[{TONE_DIGITS}0-9]+(?:[ˀ⁻][{TONE_DIGITS}0-9]+)*(?:ˀ(?!\w))?")
_PIECES = re.compile(f"{_TONE.pattern}|[^{_BOUNDARIES}{STRESS}{TONE_DIGITS}0-9]+|.", re.DOTALL)
_BOUNDARY = re.compile(f"[{_BOUNDARIES}]")
_EJECTIVE = re.compile("(?<=[ptkqcʈfsʃɬxχɕʂθɸʷʲ])['’]")
#: Before prenasalisation, and before aspiration that follows a vowel.
_NEW_PHONE = re.compile(
    f"(?=[ᵐⁿᵑᶬᶮᶯᶰ][^\\W{VOWELS}ʰ-˿])|(?<=[{VOWELS}ː\u0303])(?=ʰ[^\\W{VOWELS}ʰ-˿])"
)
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


class Segmenter:
    """Each method gives phones and tones, with `BREAKS` among them."""

    def __init__(self, drop_tone: bool, keep_stress: bool) -> None:
        self.drop_tone, self.keep_stress = drop_tone, keep_stress
        self.token = cache(self._token)

    def raw(self, text: str) -> tuple[str, ...]:
        stretches = (part for piece in _pieces(text) for part in _NEW_PHONE.split(piece) if part)
        return self._finish(phone for stretch in stretches for phone in _phones(stretch))

    def lone_token(self, text: str) -> tuple[str, ...]:
        """A cell with no divider in a divided column: one diphthong or affricate, or else raw."""
        kinds = {letter in VOWELS for letter in decomposed(text) if base_letters(letter) > 0}
        return self.raw(text) if len(kinds) > 1 and "/" not in text else self.token(text)

    def _token(self, text: str) -> tuple[str, ...]:
        """One token of a divided form: a phone, a tone, a boundary, or CLDF's `source/phone`."""
        if alias := re.fullmatch("[^/]+/([^/]+)", text):
            text = alias[1]
        # Nothing this long is one phone, so it is a stretch that was never divided.
        return self.raw(text) if base_letters(text) > 3 else self._finish(_pieces(text))

    def _finish(self, pieces: Iterable[str]) -> tuple[str, ...]:
        parts = []
        for piece in pieces:
            if _TONE.fullmatch(piece):
                piece = DOT if self.drop_tone else piece.translate(_DIGITS)
            elif piece in STRESS:
                piece = piece if self.keep_stress else PAUSE
            elif _BOUNDARY.fullmatch(piece):
                piece = DOT if piece == DOT else PAUSE
            elif self.drop_tone and piece[0] in VOWELS + "mnŋ":
                piece = _TONE_ACCENTS.sub("", piece)
            parts.append(composed(piece))
        return tuple(parts)


def _pieces(text: str) -> list[str]:
    """Stretches of phones, and the tones, stress marks and boundaries between them."""
    text = decomposed(without_invisible(text)).translate(_LOOKALIKES)
    # An apostrophe is typed for two signs, and only voiceless obstruents can be ejective.
    return _PIECES.findall(re.sub("['’]", "ˈ", _EJECTIVE.sub("ʼ", text)))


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
