import numpy as np
import pytest
import systematicity as sy
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from .helpers import plausible_rejections


@pytest.mark.parametrize(
    ("values", "permutations", "pvalue"),
    [
        ([0.1, 0.2, -0.3, 0.4, -0.4], 100_000, 18 / 32),
        ([1, 2, 3, 4, 5, 6], 100_000, 1 / 64),
        (range(1, 21), 9, 0.1),
        ([0, 0, 0], 99, 1),
    ],
)
def test_known_answers(values, permutations, pvalue):
    result = sy.stats.sign_flip(values, permutations=permutations, alternative="greater", seed=0)
    assert result.pvalue == pvalue


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=13))
def test_exact_p_equals_whole_number_arithmetic(tenths):
    signs = 1 - 2 * (np.arange(2 ** len(tenths))[:, None] >> np.arange(len(tenths)) & 1)
    sums = signs @ tenths
    for alternative, tail in {"greater": sums, "less": -sums, "two-sided": abs(sums)}.items():
        result = sy.stats.sign_flip(np.array(tenths) / 10, alternative=alternative)
        assert result.pvalue == np.mean(tail >= tail[0])
    assert_allclose(result.null_distribution, sums / 10 / len(tenths), atol=1e-15)


def test_many_tied_values_give_the_binomial_p():
    values = np.repeat([0.1, -0.1], [5060, 4940])
    result = sy.stats.sign_flip(values, alternative="greater", seed=0)
    assert result.pvalue == pytest.approx(stats.binom.sf(5059, 10_000, 0.5), abs=0.003)
    assert result.pvalue == (1 + np.sum(result.null_distribution > 0.001199)) / 100_001


def test_level_and_power():
    rng = np.random.default_rng(0)
    null, shifted = (
        [
            sy.stats.sign_flip(rng.normal(mean, size=100), permutations=199, seed=seed).pvalue
            for seed in range(500)
        ]
        for mean in (0, 0.4)
    )
    assert np.sum(np.array(null) <= 0.05) <= plausible_rejections(500)
    assert np.mean(np.array(shifted) <= 0.05) > 0.9


def test_threads_do_not_change_the_null():
    values = np.random.default_rng(0).normal(size=300)
    one, three = (sy.stats.sign_flip(values, seed=1, threads=count) for count in (1, 3))
    assert_array_equal(one.null_distribution, three.null_distribution)


@pytest.mark.parametrize(
    ("values", "message"), [([], "shape"), ([1, np.nan], r"values\[1\] is nan")]
)
def test_bad_values(values, message):
    with pytest.raises(sy.InputError, match=message):
        sy.stats.sign_flip(values)
