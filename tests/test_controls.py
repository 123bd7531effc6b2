"""The excess within strata, the jackknife intervals and word scores."""

import json

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import squareform
from systematicity._resources import Resources

from .helpers import (
    BUNDLED,
    block_residuals,
    centred,
    correlation,
    excess,
    first,
    numbered,
    plausible_rejections,
    random_lexicon,
    rapidfuzz_distances,
    scipy_meaning_distances,
)
from .planted import linked_by_length, linked_by_onset


@pytest.mark.parametrize("count", [100, 150])
def test_within_length_removes_what_length_explains(count):
    def rejections(trials, **options):
        tests = (
            sy.mantel(linked_by_length(count, seed), permutations=99, seed=seed, **options)
            for seed in range(trials)
        )
        return sum(test.pvalue <= 0.05 for test in tests)

    assert rejections(20, within=None) == 20
    assert 3 <= rejections(250) <= plausible_rejections(250)


def test_a_real_effect_survives_the_controls(english):
    lexicon = first(english, 1500)
    options = {"within": ["length", "pos", "frequency"], "permutations": 99, "seed": 0}
    one, two = (sy.mantel(lexicon, threads=threads, **options) for threads in (1, 2))
    assert one.pvalue == 0.01
    assert 0 < one.excess < one.statistic
    assert one.statistic == pytest.approx(sy.mantel(lexicon).statistic, abs=1e-12)
    assert_array_equal(one.null_distribution, two.null_distribution)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_the_null_mean_is_that_of_every_arrangement(method):
    base = random_lexicon(10)
    lexicon = sy.Lexicon(base.forms, base.vectors, columns={"kind": list("aabacbbdca")})
    result = sy.mantel(lexicon, within="kind", method=method)
    assert result.exact
    assert result.null_mean == pytest.approx(result.null_distribution.mean(), abs=1e-14)
    assert result.excess == result.statistic - result.null_mean


def test_the_excess_is_printed_first(english):
    result = sy.mantel(first(english, 400), seed=0)
    _, effect, whole, explained, *_ = str(result).splitlines()
    assert effect.split()[:2] == ["excess", f"{result.excess:.4g}"]
    assert f"{result.excess_interval[0]:.4g} to" in effect
    assert f"{result.statistic:.4g}" in whole
    assert f"{result.null_mean / result.statistic:.0%}" in explained


def test_a_few_movable_words_need_no_matrix(monkeypatch):
    monkeypatch.setattr(Resources, "free_memory", staticmethod(lambda: 10**7))
    lexicon = numbered(
        random_lexicon(200).forms * 25, np.random.default_rng(0).normal(size=(5000, 3))
    )
    lexicon.columns["kind"] = np.array([f"k{max(n, 3)}" for n in range(5000)], object)
    assert sy.mantel(lexicon, within="kind").permutations == 24
    with pytest.raises(sy.InputError, match=r"needs 0\.1 GB"):
        sy.semantic_distances(lexicon.vectors)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize(("count", "kinds"), [(20, 1), (75, 1), (20, 6), (75, 50), (170, 3)])
def test_scores_equal_leaving_each_word_out(english, method, count, kinds, instruction_set):
    base, strata = first(english, count), np.random.default_rng(0).integers(kinds, size=count)
    lexicon = sy.Lexicon(base.forms, base.vectors, base.words, columns={"kind": map(str, strata)})
    x, y = rapidfuzz_distances(base.forms), scipy_meaning_distances(centred(base.vectors))
    x, y = (stats.rankdata(d) if method == "spearman" else d for d in (x, y))
    whole, squares = excess(x, y, strata), (squareform(x), squareform(y))
    others = [np.delete(np.arange(count), row) for row in range(count)]
    without = np.array(
        [excess(*(squareform(m[np.ix_(o, o)]) for m in squares), strata[o]) for o in others]
    )
    products = squareform(block_residuals(x, strata) * block_residuals(y, strata)) / len(x)
    own_pairs = pd.DataFrame({"x": squares[0][1], "y": squares[1][1]}).drop(1)
    own_pairs -= own_pairs.groupby(strata[others[1]]).transform("mean")

    table = sy.word_scores(lexicon, within="kind", method=method).table
    table = table.set_index("word").loc[list(lexicon.words)]
    assert_allclose(table.contribution, whole - without, atol=1e-10)
    assert_allclose(table.share, products.sum(axis=1) / 2, atol=1e-12)
    assert table.correlation.iloc[1] == pytest.approx(own_pairs.x.corr(own_pairs.y))
    result = sy.mantel(lexicon, within="kind", method=method, permutations=9)
    assert result.excess == pytest.approx(whole, abs=1e-12)
    if kinds > 1:
        margin = stats.t.ppf(0.975, count - 1) * np.sqrt((count - 1) * np.var(without))
        assert_allclose(np.subtract(result.excess_interval, whole), [-margin, margin], rtol=1e-5)


@pytest.mark.parametrize(("method", "tolerance"), [("pearson", 1e-6), ("spearman", 0.04)])
@pytest.mark.parametrize("count", [75, 76])
def test_the_interval_equals_a_jackknife_done_by_hand(method, tolerance, count):
    lexicon = linked_by_length(count, 0)
    samples = (lexicon.select(np.arange(count) != row, "deleted") for row in range(count))
    without = [
        correlation(rapidfuzz_distances(own.forms), scipy_meaning_distances(own.vectors), method)
        for own in samples
    ]
    margin = stats.t.ppf(0.975, count - 1) * np.sqrt((count - 1) * np.var(without))
    for within in (None, "length"):
        result = sy.mantel(lexicon, method=method, within=within, center=False, permutations=9)
        assert_allclose(
            np.subtract(result.interval, result.statistic), [-margin, margin], rtol=tolerance
        )


def test_the_interval_covers_the_whole_lexicons_correlation(english):
    options = {"protocol": "paper", "permutations": 1}
    truth = sy.mantel(english, **options).statistic
    samples = (english.sampled(150, seed) for seed in range(200))
    low, high = np.transpose([sy.mantel(sample, **options).interval for sample in samples])
    assert np.mean((low < truth) & (truth < high)) >= 0.93


def test_the_excess_interval_covers_the_populations_excess():
    population = linked_by_onset(4000, 0)
    truth = sy.mantel(population, permutations=1).excess
    samples = (population.sampled(200, seed) for seed in range(200))
    low, high = np.transpose([sy.mantel(one, permutations=1).excess_interval for one in samples])
    assert np.mean((low < truth) & (truth < high)) >= 0.93
    assert low.min() > 0


def test_the_commands(command, english, tmp_path):
    inputs = (*BUNDLED, "--where", "frequency > 200")
    lexicon = english.filter("frequency > 200")
    printed = json.loads(command("mantel", *inputs, "--within", "length,pos", "--json"))
    assert printed["excess"] == sy.mantel(lexicon, within=["length", "pos"], seed=0).excess
    assert sy.word_scores(lexicon).table.word[0] in command(
        "words", *inputs, "--table", tmp_path / "all.csv"
    )
    assert len((tmp_path / "all.csv").read_text("utf-8").splitlines()) == len(lexicon) + 1


def test_a_files_own_length_does_not_replace_the_forms():
    base = linked_by_length(100, 0)
    lexicon = numbered(base.forms, base.vectors, columns={"length": [3] * 100})
    assert (
        sy.mantel(lexicon, within="Length", seed=0).excess
        == sy.mantel(base, within="length", seed=0).excess
    )
