import json

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
import torch
from numpy.testing import assert_allclose
from scipy import stats
from systematicity._resources import Resources
from systematicity.analyses.phonesthemes._affixes import swap_test
from systematicity.stats._sources import Shuffling

from .helpers import BUNDLED, first, numbered
from .planted import with_phonestheme, with_synonyms


def backwards(lexicon):
    return sy.Lexicon(
        [form[::-1] for form in lexicon.forms], lexicon.vectors, lexicon.words, lexicon.pos
    )


@pytest.fixture(scope="module")
def study(english):
    """Shuffled meanings, but for a planted prefix and a planted suffix."""
    lexicon = with_phonestheme(first(english, 600).shuffled(0), 1, onset=("ʒ", "w", "ʊ"))
    lexicon = backwards(with_phonestheme(backwards(lexicon), 2, onset=("x", "ŋ")))
    fit = sy.information(lexicon, given="pos", seed=0)
    return lexicon, fit, sy.phonesthemes(lexicon, fit=fit, min_words=8, seed=0)


def test_planted_affixes_are_found_and_listed_once(study):
    _, _, result = study
    assert (
        {"ʒwʊ-", "-ŋx"} <= set(result.table.query("significant").affix) <= {"ʒwʊ-", "-ŋx", "-ʊŋx"}
    )
    assert "ʒw-" not in set(result.table.affix)
    assert result.tested > 10
    assert_allclose(result.table.pvalue, result.table[["paper_pvalue", "swap_pvalue"]].max(axis=1))
    assert_allclose(result.table.qvalue, stats.false_discovery_control(result.table.pvalue))


def test_a_score_is_the_mean_information_of_the_affixs_phones(study):
    lexicon, fit, result = study
    members = {
        word
        for word, form in zip(lexicon.words, lexicon.forms, strict=True)
        if form[:2] == ("ʒ", "w")
    }
    row, positions = result.table.set_index("affix").loc["ʒwʊ-"], fit.positions
    onsets = positions[positions.word.isin(members) & (positions.position <= 3)]
    bits = onsets.groupby("word", sort=False).information.mean()
    gains = result.models.onset_gains(np.flatnonzero(np.isin(lexicon.words, bits.index)), 3)
    assert row.score == pytest.approx(gains.mean())
    # In the other folds, `information` found the meanings of no use on the whole.
    assert (bits != 0).sum() > 5
    assert_allclose(gains[bits != 0], bits[bits != 0], rtol=1e-5)
    assert set(row.examples.split(", ")) < members
    assert not set(row.neighbours.split(", ")) & members


def test_swapping_in_a_words_own_onset_gives_its_held_out_bits(study, monkeypatch):
    monkeypatch.setattr("systematicity.analyses.information._models.LEAST_GAIN", -np.inf)
    lexicon, fit, _ = study
    distinct = {form[:size]: row for row, form in enumerate(lexicon.forms[::23]) for size in (1, 3)}
    onsets = [(23 * row, len(onset)) for onset, row in distinct.items()]
    swapped = dict(fit.models.bits_under_every_meaning(onsets, torch.device("cpu")))
    by_word = fit.positions.groupby("word", sort=False).conditional_bits.agg(list).tolist()
    assert_allclose(
        [swapped[place][row] for place, (row, _) in enumerate(onsets)],
        [sum(by_word[row][:length]) for row, length in onsets],
        rtol=1e-5,
    )


def test_shuffled_meanings_give_no_discovery(english):
    lexicons = (
        with_synonyms(english.sampled(100, seed), 0.2, seed).shuffled(seed) for seed in range(8)
    )
    for lexicon in lexicons:
        result = sy.phonesthemes(
            lexicon, lengths=[1], sides="prefix", min_words=5, permutations=9999, seed=0
        )
        assert f"none of the {result.tested} affixes large enough" in str(result)
        assert result.tested > 5


def test_ratings(study, tmp_path):
    _, fit, result = study
    rated = fit.table.iloc[::2]
    noise = np.random.default_rng(0).normal(0, 0.05, len(rated))
    ratings = pd.DataFrame({"Word": rated.word.str.upper(), "fit": rated.information + noise})
    ratings.to_csv(tmp_path / "ratings.csv", sep=";", decimal=",")
    agreement = sy.compare_ratings(
        result, tmp_path / "ratings.csv", column="fit", within=None, permutations=199, seed=0
    )
    assert agreement.words.statistic == pytest.approx(
        stats.spearmanr(rated.information, ratings.fit).statistic
    )
    assert (agreement.words.rated, agreement.words.total, agreement.words.pvalue) == (
        300,
        600,
        0.005,
    )
    by_row = ratings.fit.reindex(range(600))
    means = np.array(
        [by_row[rows].mean() if by_row[rows].count() >= 3 else np.nan for rows in result.members]
    )
    assert agreement.affixes.statistic == pytest.approx(
        stats.spearmanr(result.table.score, means, nan_policy="omit").statistic
    )
    rng = np.random.default_rng(1)
    nulls = [
        sy.compare_ratings(
            result, dict(zip(rated.word, rng.random(300), strict=True)), permutations=39, seed=n
        )
        for n in range(60)
    ]
    assert (
        max(
            sum(getattr(null, part).pvalue <= 0.05 for null in nulls)
            for part in ("words", "affixes")
        )
        <= 9
    )


def test_ratings_are_compared_beyond_length_and_part_of_speech(study):
    lexicon, fit, result = study
    noise = np.random.default_rng(0).normal(size=len(lexicon))
    words = fit.table.assign(length=lexicon.lengths, pos=lexicon.pos)
    words["rating"] = words.length + 3 * words.information + noise
    found = sy.compare_ratings(result, words[["word", "rating"]], permutations=199, seed=0)

    def beyond_strata(values):
        return values - values.groupby([words.length, words.pos]).transform("mean")

    ranks = words[["rating", "information"]].rank().apply(beyond_strata)
    assert found.words.statistic == pytest.approx(ranks.rating.corr(ranks.information))
    assert (found.words.pvalue, found.within) == (0.005, ("length", "pos"))
    words["rating"] = beyond_strata(words.rating)
    affixes = pd.DataFrame(
        [words.loc[rows, ["rating", "length"]].mean() for rows in result.members]
    )
    inverse = np.linalg.inv(affixes.assign(score=result.table.score).round(12).corr("spearman"))
    partial = -inverse[0, 2] / np.sqrt(inverse[0, 0] * inverse[2, 2])
    assert found.affixes.statistic == pytest.approx(partial)


def test_ratings_hold_length_however_it_is_written(study):
    lexicon, _, result = study
    ratings = dict(zip(lexicon.words, np.random.default_rng(0).random(len(lexicon)), strict=True))
    lower, capital = (
        sy.compare_ratings(result, ratings, within=name, permutations=99, seed=0)
        for name in ("length", "Length")
    )
    assert lower.affixes == capital.affixes


def test_ratings_that_only_follow_length_agree_with_nothing(study):
    lexicon, _, result = study
    found = sy.compare_ratings(result, dict(zip(lexicon.words, lexicon.lengths / 7, strict=True)))
    assert np.isnan([found.words.pvalue, found.affixes.pvalue]).all()


def test_word_scores_carry_the_fitted_bits(study, english):
    lexicon, fit, _ = study
    table = sy.word_scores(lexicon, fit=fit).table.set_index("word")
    assert_allclose(table.information[fit.table.word], fit.table.information)
    with pytest.raises(sy.InputError, match="same lexicon"):
        sy.phonesthemes(first(english, 600), fit=fit)


@pytest.mark.parametrize("options", [{"given": None}, {"given": "length"}, {"unit": "pos"}])
def test_a_control_that_the_fit_lacks_is_refused(study, options):
    lexicon, fit, _ = study
    with pytest.raises(sy.InputError, match="cannot be used with a fit"):
        sy.phonesthemes(lexicon, fit=fit, **options)


def test_the_swap_test_holds_length():
    rng = np.random.default_rng(0)
    lengths = rng.integers(3, size=600)
    affixed = np.flatnonzero((lengths == 2) & (rng.random(600) < 0.2))
    scores, cells = lengths + rng.normal(size=600), np.zeros(600, int)
    free, held = (
        swap_test(scores, cells, affixed, Shuffling(999, 0, strata), Resources())
        for strata in (None, lengths.astype(np.uint32))
    )
    assert free == 0.001
    assert held > 0.05


def test_the_command_with_nothing_large_enough(command, tmp_path):
    (tmp_path / "r.csv").write_text("word,rating\nsay,1\nsee,2\nmake,4\nknow,3\n")
    inputs = (*BUNDLED, "--where", "frequency > 700")
    printed = json.loads(
        command(
            "phonesthemes", *inputs, "--lengths", 3, 4, "--ratings", tmp_path / "r.csv", "--json"
        )
    )
    assert (printed["tested"], printed["given"], printed["ratings"]["words"]["rated"]) == (
        0,
        "pos",
        4,
    )


def test_affixes_that_are_spelled_alike_keep_their_own_rows():
    forms = [(*onset, str(row)) for row in range(50) for onset in (["ts", "a"], ["t", "s", "a"])]
    lexicon = numbered([*forms, ("t", "s", "o")], np.random.default_rng(0).normal(size=(101, 4)))
    result = sy.phonesthemes(lexicon, sides=["prefix"], permutations=99, seed=0)
    assert set(result.table.affix) == {"ts a-", "t s a-", "t s-"}
