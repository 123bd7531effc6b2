"""The bundled lexicon. `data/CREDITS.md` says how it was made."""

from pathlib import Path

from ..lexicon import Lexicon
from ._read import read_lexicon

DATA = Path(__file__).parent / "data"
WORDS, VECTORS = DATA / "english.tsv", DATA / "english-word2vec.bin.gz"


def example(form: str | None = None) -> Lexicon:
    """The bundled lexicon: about 3,000 frequent English words, monomorphemic by a rule of thumb.

    Args:
        form: "word" compares spellings in place of phones.

    Returns:
        A lexicon with phones, `pos`, `frequency`, and Google News word2vec vectors.

    Example:
        >>> import systematicity as sy
        >>> len(sy.example())
        2978

    Source:
        WordNet 3.0, the CMU Pronouncing Dictionary, and Mikolov et al. (2013).
    """
    return read_lexicon(WORDS, vectors=VECTORS, form=form)
