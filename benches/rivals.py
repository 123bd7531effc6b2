"""The fastest way to each result with other libraries."""

from functools import cache, partial

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist


def same_test(ours, theirs):
    """`theirs` starts with a statistic and a p. A lexicon's cosines are float32 in the rival."""
    assert ours.statistic == pytest.approx(theirs[0], abs=1e-5)
    sampling_error = np.sqrt(2 * ours.pvalue * (1 - ours.pvalue) / ours.permutations)
    assert ours.pvalue == pytest.approx(theirs[1], abs=4 * sampling_error)


def rapidfuzz_matrix(forms):
    return cdist(forms, forms, scorer=Levenshtein.distance, dtype=np.uint8, workers=-1)


def as_strings(forms):
    """One character a phone, since RapidFuzz is fastest on strings."""
    letters = {phone: chr(33 + n) for n, phone in enumerate({p for form in forms for p in form})}
    return ["".join(letters[phone] for phone in form) for form in forms]


def scikit_bio_matrices(x, y, method, permutations, engine):
    from skbio import DistanceMatrix
    from skbio.stats.distance import mantel

    x, y = (DistanceMatrix(matrix, validate=False) for matrix in (x, y))
    return mantel(x, y, method, permutations, "greater", seed=0, engine=engine)


def scikit_bio_groups(name, x, groups, permutations, engine=None):
    from skbio import DistanceMatrix
    from skbio.stats import distance

    options = {} if engine is None else {"engine": engine}
    matrix = DistanceMatrix(x, validate=False)
    result = getattr(distance, name)(matrix, groups, permutations=permutations, seed=0, **options)
    return result["test statistic"], result["p-value"]


def scikit_bio_lexicon(strings, vectors, permutations, engine):
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    meanings = 1 - np.maximum(units @ units.T, 0)
    np.fill_diagonal(meanings, 0)
    forms = rapidfuzz_matrix(strings).astype(np.float32)
    return scikit_bio_matrices(forms, meanings, "spearman", permutations, engine)


@cache
def _compile_numba():
    for dtype in (np.float32, np.float64):
        distances = abs(np.subtract.outer(*[np.arange(9, dtype=dtype)] * 2))
        for method in ("pearson", "spearman"):
            scikit_bio_matrices(distances, distances, method, 9, "numba")
        scikit_bio_groups("permanova", distances, np.arange(9) % 2, 9, "numba")


def on_each_engine(function, *arguments):
    _compile_numba()
    return {
        f"scikit-bio ({engine})": partial(function, *arguments, engine)
        for engine in ("numba", "cython")
    }
