import json

import numpy as np
import pytest
import systematicity as sy
from numpy.testing import assert_array_equal
from scipy import stats

from .helpers import (
    centred,
    correlation,
    first,
    plausible_rejections,
    random_lexicon,
    random_words,
    rapidfuzz_distances,
    scipy_meaning_distances,
)
from .real_data import needs_data, russian


@needs_data
@pytest.mark.parametrize(
    ("name", "words", "rho"),
    [
        ("Mono", 1159, 0.0432109),
        ("Bi_NoDim", 2337, 0.0432100),
        ("Bi", 2564, 0.0535463),
        ("All", 5841, 0.1124624),
    ],
)
def test_russian_nouns(name, words, rho):
    result = sy.mantel(russian(name), protocol="paper", permutations=999, seed=0)
    assert (result.n, result.pvalue) == (words, 0.001)
    assert result.statistic == pytest.approx(rho, abs=2e-7)


def shaped_vectors(shape, rng, count):
    noise = rng.normal(size=(count, 20))
    return {
        "ordinary": noise,
        "crowded": 1 + 1e-4 * noise,
        "two crowds": 1e-3 * noise + rng.normal(size=(2, 20))[rng.integers(2, size=count)],
        "flat": noise[:, :2],
        "sparse": noise * (rng.random(noise.shape) < 0.2) + np.eye(20)[np.arange(count) % 20],
        "whole numbers": np.c_[rng.integers(-1, 2, (count, 19)), np.ones(count)],
    }[shape]


@pytest.mark.parametrize("method", ["spearman", "pearson"])
@pytest.mark.parametrize("count", [4, 10, 33, 257, 700])
@pytest.mark.parametrize(
    "shape", ["ordinary", "crowded", "two crowds", "flat", "sparse", "whole numbers"]
)
def test_the_statistic_equals_scipy(shape, count, method):
    rng = np.random.default_rng(count + 1)
    lexicon = sy.Lexicon(random_words(rng, count), shaped_vectors(shape, rng, count)).distinct()
    meanings = scipy_meaning_distances(lexicon.vectors)
    if shape == "whole numbers":
        meanings = meanings.round(12)  # SciPy's rounding splits true ties.
    expected = correlation(rapidfuzz_distances(lexicon.forms), meanings, method)
    result = sy.mantel(lexicon, protocol="paper", method=method, permutations=9, seed=0)
    assert result.statistic == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("method", ["spearman", "pearson"])
def test_normalized_distance_and_unclipped_cosine(english, method, instruction_set):
    lexicon = first(english, 900)
    forms = rapidfuzz_distances(lexicon.forms, normalized=True).round(12)
    meanings = scipy_meaning_distances(centred(lexicon.vectors), clip=False)
    expected = correlation(forms, meanings, method)
    result = sy.mantel(lexicon, method=method, distance="normalized", clip=False, seed=0)
    assert result.statistic == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("count", "permutations"), [(20, 199), (60, 199), (150, 49)])
def test_p_is_uniform_under_the_null_on_sorted_words(english, count, permutations):
    rows = sorted(range(count), key=lambda row: (len(english.forms[row]), english.forms[row]))
    lexicon = sy.Lexicon([english.forms[row] for row in rows], english.vectors[rows])
    pvalues = np.array(
        [
            sy.mantel(
                lexicon.shuffled(seed), within=None, permutations=permutations, seed=seed, threads=1
            ).pvalue
            for seed in range(600)
        ]
    )
    tenths = np.bincount(np.ceil(pvalues * 10 - 1e-9).astype(int))[1:]
    assert stats.chisquare(tenths).pvalue > 0.001
    assert np.sum(pvalues <= 0.05) <= plausible_rejections(len(pvalues))


def test_the_order_of_the_words_does_not_change_the_null():
    rng = np.random.default_rng(0)
    words = sorted(random_words(rng, 300), key=len)
    vectors = rng.normal(size=(300, 8)) + np.linspace(0, 2, 300)[:, None]
    x, y = (
        stats.zscore(stats.rankdata(distances))
        for distances in (rapidfuzz_distances(words), scipy_meaning_distances(vectors))
    )
    square, (i, j) = np.zeros((300, 300)), np.triu_indices(300, 1)
    square[i, j] = square[j, i] = x
    orders = (rng.permutation(300) for _ in range(600))
    independent = [np.mean(square[order[i], order[j]] * y) for order in orders]
    result = sy.mantel(sy.Lexicon(words, vectors), protocol="paper", permutations=2999, seed=0)
    assert stats.ks_2samp(result.null_distribution, independent).pvalue > 0.001


def test_a_planted_effect_is_found():
    def pvalue(seed):
        lexicon = random_lexicon(150, seed)
        onsets = np.array(
            [[form[0] == letter for letter in "aeioukptmnsx"] for form in lexicon.forms]
        )
        return sy.mantel(sy.Lexicon(lexicon.forms, lexicon.vectors + 3 * onsets), seed=seed).pvalue

    assert sum(pvalue(seed) <= 0.05 for seed in range(20)) >= 18


@pytest.mark.parametrize("method", ["spearman", "pearson"])
@pytest.mark.parametrize("count", [30, 700])
def test_threads_do_not_change_the_result(count, method):
    one, *more = (
        sy.mantel(random_lexicon(count), method=method, seed=3, threads=n) for n in (1, 2, 5)
    )
    for other in more:
        assert (other.statistic, other.pvalue) == (one.statistic, one.pvalue)
        assert_array_equal(other.null_distribution, one.null_distribution)


def test_a_drawn_seed_is_recorded():
    lexicon = random_lexicon(50)
    result = sy.mantel(lexicon, permutations=99)
    again = sy.mantel(lexicon, permutations=99, seed=result.seed)
    assert_array_equal(again.null_distribution, result.null_distribution)


def test_words_left_out_are_listed_with_reasons():
    forms = ["cat", "dog", "hound", "", "bird", "fish", "mouse"]
    vectors = [[1, 0], [1, 1], [1, 1], [1, 2], [0, 0], [np.nan, 1], [1, 3]]
    result = sy.mantel(sy.Lexicon(forms, vectors), protocol="paper")
    assert (result.n, result.pairs, result.exact) == (3, 3, True)
    assert dict(result.left_out.to_numpy()) == {
        "": "with no form",
        "bird": "with a zero or non-finite vector",
        "fish": "with a zero or non-finite vector",
        "hound": "sharing another word's vector",
    }


def test_shuffling_keeps_synonyms_together():
    vectors = np.repeat(np.arange(1.0, 21).reshape(10, 2), 2, axis=0)
    shuffled = sy.Lexicon(list("abcdefghijklmnopqrst"), vectors).shuffled(0).vectors
    assert_array_equal(shuffled[::2], shuffled[1::2])
    assert_array_equal(np.sort(shuffled, axis=0), vectors)
    assert (shuffled != vectors).any()


@pytest.mark.parametrize("method", ["spearman", "pearson"])
def test_equal_distances_are_an_error(method):
    with pytest.raises(sy.InputError, match="All form distances are equal"):
        sy.mantel(sy.Lexicon(["bat", "cat", "hat", "mat"], np.eye(4) + np.arange(4)), method=method)
    with pytest.raises(sy.InputError, match="All meaning distances are equal"):
        sy.mantel(sy.Lexicon(random_lexicon(300).forms, np.eye(300)), method=method)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "kendall"},
        {"distance": "hamming"},
        {"alternative": "both"},
        {"permutations": 0},
        {"permutations": 10**9},
        {"permutations": 9.5},
        {"seed": -1},
        {"threads": 0},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(sy.InputError, match=next(iter(options))):
        sy.mantel(random_lexicon(9), **options)


def test_the_result_prints_converts_and_plots():
    lexicon = random_lexicon(40)
    result = sy.mantel(lexicon, permutations=99, seed=1)
    null = result.null_distribution
    assert result.z == pytest.approx((result.statistic - null.mean()) / null.std())
    assert result.pvalue == (1 + np.sum(null >= result.statistic)) / 100
    assert json.loads(json.dumps(result.to_dict()))["null_distribution"] == null.tolist()
    assert f"{result.statistic:.4g}" in str(result)
    assert "780 pairs" in result._repr_html_()
    assert result.plot().axes[0].lines[0].get_xdata()[0] == result.statistic


def test_vectors_at_an_odd_address_give_the_same_test(english):
    lexicon = english.sampled(100, seed=0)
    expected = sy.mantel(lexicon, seed=0).z
    vectors = lexicon.vectors
    moved = np.frombuffer(b" " + vectors.tobytes(), vectors.dtype, offset=1)
    lexicon.vectors = moved.reshape(vectors.shape)
    assert sy.mantel(lexicon, seed=0).z == expected
