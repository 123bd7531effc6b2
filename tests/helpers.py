"""Made-up lexicons, and slow versions of the kernels."""

import numpy as np
import systematicity as sy
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from systematicity.lexicon._example import DATA

#: The bundled lexicon, as a command takes it.
BUNDLED = (DATA / "english.tsv", "--vectors", DATA / "english-bert.bin")


def random_words(rng, count, alphabet="aeioukptmns", longest=9):
    lengths = rng.integers(2, longest + 1, count)
    return ["".join(rng.choice(list(alphabet), length)) for length in lengths]


def random_lexicon(count, seed=0, width=12):
    rng = np.random.default_rng(seed)
    return sy.Lexicon(random_words(rng, count), rng.normal(size=(count, width)))


def first(lexicon, count):
    return lexicon.select(np.arange(len(lexicon)) < count, "for speed")


def rapidfuzz_distances(forms, normalized=False):
    scorer = Levenshtein.normalized_distance if normalized else Levenshtein.distance
    return squareform(cdist(forms, forms, scorer=scorer, dtype=np.float64), checks=False)


def scipy_meaning_distances(vectors, clip=True):
    distances = pdist(np.asarray(vectors, np.float64), "cosine")
    return np.minimum(distances, 1) if clip else distances


def correlation(x, y, method):
    return (stats.spearmanr if method == "spearman" else stats.pearsonr)(x, y).statistic


def shuffled_correlations(x, y, strata, count, seed):
    """Pearson's r as observed, and then under independent shuffles within strata."""
    rng, layout = np.random.default_rng(seed), np.argsort(strata, kind="stable")
    x, y = (squareform(stats.zscore(values)) for values in (x, y))
    fixed = y[np.ix_(layout, layout)]
    orders = [layout, *(np.lexsort((rng.random(len(x)), strata)) for _ in range(count))]
    sums = [np.vdot(x.take(order, 0).take(order, 1), fixed) for order in orders]
    return np.array(sums) / (len(x) * (len(x) - 1))


def plausible_rejections(trials, level=0.05):
    """The most rejections that a valid test gives, 999 times in 1,000."""
    return stats.binom.ppf(0.999, trials, level)


def write_word2vec(path, keys, vectors, binary=True):
    vectors = np.asarray(vectors, "<f4")
    records = [f"{len(keys)} {vectors.shape[1]}".encode()]
    for key, vector in zip(keys, vectors, strict=True):
        values = vector.tobytes() if binary else " ".join(map(str, vector)).encode()
        records.append(key.encode() + b" " + values)
    path.write_bytes(b"\n".join(records) + b"\n")
    return path
