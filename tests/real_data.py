"""Data that cannot be shipped. Checks that read it are skipped when it is absent."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import systematicity as sy

DATA = Path(os.environ.get("SYSTEMATICITY_DATA", Path(__file__).parents[2] / "shared/data"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="SYSTEMATICITY_DATA is not a folder")


@cache
def russian(name):
    """One of Kutuzov's four sets of nouns."""
    nouns = sy.read_lexicon(DATA / "russian/nouns.tsv", DATA / "russian/vectors.bin")
    proper, abbreviation, syllables, frequency = (
        nouns.column(column).astype(float)
        for column in ("proper", "abbreviation", "syllables", "frequency")
    )
    diminutive = np.array([word.endswith(("ок", "ек", "ка")) for word in nouns.words])
    keep = {
        "Mono": (syllables == 1) & (frequency > 0.4),
        "Bi_NoDim": (syllables <= 2) & (frequency > 4) & ~diminutive,
        "Bi": (syllables <= 2) & (frequency > 4),
        "All": frequency > 4,
    }[name]
    return nouns.select(keep & (proper == 0) & (abbreviation == 0) & (nouns.lengths >= 3), name)


@cache
def english_monomorphemes():
    return sy.read_lexicon(DATA / "english/monomorphemes.tsv", DATA / "english/vectors.bin")


@cache
def northeuralex():
    folder = DATA / "northeuralex"
    return sy.read_lexicons(folder / "forms.tsv", folder / "concept_vectors.bin")
