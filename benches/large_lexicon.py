"""Up to 250,000 Russian words, most frequent first.

SYSTEMATICITY_NAVEC names navec's file navec_news_v1_1B_250K_300d_100q.tar, which the natasha
package ships.
"""

import os
from functools import cache

import numpy as np
import pandas as pd
import pytest

from tests.helpers import write_word2vec

NAVEC = os.environ.get("SYSTEMATICITY_NAVEC")
needs_navec = pytest.mark.skipif(NAVEC is None, reason="SYSTEMATICITY_NAVEC is not set")
#: Near enough to IPA to time the distances that need it.
SOUNDS = dict(
    zip("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", "abvɡdeɵʐzijklmnoprstufxθcʂɕʔɨʝɛʉæ", strict=True)
)


@cache
def frequent_words():
    """The words, their counts and their vectors."""
    from navec import Navec

    navec = Navec.load(NAVEC)
    counts = np.array(navec.vocab.counts, np.int64)
    rows = np.argsort(-counts, kind="stable")
    return np.array(navec.vocab.words)[rows], counts[rows], navec.pq.unpack()[rows]


def write_lexicon(folder, count):
    """A word list and a vector file of the first `count` words in Russian letters alone."""
    words, counts, vectors = frequent_words()
    rows = np.flatnonzero([set(word) <= SOUNDS.keys() for word in words])[:count]
    table = pd.DataFrame({"word": words[rows], "frequency": counts[rows]})
    table["ipa"] = [" ".join(map(SOUNDS.get, word)) for word in table.word]
    table.to_csv(folder / "words.tsv", sep="\t", index=False)
    return folder / "words.tsv", write_word2vec(folder / "vectors.bin", words[rows], vectors[rows])


def blends(words, count):
    """Any number of likely words, all different: the start of one, and the rest of another."""
    rng, made = np.random.default_rng(0), {}
    while len(made) < count:
        starts, ends = rng.integers(len(words), size=(2, count - len(made))).tolist()
        made |= dict.fromkeys(
            words[a][:4] + words[b][4:] for a, b in zip(starts, ends, strict=True)
        )
    return list(made)
