"""The one door to the engine, against sums taken pair by pair."""

import pickle
from itertools import permutations

import numpy as np
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata
from systematicity._resources import Resources
from systematicity.stats import Matrix, Meanings, Shuffling, permute

from .helpers import scipy_meaning_distances


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize(("count", "kinds"), [(5, 1), (40, 1), (300, 1), (300, 3)])
def test_one_source_against_three(method, count, kinds):
    *clouds, vectors = np.random.default_rng(0).random((4, count, 3))
    distances = [*map(pdist, clouds), scipy_meaning_distances(vectors)]
    moving, *fixed = (Matrix(values, count) for values in distances[:3])
    strata = (np.arange(count) % kinds).astype(np.uint32)
    permuted = permute(
        moving, [*fixed, Meanings(vectors, True)], method, Shuffling(199, 0, strata), Resources()
    )
    values = np.array([rankdata(d) if method == "spearman" else d for d in distances])
    assert permuted.correlations.shape == (120 if count == 5 else 200, 3)
    assert_allclose(permuted.correlations[0], np.corrcoef(values)[0, 1:], atol=1e-6)
    assert_allclose(permuted.fixed_correlations, np.corrcoef(values[1:]), atol=1e-6)
    assert_allclose(permuted.means, values.mean(axis=1), rtol=1e-6)
    assert_allclose(permuted.norms**2, values.var(axis=1) * permuted.pairs, rtol=1e-6)
    assert_allclose(permuted.sums[0], values[1:] @ values[0], rtol=1e-6)
    if permuted.exact:
        square = squareform(values[0])
        every = [values[1:] @ squareform(square[np.ix_(o, o)]) for o in permutations(range(5))]
        assert_allclose(
            sorted(permuted.sums.round(9).tolist()), sorted(np.round(every, 9).tolist())
        )


def test_an_error_survives_the_trip_from_another_process():
    with pytest.raises(sy.InputError, match="All distances in x are equal") as caught:
        sy.stats.mantel([1] * 6, [1, 2, 3, 4, 5, 6])
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
