"""Random subsets, cohesion and local Mantel tests."""

import json
from functools import partial
from itertools import combinations

import numpy as np
import pytest
import systematicity as sy
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from .helpers import (
    BUNDLED,
    centred,
    correlation,
    excess,
    first,
    numbered,
    plausible_rejections,
    rapidfuzz_distances,
    scipy_meaning_distances,
)
from .planted import with_phonestheme, with_synonyms


@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
def test_subset_means_approach_the_exact_p(alternative):
    tenths, subsets = np.array([1, 2, 3, 3, 4, 7, 9, 0, 5, 5]), [[0, 3], [2, 5, 6], [1], range(10)]
    result = sy.stats.subset_means(tenths / 10, subsets, alternative=alternative, seed=0)
    for subset, pvalue in zip(subsets, result.pvalue, strict=True):
        sums = np.array([tenths[list(subset)].sum(), *map(sum, combinations(tenths, len(subset)))])
        tail = {"greater": sums, "less": -sums, "two-sided": abs(10 * sums - 39 * len(subset))}[
            alternative
        ]
        assert pvalue == pytest.approx(np.mean(tail[1:] >= tail[0]), abs=0.005)


def test_subset_means_level_power_and_threads():
    values = np.random.default_rng(0).normal(size=20_000)
    subsets = np.split(np.arange(20_000), 1000)
    one, two = (
        sy.stats.subset_means(values, subsets, permutations=9999, seed=0, threads=n) for n in (1, 2)
    )
    assert_array_equal(one.pvalue, two.pvalue)
    assert np.sum(one.pvalue <= 0.05) <= plausible_rejections(1000)
    values[:1000] += 1
    assert np.mean(sy.stats.subset_means(values, subsets[:50], seed=0).pvalue <= 0.05) > 0.9


@pytest.mark.parametrize("subset", [[], [3], [-1], [0, 0], [0.5]])
def test_bad_subsets(subset):
    with pytest.raises(sy.InputError, match=r"subsets\[1\]"):
        sy.stats.subset_means([1, 2, 3], [[0], subset])


def test_qvalues_skip_what_was_not_tested():
    assert_allclose(sy.stats.qvalues([0.03, np.nan, 0.001, 0.04]), [0.04, np.nan, 0.003, 0.04])
    assert np.isnan(sy.stats.qvalues([np.nan])).all()
    with pytest.raises(sy.InputError, match="from 0 to 1, not 5"):
        sy.stats.qvalues([0.1, 5])


def test_cohesion_is_the_mean_cosine_against_random_groups(english):
    lexicon = first(english, 400)
    table = sy.cohesion(lexicon, ["st-", "-nd", "-æn-", "gɹ-", "ʒʒ-"], seed=0).table.set_index(
        "group"
    )
    texts, rng = [" ".join(form) for form in lexicon.forms], np.random.default_rng(0)
    finders = {
        "st-": lambda t: t.startswith("s t"),
        "-nd": lambda t: t.endswith("n d"),
        "-æn-": lambda t: "æ n" in t,
        "gɹ-": lambda t: t.startswith("ɡ ɹ"),
    }
    vectors, strata = centred(lexicon.vectors), 10 * lexicon.lengths + lexicon.classes("pos")

    def alike(rows):
        kinds, counts = np.unique(strata[rows], return_counts=True)
        pools = (np.flatnonzero(strata == kind) for kind in kinds)
        return np.concatenate(list(map(partial(rng.choice, replace=False), pools, counts)))

    for pattern, finds in finders.items():
        rows = np.flatnonzero(list(map(finds, texts)))
        groups = [rows, *(alike(rows) for _ in range(1500))]
        cosines = np.array(
            [1 - scipy_meaning_distances(vectors[g], clip=False).mean() for g in groups]
        )
        assert table.loc[pattern, "count"] == len(rows)
        assert table.loc[pattern, "cohesion"] == pytest.approx(cosines[0])
        assert table.loc[pattern, "pvalue"] == pytest.approx(
            np.mean(cosines >= cosines[0]), abs=0.04
        )
        assert table.loc[pattern, "z"] == pytest.approx(stats.zscore(cosines)[0], abs=0.15, rel=0.1)
    assert (table.loc["ʒʒ-", "count"], table.loc["ʒʒ-", "significant"]) == (0, False)


def test_known_english_phonesthemes_are_cohesive(english):
    assert sy.cohesion(english, "gl-,sl-", seed=0).table.significant.all()


def test_local_tests_equal_a_test_of_each_group(english):
    lexicon = first(english, 600)
    result = sy.local_mantel(lexicon, side="suffix", protocol="paper", seed=0)
    endings = np.array(
        ["-" + "".join(form[-2:]) if len(form) > 1 else "" for form in lexicon.forms]
    )
    assert result.tested + result.too_small + result.no_variance == len(set(endings) - {""})
    assert result.no_variance > 0
    for row in result.table.itertuples():
        group = lexicon.select(endings == row.group, "elsewhere")
        expected = correlation(
            rapidfuzz_distances(group.forms), scipy_meaning_distances(group.vectors), "spearman"
        )
        assert (row.count, row.exact) == (len(group), len(group) <= 7)
        assert row.statistic == pytest.approx(expected)
        assert row.pvalue == pytest.approx(
            sy.mantel(group, protocol="paper", seed=1).pvalue, abs=0 if row.exact else 0.03
        )
    assert result.statistic == pytest.approx(
        np.average(result.table.statistic, weights=result.table["count"])
    )
    assert result.plot().axes[0].has_data()


def test_local_tests_shuffle_within_strata_and_centre_on_the_whole_lexicon(english):
    lexicon = first(english, 600)
    vectors, result = centred(lexicon.vectors), sy.local_mantel(lexicon, length=1, seed=0)
    for row in result.table.itertuples():
        rows = np.flatnonzero([form[0] == row.group[:-1] for form in lexicon.forms])
        forms, strata = [lexicon.forms[at] for at in rows], lexicon.lengths[rows] * 10
        strata += lexicon.classes("pos")[rows]
        x, y = rapidfuzz_distances(forms), scipy_meaning_distances(vectors[rows])
        assert row.excess == pytest.approx(excess(stats.rankdata(x), stats.rankdata(y), strata))
        alone = sy.stats.mantel(x, y, method="spearman", strata=strata, seed=1)
        assert row.pvalue == pytest.approx(alone.pvalue, abs=0.03)


def test_one_group_of_all_words_equals_its_random_groups(english):
    base = first(english, 300)
    lexicon = sy.Lexicon(base.forms, base.vectors, columns={"kind": ["all"] * 300})
    result = sy.local_mantel(lexicon, by="kind", groupings=5)
    assert_allclose(result.null_distribution, sy.mantel(lexicon).excess, atol=1e-12)


def test_shuffled_meanings_give_few_discoveries(english):
    lexicons = (
        with_synonyms(english.sampled(250, seed), 0.5, seed).shuffled(seed) for seed in range(40)
    )
    results = [
        sy.local_mantel(lexicon, length=1, permutations=999, groupings=19, seed=0)
        for lexicon in lexicons
    ]
    for column in ("qvalue", "cohesion_qvalue"):
        assert sum(
            (result.table[column] <= 0.05).any() for result in results
        ) <= plausible_rejections(40)
    assert sum(result.pvalue <= 0.05 for result in results) <= plausible_rejections(40)


def test_planted_pockets_are_found(english):
    base = first(english, 800).shuffled(0)
    assert sy.cohesion(with_phonestheme(base, 0), seed=0).table.query(
        "significant"
    ).group.tolist() == ["ʒw-"]
    # Inside this group, the third segment tells the meaning.
    forms = [("ʒ", "w", *[f"#{row % 3}"] * 3) for row in range(30)] + list(base.forms[30:])
    vectors = base.vectors.copy()
    vectors[:30, :3] += 1000 * np.eye(3)[np.arange(30) % 3]
    result = sy.local_mantel(numbered(forms, vectors), seed=0)
    assert result.table.query("significant").group.tolist() == ["ʒw-"]


@pytest.mark.parametrize("analysis", [sy.cohesion, sy.local_mantel])
def test_no_discovery_says_how_many_groups_were_tested(english, analysis):
    result = analysis(first(english, 30), min_words=9)
    assert "none of the 0 groups large enough to test" in str(result)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["table"] == []
    assert not result.plot().axes[0].patches


def test_the_commands(command, english):
    inputs = (*BUNDLED, "--json")
    printed = json.loads(command("local", *inputs, "--by", "pos", "--max-length", 2))
    expected = sy.local_mantel(english.filter(max_length=2), by="pos", seed=0).to_dict()
    assert printed == expected
    assert {
        row["group"]
        for row in json.loads(command("cohesion", *inputs, "--patterns", "-mp,gl-"))["table"]
    } == {"-mp", "gl-"}


def test_a_pattern_with_a_symbol_that_no_word_has_is_refused(english):
    with pytest.raises(sy.InputError, match=r"No word has 'r'.*ɹ"):
        sy.cohesion(english, "str-")
