"""Data that cannot be shipped. Checks that read it are skipped when it is absent."""

import os
from functools import cache
from pathlib import Path

import pytest
import systematicity as sy

DATA = Path(os.environ.get("SYSTEMATICITY_DATA", Path(__file__).parents[2] / "shared/data"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="SYSTEMATICITY_DATA is not a folder")


@cache
def russian(name):
    """One of Kutuzov's four sets of nouns."""
    nouns = sy.read_lexicon(DATA / "russian/nouns.tsv", DATA / "russian/vectors.bin")
    rule = {
        "Mono": "syllables == 1 and frequency > 0.4",
        "Bi_NoDim": "syllables <= 2 and frequency > 4",
        "Bi": "syllables <= 2 and frequency > 4",
        "All": "frequency > 4",
    }[name]
    endings = ["ок", "ек", "ка"] if name == "Bi_NoDim" else None
    return nouns.filter(
        f"proper == 0 and abbreviation == 0 and {rule}", min_length=3, exclude_endings=endings
    )


@cache
def english_monomorphemes():
    return sy.read_lexicon(DATA / "english/monomorphemes.tsv", DATA / "english/vectors.bin")


@cache
def northeuralex():
    folder = DATA / "northeuralex"
    return sy.read_lexicons(folder / "forms.tsv", folder / "concept_vectors.bin")


@cache
def asjp():
    return sy.read_lexicons(DATA / "asjp/forms.tsv.gz", language_table=DATA / "asjp/languages.tsv")
