"""ASJP's 41 classes of sounds (Brown, Holman, Wichmann and Velupillai 2008), and IPA's place in
them. `docs/associations.md` states the rule."""

import re

from ._ipa import TIE, folded
from ._letters import decomposed

#: Each class's phones, of which the first is typical.
_PHONES = {
    "p": "p ɸ",
    "b": "b β ɓ ʙ",
    "m": "m ɱ ᵐ ᶬ",
    "f": "f",
    "v": "v ʋ ⱱ",
    "8": "θ ð",
    "4": "n̪",
    "t": "t ʈ ȶ",
    "d": "d ɖ ɗ ᶑ ȡ",
    "s": "s",
    "z": "z",
    "c": "ts dz",
    "n": "n ɳ ⁿ ᶯ",
    "S": "ʃ ʂ ɕ ç ɧ",
    "Z": "ʒ ʐ ʑ ʝ",
    "C": "tʃ tɕ tʂ ʈʂ",
    "j": "dʒ dʑ dʐ ɖʐ",
    "T": "c ɟ ʄ",
    "5": "ɲ ȵ ᶮ",
    "k": "k",
    "g": "ɡ ɠ",
    "x": "x ɣ",
    "N": "ŋ ɴ ᵑ ᶰ",
    "q": "q",
    "G": "ɢ ʛ",
    "X": "χ ʁ ħ ʕ ʜ ʢ",
    "7": "ʔ ʡ",
    "h": "h ɦ ʰ ʱ",
    "l": "l ɫ",
    "L": "ɬ ɮ ɭ ʎ ʟ ɺ ȴ",
    "w": "w ʍ ɰ ʷ",
    "y": "j ɥ ʲ",
    "r": "r ɾ ɹ ɽ ɻ ʀ",
    "!": "ǃ ʘ ǀ ǂ ǁ",
    "i": "i ɪ y ʏ",
    "e": "e ø",
    "E": "ɛ æ œ ɶ",
    "3": "ə ɨ ʉ ɘ ɵ ɜ ɞ ɚ ɝ ᵻ ᵿ ɿ ʅ",
    "a": "a ɐ",
    "u": "u ʊ ɯ",
    "o": "o ɔ ɤ ʌ ɑ ɒ",
}
ASJP_CLASSES = tuple(_PHONES)
_CLASS_OF = {decomposed(phone): name for name in _PHONES for phone in _PHONES[name].split()}
_PHONE = re.compile("|".join(sorted(_CLASS_OF, key=len, reverse=True)))
#: Every combining mark but the cedilla of ç and the bridge of a dental n.
_MARKS = re.compile("[\u0300-\u0326\u0328\u0329\u032b-\u036f]|(?<!n)\u032a")


def classes_of_ipa(phone: str) -> list[str]:
    """Several for a diphthong, or for a secondary articulation that ASJP writes. None for tone."""
    plain = _MARKS.sub("", decomposed(folded(phone)))
    return [_CLASS_OF[part] for part in _PHONE.findall(plain)]


def classes_of_asjp(segment: str) -> list[str]:
    return [character for character in segment if character in _PHONES]


def typical_phone(name: str) -> str:
    phone = _PHONES[name].split()[0]
    return TIE.join(phone) if name in "cCj" else phone


def describe_class(name: str) -> str:
    """The class with its typical phone, where its letter would mislead a reader of IPA."""
    phones = _PHONES[name].split()
    return name if folded(name) == phones[0] else f"{name}\N{NO-BREAK SPACE}[{phones[0]}]"
