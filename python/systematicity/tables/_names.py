"""The usual names of columns, best first."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from .._errors import InputError, sample

SPELLING = (
    *("word", "lemma", "spelling", "orthography", "word_form", "wordform", "headword", "lexeme"),
    *("form", "words", "lemmas", "forms", "слово", "лемма", "wort", "mot", "palabra"),
    *("ortho", "orth", "counterpart"),
)
IPA = (
    *("segments", "tokens", "ipa", "phones", "phonemes", "rawipa", "raw_ipa", "transcription"),
    *("pronunciation", "phonemic", "phonetic", "phonology", "phon"),
)
SYMBOLS = ("disc", "sampa", "xsampa", "x_sampa", "arpabet", "asjp")
CONCEPT = ("concept", "concept_id", "parameter_id")
GLOSS = (
    "gloss",
    "gloss_en",
    "english_gloss",
    "english",
    "meaning",
    "translation",
    "concepticon_gloss",
)
POS = ("pos", "part_of_speech", "upos", "word_class", "wordclass", "pos_tag")
LANGUAGE = (
    *("language_id", "language", "doculect", "lang", "variety", "taxon", "taxa", "dialect", "lect"),
    *("language_name", "glottocode", "iso_code", "iso", "sprache", "langue", "idioma", "язык"),
    *("lang_code", "language_code", "lang_id", "iso_639_3", "iso639p3code"),
)
#: What may be known of a language, by its column in a lexicon.
LANGUAGE_FACTS = {
    "language_name": ("language_name",),
    "glottocode": ("glottocode", "glotto_code"),
    "family": ("family", "language_family"),
    "area": ("area", "macroarea", "macro_area"),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon", "lng", "long"),
}
#: How far each coordinate may lie from zero.
MOST_DEGREES = {"latitude": 90, "longitude": 360}
#: What a spreadsheet shows where a formula failed.
FORMULA_ERRORS = frozenset(
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"]
)
#: What people and programs write where there is no word.
NO_FORM = FORMULA_ERRORS | {
    *("N/A", "n/a", "<NA>", "?", "??", "???", "-", "--", "---", "–", "—", "∅", "XXX"),
}
#: The same for any other cell. A spelling is never missing for being NA or null.
NO_ENTRY = NO_FORM | {"NA", "NaN", "NULL"}
USUAL = frozenset(SPELLING + IPA + SYMBOLS + CONCEPT + GLOSS + POS + LANGUAGE)


@cache
def column_name(text: str) -> str:
    """`Part of Speech ` is `part_of_speech`, and `Form (IPA)` is `form_ipa`."""
    return re.sub(r"[\W_]+", "_", str(text).casefold()).strip("_")


def find_name(wanted: str, names: Collection[str]) -> str | None:
    """As it is written, or else without case, or else without punctuation too."""
    return wanted if wanted in names else _find_alike(wanted, tuple(names))


@lru_cache(maxsize=1024)
def _find_alike(wanted: str, names: tuple[str, ...]) -> str | None:
    """Thousands of lists from one file ask the same."""
    for simplified in (str.casefold, column_name):
        alike = [name for name in names if simplified(name) == simplified(wanted.strip())]
        if len(alike) > 1:
            raise InputError(f"{wanted!r} could be any of the columns {sample(alike)}. Name one.")
        if alike:
            return alike[0]
    return None


def is_missing(value: object) -> bool:
    """Whether a column has no value for a word."""
    if isinstance(value, str):
        return not value or value in NO_ENTRY
    return bool(value != value)


def is_ipa(name: str) -> bool:
    return name in IPA or "ipa" in name.split("_")
