"""The two alphabets of plain characters that have rules of their own: ARPAbet and ASJP code."""

import re

ARPABET_VOWELS = frozenset(
    "AA AE AH AO AW AX AXR AY EH ER EY IH IX IY OW OY UH UW UX".split()  # noqa: SIM905
)
_ARPABET = ARPABET_VOWELS | frozenset(
    "B CH D DH DX EL EM EN F G HH JH K L M N NG NX P Q R S SH T TH V W WH Y Z ZH".split()  # noqa: SIM905
)
ASJP_VOWELS = "ieE3auo"
_ASJP_CONSONANTS = "pbmfv84tdszcnSZCjT5kgxNqGX7hlLwyr!"
_ASJP_WORD = re.compile(rf'(?:[{ASJP_VOWELS}]\*?|[{_ASJP_CONSONANTS}]["~$*]{{0,2}}|[ .-])*')
#: How many sounds before it a mark joins into one.
_ASJP_MARKS = {"*": 1, '"': 1, "~": 2, "$": 3}


def arpabet(text: str, keep_stress: bool) -> tuple[str, ...]:
    """A token with no letter marks a boundary."""
    phones = [token for token in text.upper().split() if token.isupper()]
    return tuple(phones if keep_stress else (phone.rstrip("012") for phone in phones))


def is_arpabet(text: str) -> bool:
    phones = set(arpabet(text, keep_stress=False))
    return phones <= _ARPABET and bool(phones & ARPABET_VOWELS)


def asjp(text: str) -> tuple[str, ...]:
    if text.isalnum():
        return tuple(text)
    sounds: list[str] = []
    for character in text:
        if joined := _ASJP_MARKS.get(character):
            sounds[-joined:] = ["".join(sounds[-joined:]) + character]
        elif character not in " -.":
            sounds.append(character)
    return tuple(sounds)


def is_asjp(text: str) -> bool:
    return bool(_ASJP_WORD.fullmatch(text))
