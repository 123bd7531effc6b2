"""The usual names of columns, best first."""

import re

SPELLING = (
    *("word", "lemma", "spelling", "orthography", "word_form", "wordform", "headword", "lexeme"),
    *("form", "words", "lemmas", "forms", "слово", "лемма", "wort", "mot", "palabra"),
)
IPA = (
    *("segments", "tokens", "ipa", "phones", "phonemes", "rawipa", "raw_ipa", "transcription"),
    *("pronunciation", "phonemic", "phonetic", "phonology", "phon"),
)
SYMBOLS = ("disc", "sampa", "xsampa", "x_sampa", "arpabet")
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
LANGUAGE = ("language_id", "language", "doculect", "lang", "variety")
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
#: What programs and people write in an empty cell of IPA or glosses. A spelling is never missing.
NO_ENTRY = frozenset(["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "NULL", "?", "??", "-"])
USUAL = frozenset(SPELLING + IPA + SYMBOLS + CONCEPT + GLOSS + POS + LANGUAGE)


def column_name(text: object) -> str:
    """`Part of Speech ` is `part_of_speech`, and `Form (IPA)` is `form_ipa`."""
    return re.sub(r"[\W_]+", "_", str(text).casefold()).strip("_")


def is_missing(value: object) -> bool:
    """Whether a column has no value for a word."""
    if isinstance(value, str):
        return not value or value in NO_ENTRY
    return bool(value != value)


def is_ipa(name: str) -> bool:
    return name in IPA or "ipa" in name.split("_")
