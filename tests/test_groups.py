"""PERMANOVA and ANOSIM."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from skbio import DistanceMatrix
from skbio.stats import distance as skbio

from .helpers import plausible_rejections

TESTS = [sy.stats.permanova, sy.stats.anosim]


def sites(count, seed, effect=0.0):
    """Sites differ much, and each has more of one group."""
    rng, strata = np.random.default_rng(seed), np.arange(count) % 4
    groups = np.where(rng.random(count) < 0.4, strata % 3, rng.integers(3, size=count))
    points = rng.normal(size=(count, 3)) + 2 * strata[:, None] + effect * np.eye(3)[groups]
    return pdist(points), groups, strata


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("count", [12, 45, 300, 1500])
def test_results_equal_scikit_bios(test, count, instruction_set):
    distances, groups, _ = sites(count, 0)
    square = squareform(distances.round(1))
    draws = 999 if count < 300 else 0
    theirs = getattr(skbio, test.__name__)(
        DistanceMatrix(square), groups, permutations=draws, seed=0
    )
    ours = test(square, groups, seed=0)
    assert ours.statistic == pytest.approx(theirs["test statistic"], rel=1e-9)
    if draws:
        assert ours.pvalue == pytest.approx(theirs["p-value"], abs=0.05)


def test_r_squared_is_that_of_an_analysis_of_variance():
    values, groups = np.random.default_rng(0).normal(size=50), np.arange(50) % 3
    fitted = pd.Series(values).groupby(groups).transform("mean")
    result = sy.stats.permanova(pdist(values[:, None]), groups)
    assert result.r_squared == pytest.approx(fitted.var(ddof=0) / values.var())


@pytest.mark.parametrize("test", TESTS)
def test_strata_give_all_their_arrangements(test):
    distances, groups = sites(7, 0)[0], np.array(list("aabbcab"))
    every = [
        test(distances, groups[[*first, *second]], permutations=1).statistic
        for first in permutations(range(3))
        for second in permutations(range(3, 7))
    ]
    result = test(distances, groups, list("xxxyyyy"))
    assert_allclose(np.sort(result.null_distribution), np.sort(every), atol=1e-12)
    assert result.pvalue == np.mean(np.array(every) >= every[0] - 1e-12)


@pytest.mark.parametrize("test", TESTS)
def test_level_and_power(test):
    def rejections(trials, effect, is_held):
        samples = (sites(140, seed, effect) for seed in range(trials))
        tests = (test(x, g, s if is_held else None, permutations=99, seed=0) for x, g, s in samples)
        return sum(result.pvalue <= 0.05 for result in tests)

    assert rejections(300, 0, True) <= plausible_rejections(300)
    assert rejections(200, 0, False) > plausible_rejections(200)
    assert rejections(40, 1.5, True) >= 36


@pytest.mark.parametrize("test", TESTS)
def test_groups_are_aligned_by_label(test):
    distances, groups, _ = sites(20, 0)
    ids = [f"s{number}" for number in range(20)]
    frame, labels = pd.DataFrame(squareform(distances), ids, ids), pd.Series(groups, ids)
    expected = test(distances, groups, seed=0).to_dict()
    assert test(frame, labels[::-1], seed=0).to_dict() == expected
    with pytest.raises(sy.InputError, match=r"Missing: 's0'.*common"):
        test(frame, labels[1:])
    assert test(frame, labels[1:], common=True).n == 19


@pytest.mark.parametrize(
    ("groups", "strata", "message"),
    [
        ("aaaa", None, "two or more groups"),
        ("abcd", None, "two or more items"),
        ("aab", None, "groups has 3"),
        (["a", None, "b", "b"], None, "Item 1 has no group"),
        ("aabb", "xxyy", "lies in one group"),
    ],
)
@pytest.mark.parametrize("test", TESTS)
def test_bad_groups(test, groups, strata, message):
    with pytest.raises(sy.InputError, match=message):
        test([1, 4, 5, 3, 4, 1], list(groups), strata and list(strata))


def test_groups_with_no_spread_have_an_infinite_ratio():
    result = sy.stats.permanova([0, 1, 1, 1, 1, 0], list("aabb"))
    assert (result.statistic, result.r_squared, result.pvalue) == (np.inf, 1, 1 / 3)
