from itertools import permutations

import numpy as np
import pytest
import systematicity as sy
from scipy.spatial.distance import squareform

from .helpers import correlation
from .real_data import DATA, needs_data

TIED_X = [1, 3, 2, 2, 3, 3, 2, 2, 1, 3]
TIED_Y = [1, 2, 1, 1, 2, 2, 2, 1, 2, 2]


@pytest.mark.parametrize(("method", "hits"), [("pearson", 20), ("spearman", 8)])
def test_ties_count_as_hits(method, hits):
    result = sy.stats.mantel(TIED_X, TIED_Y, method=method)
    assert (result.pvalue, result.exact, result.permutations) == (hits / 120, True, 120)


@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
def test_exact_p_equals_brute_force(alternative):
    x, y = np.random.default_rng(0).integers(1, 4, (2, 15))
    square = squareform(x)
    null = np.array(
        [
            correlation(squareform(square[np.ix_(order, order)]), y, "pearson")
            for order in permutations(range(6))
        ]
    ).round(10)
    tail = {"greater": null, "less": -null, "two-sided": abs(null)}[alternative]
    assert sy.stats.mantel(x, y, alternative=alternative).pvalue == np.mean(tail >= tail[0])


def test_rounding_does_not_break_ties_among_rotations():
    x, y = np.random.default_rng(1).integers(0, 2, (2, 60 * 59 // 2))
    result = sy.stats.mantel(x, y, seed=0)
    lattice = result.null_distribution.round(9)
    assert np.sum(lattice == round(result.statistic, 9)) > 50
    assert result.pvalue == (1 + np.sum(lattice >= round(result.statistic, 9))) / 10_000


def test_sampled_p_approaches_exact_p():
    x, y = np.random.default_rng(2).random((2, 28))
    exact = sy.stats.mantel(x, y, permutations=40_320)
    sampled = sy.stats.mantel(x, y, permutations=20_000, seed=0)
    assert (exact.exact, sampled.exact) == (True, False)
    assert sampled.pvalue == pytest.approx(exact.pvalue, abs=0.012)


@needs_data
@pytest.mark.parametrize(
    ("folder", "method", "statistic", "pvalue"),
    [
        ("vegan", "pearson", 0.3047454, pytest.approx(0.0003, abs=0.0002)),
        ("vegan", "spearman", 0.283791, pytest.approx(0.0008, abs=0.0003)),
        ("four-items", "pearson", 0.9148936170, 1 / 24),
        ("four-items", "spearman", 0.8316554899, 1 / 24),
    ],
)
def test_published_values(folder, method, statistic, pvalue):
    paths = sorted(
        path for path in (DATA / "mantel" / folder).iterdir() if "LICENSE" not in path.name
    )
    result = sy.stats.mantel(*map(np.loadtxt, paths), method=method, permutations=199_999, seed=0)
    assert result.statistic == pytest.approx(statistic, abs=5e-7)
    assert result.pvalue == pvalue
