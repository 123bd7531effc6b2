"""The bundled lexicon. `data/CREDITS.md` says how it was made."""

from pathlib import Path

from ._lexicon import Lexicon
from ._read import read_lexicon

DATA = Path(__file__).parent / "data"
CAVEAT = "These demonstration vectors are BERT's, and know something of spelling."


def example(form: str | None = None) -> Lexicon:
    """About 3,000 frequent English words, with phones, part of speech, frequency and vectors.

    They are monomorphemic by a rule of thumb. The vectors are rows of a subword model, BERT, which
    suits a demonstration better than a paper. `form="word"` compares spellings in place of phones.
    """
    lexicon = read_lexicon(DATA / "english.tsv", vectors=DATA / "english-bert.bin", form=form)
    lexicon.origin = lexicon.origin.noting([CAVEAT])
    return lexicon
