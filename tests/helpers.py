"""Made-up lexicons, and slow versions of the kernels."""

from itertools import combinations

import numpy as np
import pandas as pd
import systematicity as sy
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from systematicity.io._example import VECTORS, WORDS

#: The bundled lexicon, as a command takes it.
BUNDLED = (WORDS, "--vectors", VECTORS)


def random_words(rng, count, alphabet="aeioukptmns", longest=9):
    lengths = rng.integers(2, longest + 1, count)
    return ["".join(rng.choice(list(alphabet), length)) for length in lengths]


def numbered(forms, vectors, **more):
    """A lexicon in which equal forms are different words, and so all count."""
    return sy.Lexicon(forms, vectors, range(len(forms)), **more)


def random_lexicon(count, seed=0, width=12):
    rng = np.random.default_rng(seed)
    return sy.Lexicon(random_words(rng, count), rng.normal(size=(count, width)))


def first(lexicon, count):
    return lexicon.select(np.arange(len(lexicon)) < count, "for speed")


def rapidfuzz_distances(forms, normalized=False):
    scorer = Levenshtein.normalized_distance if normalized else Levenshtein.distance
    return squareform(cdist(forms, forms, scorer=scorer, dtype=np.float64), checks=False)


def naive_distances(forms, costs):
    def cost(a, b):
        return 0 if a == b else costs.get((a, b), costs.get((b, a), 1))

    def distance(one, other):
        row = [0]
        for b in other:
            row.append(row[-1] + cost("", b))
        for a in one:
            above, row = row, [row[0] + cost(a, "")]
            for j, b in enumerate(other):
                row.append(
                    min(above[j] + cost(a, b), above[j + 1] + cost(a, ""), row[j] + cost("", b))
                )
        return row[-1]

    return np.array([float(distance(*pair)) for pair in combinations(forms, 2)])


def scipy_meaning_distances(vectors, clip=True):
    distances = pdist(np.asarray(vectors, np.float64), "cosine")
    return np.minimum(distances, 1) if clip else distances


def centred(vectors):
    units = vectors / np.linalg.norm(np.asarray(vectors, np.float64), axis=1, keepdims=True)
    return units - units.mean(axis=0)


def correlation(x, y, method):
    return (stats.spearmanr if method == "spearman" else stats.pearsonr)(x, y).statistic


def block_residuals(distances, strata):
    """Each distance less the mean of those between the same two strata, over their whole spread."""
    first, second = (strata[side] for side in np.triu_indices(len(strata), 1))
    blocks = pd.Series(distances).groupby([np.minimum(first, second), np.maximum(first, second)])
    return (distances - blocks.transform("mean").to_numpy()) / np.std(distances)


def excess(x, y, strata):
    return np.mean(block_residuals(x, strata) * block_residuals(y, strata))


def shuffled_correlations(x, y, strata, count, seed):
    """Pearson's r as observed, and then under independent shuffles within strata."""
    rng, layout = np.random.default_rng(seed), np.argsort(strata, kind="stable")
    x, y = (squareform(stats.zscore(values)) for values in (x, y))
    fixed = y[np.ix_(layout, layout)]
    orders = [layout, *(np.lexsort((rng.random(len(x)), strata)) for _ in range(count))]
    sums = [np.vdot(x.take(order, 0).take(order, 1), fixed) for order in orders]
    return np.array(sums) / (len(x) * (len(x) - 1))


def plausible_rejections(trials, level=0.05, chance=0.001):
    """The number of rejections that a valid test exceeds only with this `chance`."""
    return stats.binom.ppf(1 - chance, trials, level)


def write_word2vec(path, keys, vectors, binary=True):
    vectors = np.asarray(vectors, "<f4")
    records = [f"{len(keys)} {vectors.shape[1]}".encode()]
    for key, vector in zip(keys, vectors, strict=True):
        values = vector.tobytes() if binary else " ".join(map(str, vector)).encode()
        records.append(key.encode() + b" " + values)
    path.write_bytes(b"\n".join(records) + b"\n")
    return path
