"""Strata, the jackknife interval and word scores."""

import json

import numpy as np
import pytest
import systematicity as sy
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import squareform
from systematicity._resources import Resources
from systematicity.analyses._strata import strata_of

from .helpers import (
    BUNDLED,
    correlation,
    first,
    plausible_rejections,
    random_lexicon,
    rapidfuzz_distances,
    scipy_meaning_distances,
)
from .planted import linked_by_length


@pytest.mark.parametrize("count", [100, 150])
def test_within_length_removes_what_length_explains(count):
    def rejections(trials, **options):
        tests = (
            sy.mantel(linked_by_length(count, seed), permutations=99, seed=seed, **options)
            for seed in range(trials)
        )
        return sum(test.pvalue <= 0.05 for test in tests)

    assert rejections(20) == 20
    assert 3 <= rejections(250, within="length") <= plausible_rejections(250)


def test_a_real_effect_survives_the_controls(english):
    lexicon, options = (
        first(english, 1500),
        {"within": ["length", "pos", "frequency"], "permutations": 99, "seed": 0},
    )
    one, two = (sy.mantel(lexicon, threads=threads, **options) for threads in (1, 2))
    assert one.pvalue == 0.01
    assert 0 < one.excess < one.statistic
    assert one.statistic == pytest.approx(sy.mantel(lexicon).statistic, abs=1e-12)
    assert_array_equal(one.null_distribution, two.null_distribution)


def test_numeric_columns_are_cut_into_bands():
    base = random_lexicon(100)
    rare = np.r_[np.zeros(40), np.arange(1, 56) / 7, [np.nan] * 5]
    columns = {"even": np.arange(100) / 3, "rare": rare, "typo": [*map(str, range(99)), "n.d."]}
    lexicon = sy.Lexicon(base.forms, base.vectors, columns=columns)
    assert np.bincount(strata_of(lexicon, ["even"], 4)[0]).tolist() == [25] * 4
    assert np.bincount(strata_of(lexicon, ["rare"], 10)[0])[[0, -1]].tolist() == [40, 5]
    with pytest.raises(sy.InputError, match="is not a number"):
        sy.mantel(lexicon, within="typo")


def test_a_matrix_that_cannot_fit_is_refused_with_its_size(monkeypatch):
    monkeypatch.setattr(Resources, "free_memory", staticmethod(lambda: 10**8))
    lexicon = sy.Lexicon(
        random_lexicon(200).forms * 100, np.random.default_rng(0).normal(size=(20_000, 2))
    )
    # Only the listing of every arrangement holds the pairs.
    lexicon.columns["kind"] = np.array([f"k{max(n, 3)}" for n in range(20_000)], object)
    with pytest.raises(sy.InputError, match=r"needs 6\.4 GB"):
        sy.mantel(lexicon, within="kind")


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("count", [20, 75])
def test_scores_equal_leaving_each_word_out(english, method, count):
    lexicon = first(english, count)
    x, y = rapidfuzz_distances(lexicon.forms), scipy_meaning_distances(lexicon.vectors)
    x, y = (squareform(stats.rankdata(d) if method == "spearman" else d) for d in (x, y))
    whole = correlation(squareform(x), squareform(y), "pearson")
    others = [np.delete(np.arange(count), row) for row in range(count)]
    without = np.array(
        [correlation(*(squareform(m[np.ix_(o, o)]) for m in (x, y)), "pearson") for o in others]
    )
    table = sy.word_scores(lexicon, method=method).table.set_index("word").loc[list(lexicon.words)]
    assert_allclose(table.contribution, whole - without, atol=1e-10)
    assert table.correlation.iloc[1] == pytest.approx(
        correlation(x[1, others[1]], y[1, others[1]], "pearson")
    )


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
        result = sy.mantel(lexicon, method=method, within=within, permutations=9)
        assert_allclose(
            np.subtract(result.interval, result.statistic), [-margin, margin], rtol=tolerance
        )


def test_the_interval_covers_the_whole_lexicons_correlation(english):
    truth = sy.mantel(english, permutations=1).statistic
    intervals = np.array(
        [sy.mantel(english.sampled(150, seed), permutations=1).interval for seed in range(200)]
    )
    assert np.mean((intervals[:, 0] < truth) & (truth < intervals[:, 1])) >= 0.93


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
    lexicon = sy.Lexicon(base.forms, base.vectors, columns={"length": [3] * 100})
    assert (
        sy.mantel(lexicon, within="Length", seed=0).excess
        == sy.mantel(base, within="length", seed=0).excess
    )
