import json
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import systematicity as sy
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from systematicity.analyses.mantel._learned import Regression
from systematicity.phonology._features import feature_costs, features

from .helpers import (
    BUNDLED,
    centred,
    correlation,
    first,
    naive_distances,
    numbered,
    plausible_rejections,
    random_words,
    scipy_meaning_distances,
)

edits = st.sampled_from(list(combinations(["a", "b", "c", ""], 2)))


@given(
    forms=st.lists(st.text("abcd", max_size=12), max_size=38),
    costs=st.dictionaries(edits, st.floats(0, 3)),
)
def test_weighted_distances_equal_the_dynamic_program(instruction_set, forms, costs):
    forms, costs = ["abcd", *forms], {("a", "d"): 0.5, ("b", "d"): 2, ("c", "d"): 1, **costs}
    assert_allclose(
        sy.edit_distances(forms, distance=sy.EditCosts.of(costs)),
        naive_distances(forms, costs),
        rtol=1e-6,
        atol=1e-8,
    )


@pytest.mark.parametrize("count", [40, 260])
def test_decimal_costs_keep_their_ties(count):
    rng = np.random.default_rng(0)
    lexicon = numbered(random_words(rng, count, "abc", longest=3), rng.normal(size=(count, 5)))
    tenths = {("a", "b"): Fraction(1, 10), ("b", "c"): Fraction(2, 10), ("a", "c"): Fraction(3, 10)}
    expected, costs = naive_distances(lexicon.forms, tenths), sy.EditCosts.of(tenths)
    assert_array_equal(sy.edit_distances(lexicon.forms, distance=costs), expected)
    rho = correlation(expected, scipy_meaning_distances(centred(lexicon.vectors)), "spearman")
    assert sy.mantel(lexicon, distance=costs).statistic == pytest.approx(rho, abs=1e-6)


def test_features_equal_panphons():
    table = pytest.importorskip("panphon").FeatureTable()
    for ours, theirs in {
        "p": "p",
        "tʃ": "t͡ʃ",
        "ɚ": "ə˞",
        "kʷʰ": "kʷʰ",
        "aˑ": "aː",
        "n͈": "n",
    }.items():
        assert features(ours).tolist() == table.fts(theirs).numeric()


def test_features_cover_english(english):
    assert_array_equal(features("aɪ"), (features("a") + features("ɪ")) / 2)
    near, far, _ = sy.edit_distances(["pa", "ba", "aa"], distance="features")
    assert (near, far > 0.7) == (1 / 12, True)
    assert len(feature_costs(sorted(set().union(*english.forms))).symbols) == 41 + 1


def test_features_serve_every_analysis_and_report_what_is_unknown(english):
    base = first(english, 300)
    lexicon = numbered([("☃", "a"), *base.forms[1:]], base.vectors, columns={"all": [1] * 300})
    with pytest.warns(UserWarning, match="☃"):
        distances = sy.edit_distances(lexicon.forms, distance="features")
    expected = correlation(distances, scipy_meaning_distances(centred(lexicon.vectors)), "spearman")
    for result in (
        sy.mantel(lexicon, distance="features"),
        sy.word_scores(lexicon, distance="features"),
        sy.local_mantel(lexicon, by="all", distance="features", groupings=1),
    ):
        assert result.statistic == pytest.approx(expected, abs=1e-6)
        assert "☃" in result.origin.notes[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sy.EditCosts.of({("a", "b"): -1}), "cannot be -1"),
        (lambda: sy.EditCosts.of({("a", "b"): 1, ("b", "a"): 2}), "both ways"),
        (lambda: sy.edit_distances(["дом", "кот"], distance="features"), "need forms in IPA"),
        (lambda: sy.edit_distances(["a", "b"], distance="learned"), "needs meanings"),
        (
            lambda: sy.edit_distances(["a", "b"], distance=sy.EditCosts.of({("x", "y"): 2})),
            "costs are for",
        ),
    ],
)
def test_bad_costs(call, message):
    with pytest.raises(sy.InputError, match=message):
        call()


def test_the_gradient_equals_finite_differences(english):
    rng, problem = np.random.default_rng(0), Regression(first(english, 60), threads=1)
    costs = rng.uniform(0.5, 1.5, len(problem.symbols) * (len(problem.symbols) - 1) // 2)
    step = 1e-4 * np.sign(problem.loss(costs)[1]) * rng.random(len(costs))
    change = (problem.loss(costs + step)[0] - problem.loss(costs - step)[0]) / 2
    assert problem.loss(costs)[1] @ step == pytest.approx(change, rel=0.005)


def consonants_mean(count, seed):
    """A form is two consonants that tell its meaning, and two vowels that tell nothing."""
    rng = np.random.default_rng(seed)
    consonants, vowels = rng.integers(4, size=(2, count, 2))
    forms = [
        "ptks"[c] + "aeio"[v] + "ptks"[d] + "aeio"[w]
        for (c, d), (v, w) in zip(consonants, vowels, strict=True)
    ]
    return numbered(
        forms, np.eye(4)[consonants].reshape(count, 8) + 0.4 * rng.normal(size=(count, 8))
    )


def test_learned_costs_find_the_edits_that_matter():
    lexicon = consonants_mean(300, 0)
    result = sy.mantel(lexicon, distance="learned", seed=0)
    costs = result.costs.table.set_index(["from", "to"]).cost
    assert min(costs[pair] for pair in combinations("kpst", 2)) > max(
        costs[pair] for pair in combinations("aeio", 2)
    )
    assert result.statistic > sy.mantel(lexicon).statistic + 0.1
    assert result.n + len(result.left_out) == 300
    assert 140 < result.n <= 150
    assert result.costs.plot().axes[0].images[0].get_array().shape == (9, 9)


def test_learned_costs_find_nothing_in_shuffled_meanings():
    tests = (
        sy.mantel(
            consonants_mean(100, seed).shuffled(seed), distance="learned", permutations=99, seed=0
        )
        for seed in range(60)
    )
    assert sum(test.pvalue <= 0.05 for test in tests) <= plausible_rejections(60)


def test_a_cost_table_on_the_command_line(command, english, tmp_path):
    (tmp_path / "costs.csv").write_text("from;to;cost\ng;k;0,25\nh;;0,5\n")
    inputs = (*BUNDLED, "--max-length", 3, "--json")
    printed = command(
        "mantel", *inputs, "--costs", tmp_path / "costs.csv", "--plot-costs", tmp_path / "costs.svg"
    )
    costs = sy.EditCosts.of({("ɡ", "k"): 0.25, ("h", ""): 0.5})
    assert (
        json.loads(printed)["statistic"]
        == sy.mantel(english.filter(max_length=3), distance=costs, seed=0).statistic
    )
    assert b"<svg" in (tmp_path / "costs.svg").read_bytes()


@pytest.mark.parametrize("seed", range(4))
def test_a_form_too_long_to_weigh_is_refused_in_either_half(seed):
    base = consonants_mean(120, 0)
    lexicon = numbered(["pa" * 501, *base.forms[1:]], base.vectors)
    with pytest.raises(sy.InputError, match="up to 1,000 segments"):
        sy.mantel(lexicon, distance="learned", seed=seed)
