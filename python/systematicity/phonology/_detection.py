"""Decides a column's notation from its cells. `docs/forms.md` states the rules."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from .._options import NotationName
from .._types import Form
from ..tables import SYMBOLS, is_ipa
from ._annotation import annotation_in
from ._codes import is_arpabet, is_asjp
from ._ipa import TONE_DIGITS, VOWELS, base_letters
from ._notation import DIVIDERS, LISTED, Notation, spaced

#: A longer column is judged by a fixed sample of this many cells.
JUDGED_CELLS = 2000
#: The share of cells that must show a notation's signs. One cell is never enough among three.
LEAST_SHARE = 1 / 20

_ONLY_IN_IPA = re.compile(
    "[ːˑˈˌʰʲˠˤ\u0361\u035c˥-˩ɐɑɒɕɘɚɜɝɞɟɡɢɤɥɦɧɪɫɬɭɮɯɰɱɳɴɵɶɸɹɺɻɽɾʀʁʂʃʈʊʌʍʎʏʐʑʙʛʜʝʟ]|[⁰¹²³⁴-⁹]{2}"
)
_IPA_LETTER = re.compile("[æçðøħŋœβθχ\u0250-\u036f]")
_ENCLOSED = re.compile(r"/[^/]+/|\[[^\]]+\]")
#: A capital or a digit inside a word, or a sign that no spelling has.
_CODE = re.compile(r'[a-z\d][A-Z]|[A-Z]{2}[a-z]|\d[\w*]|[@{}$"§°&\\]|\w[~*]')
_VOWEL = re.compile(f"[{VOWELS}]", re.IGNORECASE)
#: A consonant and a vowel, or several signs of an Asian or Semitic script.
_SYLLABLE = re.compile(
    f"(?![{VOWELS}ˈˌ])[^\\W\\d_][{VOWELS}]|[\u0590-\u1cff\u3040-\u9fff].|[가-힣]"
)


def notation_of(
    cells: Sequence[str], column: str, chosen: NotationName = "auto", is_listed: bool = False
) -> Notation:
    """The column's name only settles cells that fit several notations, as `kala` does."""
    cells = _judged(cells)
    divider = "" if chosen == "letters" else LISTED if is_listed else _divider(cells)
    if divider:
        cells = [spaced(cell, divider) for cell in cells]
    name = _name(cells, column, bool(divider)) if chosen == "auto" else chosen
    if name == "arpabet":
        divider = divider or " "
    has_digits = (name == "letters" and _most(cells, _ends_in_digit)) or (
        name == "symbols" and _most(cells, _ends_in_tone)
    )
    return Notation(name, divider, column, has_digits)


def with_casing(notation: Notation, cells: Sequence[str]) -> Notation:
    """The notation of one language's `cells`, whose alphabet says what I is the capital of."""
    if notation.name != "letters" or "I" not in "".join(cells):
        return notation
    is_turkic = _many(_judged(cells), re.compile("[ıİ]").search)
    return replace(notation, has_dotless_i=True) if is_turkic else notation


def is_transcription(cells: Sequence[str]) -> bool:
    """Whether the cells show that they are IPA or ARPAbet, with no name to say so."""
    notation = notation_of(cells, "ipa")
    shows_ipa = notation.divider or _many(_judged(cells), _shows_ipa)
    return notation.name in ("ipa", "arpabet") and bool(shows_ipa)


def divide_if_segmented(forms: Sequence[Form]) -> Sequence[Form]:
    """`"k æ t"` is three segments, where most forms are written so."""
    texts = [form for form in forms if isinstance(form, str)]
    if " " not in "".join(texts) or not _is_divided(_judged(texts), " "):
        return forms
    return [tuple(form.split()) if isinstance(form, str) else form for form in forms]


def _judged(cells: Sequence[str]) -> list[str]:
    filled = [cell for cell in cells if cell]
    if len(filled) > JUDGED_CELLS:
        filled = random.Random(0).sample(filled, JUDGED_CELLS)
    missing = annotation_in("ipa").missing
    return [cell[:200].replace("\xa0", " ") for cell in filled if cell not in missing]


def _name(cells: Sequence[str], column: str, is_divided: bool) -> str:
    bare = annotation_in("ipa", has_aliases=is_divided)
    texts = [bare.entry(cell).name for cell in cells]
    if is_divided and _most(texts, is_arpabet):
        return "arpabet"
    if is_divided:
        texts = [text.replace(" ", "") for text in texts]
    is_phonetic = is_ipa(column) or column in SYMBOLS
    if _many(texts, _IPA_LETTER.search if is_phonetic else _ONLY_IN_IPA.search):
        return "ipa"
    if column in SYMBOLS or _many(texts, _code_test(texts, is_phonetic)):
        fits = not _many(texts, lambda text: not is_asjp(annotation_in("asjp").entry(text).text))
        return "asjp" if fits and (column == "asjp" or column not in SYMBOLS) else "symbols"
    if is_phonetic or _many(cells, _ENCLOSED.match):
        return "ipa"
    return "symbols" if is_divided else "letters"


def _code_test(texts: Sequence[str], is_phonetic: bool) -> Callable[[str], bool]:
    """A last digit or a first capital is a sign only where the column shows no other use for it."""
    digits = set(re.findall(r"\d", "".join(texts)))
    has_sound_digits = digits <= set("34578") and not _most(texts, _ends_in_tone)
    has_sound_capitals = is_phonetic and not _most(texts, lambda text: text[:1].isupper())

    def is_code(text: str) -> bool:
        has_digit = text[-1:].isdecimal() and (has_sound_digits or not _VOWEL.search(text))
        has_capital = has_sound_capitals and text[:1].isupper()
        return _has_code_inside(text) or (
            text.isascii() and (has_capital or (has_digit and (is_phonetic or has_sound_digits)))
        )

    return is_code


def _has_code_inside(text: str) -> bool:
    """Neither a number at the end nor a tone after each syllable is a sign of a code."""
    if _ends_in_tone(text):
        text = re.sub(r"\d+", " ", text)
    return bool(_CODE.search(text.rstrip("0123456789") or text))


def _ends_in_tone(text: str) -> bool:
    *syllables, rest = re.split(r"\d+", text)
    return not rest and all(map(_VOWEL.search, syllables))


def _shows_ipa(cell: str) -> bool:
    return bool(_IPA_LETTER.search(cell) or _ENCLOSED.match(cell))


def _ends_in_digit(cell: str) -> bool:
    return cell[-1].isdecimal() or cell[-1] in TONE_DIGITS


def _divider(cells: Sequence[str]) -> str:
    bare = annotation_in("disc")
    texts = [re.sub(r"\s#.*", "", bare.comments.sub("", spaced(cell, " "))) for cell in cells]
    # Commas go first, since a space may follow each.
    return next((divider for divider in (",", *DIVIDERS) if _is_divided(texts, divider)), "")


def _is_divided(cells: Sequence[str], divider: str) -> bool:
    """Phones average little over one letter. Syllables and words are longer, or mix vowels in."""
    # Whole numbers with spaces between them are tokens, however many stand alone.
    if divider == " " and " " in (text := "".join(cells)) and text.replace(" ", "").isdecimal():
        return True
    divisible = [cell for cell in cells if divider in cell or len(cell) > 1]
    if not _most(divisible, lambda cell: divider in cell):
        return False
    tokens = [token for cell in divisible for token in cell.replace(divider, " ").split()]
    sizes = [size for size in map(base_letters, tokens) if size] or [1]
    syllables = sum(bool(_SYLLABLE.search(token)) for token in tokens)
    return sum(sizes) < 1.7 * len(sizes) and syllables < len(tokens) / 4


def _most(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    return sum(bool(test(cell)) for cell in cells) > len(cells) / 2


def _many(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    count = sum(bool(test(cell)) for cell in cells)
    return count > max(1, LEAST_SHARE * len(cells)) or 0 < len(cells) <= 2 * count
