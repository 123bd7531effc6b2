import json
from dataclasses import replace

import numpy as np
import pytest
import systematicity as sy
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from systematicity import _errors
from systematicity.analyses.information import _experiment, _models
from systematicity.analyses.information._experiment import Experiment
from systematicity.io._example import DATA
from systematicity.neural import _tuning
from systematicity.neural._recipe import default_recipe

from .helpers import first, numbered
from .planted import with_informative_onsets, with_synonyms


@pytest.fixture(scope="module")
def planted(english):
    lexicon, truth = with_informative_onsets(first(english, 1500), bits=1.0, seed=0)
    return sy.information(lexicon, seed=0), truth


def test_planted_information_is_recovered(planted):
    result, truth = planted
    # With 1,500 words, learning the effect costs about a fifth of it.
    assert 0.7 < result.mutual_information / truth < 1.05
    assert result.pvalue == 2 / 100_001
    by_position = result.positions.groupby("position")["information"].mean()
    assert by_position[1] == pytest.approx(1.0, abs=0.25)
    assert abs(by_position[3]) < 0.05


def test_the_figures_follow_from_the_table(planted):
    result, _ = planted
    table, positions = result.table, result.positions
    gains = table.entropy - table.conditional_entropy
    assert result.mutual_information == pytest.approx(gains.mean())
    assert result.uncertainty_coefficient == pytest.approx(gains.mean() / table.entropy.mean())
    assert result.cohens_d == pytest.approx(gains.mean() / gains.std())
    assert_allclose(
        result.interval, stats.norm.interval(0.95, gains.mean(), gains.sem()), atol=0.002
    )
    words = (positions.position == 1).cumsum()
    assert_allclose(
        positions.groupby(words).bits.sum() / (table.length.to_numpy() + 1), table.entropy
    )
    assert (positions.bits > 0).all()
    assert len(json.loads(json.dumps(result.to_dict()))["table"]) == 1500
    assert result.plot().axes[0].lines[1].get_ydata()[0] == pytest.approx(
        positions.information[positions.position == 1].mean()
    )


def test_shuffled_meanings_are_not_significant(english):
    lexicons = (
        with_synonyms(english.sampled(100, seed), 0.4, seed).shuffled(seed) for seed in range(12)
    )
    results = [sy.information(lexicon, seed=0) for lexicon in lexicons]
    assert min(result.pvalue for result in results) > 0.05
    negative = [result for result in results if result.mutual_information <= 0]
    assert negative
    assert all(result.pvalue == 1 for result in negative)


def test_useless_meanings_cost_little(english):
    result = sy.information(english.sampled(400, 0).shuffled(0), seed=0)
    assert abs(result.mutual_information) < 0.005
    assert f"meaning helped in {result.helped_folds} of 10 folds" in repr(result)


def test_given_removes_what_a_class_explains(english):
    base = first(english, 400)
    classes = np.arange(400) % 4
    forms = [(f"#{kind}", *form) for kind, form in zip(classes, base.forms, strict=True)]
    vectors = np.hstack([np.eye(4)[classes], base.shuffled(0).vectors / 1000])
    lexicon = sy.Lexicon(forms, vectors, columns={"gender": classes})
    assert sy.information(lexicon, seed=0).mutual_information > 0.25
    assert abs(sy.information(lexicon, given="gender", seed=0).mutual_information) < 0.03


def test_linked_words_share_a_fold(english):
    base = first(english, 300)
    forms, vectors, concepts = list(base.forms), base.vectors.copy(), np.arange(300)
    for start in range(0, 200, 4):
        forms[start + 1], vectors[start + 2], concepts[start + 3] = (
            forms[start],
            vectors[start + 1],
            start + 2,
        )
    lexicon = sy.Lexicon(forms, vectors, columns={"concept": concepts})
    ours, paper = (Experiment.plan(lexicon, None, protocol, 0) for protocol in ("default", "paper"))
    assert np.ptp(ours.folds[:200].reshape(-1, 4), axis=1).max() == 0
    assert np.ptp(np.bincount(ours.folds)) <= 1
    assert_array_equal(paper.folds[2:200:4], paper.folds[3:200:4])
    assert (paper.folds[0:200:4] != paper.folds[1:200:4]).any()
    splits = [job.split for job in ours.jobs(True)]
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(300))
    assert all(sorted(np.r_[s.train, s.valid, s.test]) == list(range(300)) for s in splits)


def test_components_come_from_the_training_words_alone(english):
    job = Experiment.plan(first(english, 200), None, "default", 0).jobs(True)[0]
    changed = job.meanings.vectors.copy()
    changed[job.split.test] = 1
    other = replace(job, meanings=replace(job.meanings, vectors=changed))
    assert_array_equal(job.context()[job.split.train], other.context()[job.split.train])


def test_a_large_linked_group_is_reported_or_refused(english):
    def plan(alike):
        forms = [("a",)] * alike + list(english.forms[alike:200])
        return Experiment.plan(sy.Lexicon(forms, english.vectors[:200]), None, "default", 0)

    assert "50 of the 200 words are linked" in plan(50).notes()[0]
    with pytest.raises(sy.InputError, match="120 of the 200 words are linked"):
        plan(120)


@pytest.fixture
def tiny_models(monkeypatch):
    def tiny(words):
        return replace(default_recipe(words), hidden=32, embedding=4, components=5, epochs=10)

    monkeypatch.setattr(_experiment, "default_recipe", tiny)


def test_an_effect_too_small_for_bits_is_not_denied(english, tmp_path):
    lexicon = english.sampled(400, 0)
    study, survey = sy.analyze(lexicon, seed=0), sy.survey({"English": lexicon}, seed=0)
    fit = study.information_given_pos
    assert fit.exact_pvalue < 0.05 < fit.pvalue
    pages = [
        sy.write_report(one, tmp_path / one.title).read_text("utf-8") for one in (study, survey)
    ]
    for text in repr(fit), repr(study), repr(survey), *pages:
        assert "too small to measure in bits" in text
        assert "no evidence" not in text


def test_the_exact_test_holds_given_and_counts_linked_words_once(english, tiny_models):
    base = first(english, 150).shuffled(0)
    near = base.vectors + np.random.default_rng(0).normal(0, 0.01, base.vectors.shape)
    twins = numbered(base.forms * 2, np.vstack([base.vectors, near]))
    assert sy.shared_sounds(twins, stems=True).pvalue == 0.0001
    assert sy.information(twins, seed=0).exact_pvalue > 0.05
    alone = sy.shared_sounds(base, within="pos", unit="ipa", stems=True, seed=0)
    assert sy.information(base, given="pos", seed=0).exact_pvalue == alone.pvalue


def test_null_refits(english, tiny_models, monkeypatch):
    monkeypatch.setattr(_models, "LEAST_GAIN", -np.inf)
    lexicon, _ = with_informative_onsets(first(english, 200), bits=2.2, seed=0)
    result = sy.information(lexicon, null_refits=19, seed=0)
    assert len(set(result.null_estimates)) == 19
    assert result.excess == result.mutual_information - result.null_estimates.mean() > 0
    assert result.null_pvalue == 0.05


def test_tuning_leaves_its_words_unscored(english, tiny_models, monkeypatch):
    tried, train = [], _tuning.train
    monkeypatch.setattr(_tuning, "train", lambda *a: tried.append(train(*a)) or tried[-1])
    lexicon = first(english, 120)
    result = sy.information(lexicon, tune=2, seed=0)
    for recipe, models in zip(result.recipes, zip(*tried, strict=True), strict=True):
        assert len(models) == 2
        assert (
            replace(recipe, final_epochs=0)
            == min(models, key=lambda model: model.validation_bits).job.recipe
        )
    judged = {lexicon.words[row] for row in tried[0][0].job.split.valid}
    assert len(judged) == 20
    assert judged == set(lexicon.words) - set(result.table.word)


def test_one_seed_gives_one_result_on_any_threads(english, tiny_models):
    one, two = (sy.information(first(english, 150), seed=1, threads=count) for count in (1, 2))
    assert one.to_dict() == two.to_dict()


def test_the_command_gives_the_library_result(english, command, tmp_path, tiny_models):
    lines = (DATA / "english.tsv").read_text("utf-8").splitlines()[:151]
    (tmp_path / "words.tsv").write_text("\n".join(lines), "utf-8")
    printed = command(
        "information",
        tmp_path / "words.tsv",
        "--vectors",
        DATA / "english-word2vec.bin.gz",
        "--given",
        "pos",
    )
    assert f"{sy.information(first(english, 150), given='pos', seed=0).entropy:.4f} bits" in printed


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (99, {}, "at least 100 words"),
        (200, {"device": "cuda:99"}, "no device 'cuda:99'"),
        (200, {"device": "abacus"}, "no device 'abacus'"),
        (200, {"given": "gender"}, "no column 'gender'"),
        (200, {"given": "word"}, "at most 40 categories"),
        (200, {"null_refits": 5}, "from 19"),
    ],
)
def test_bad_requests(english, words, options, message):
    with pytest.raises(sy.InputError, match=message):
        sy.information(first(english, words), **options)


def test_a_missing_extra_is_named(english, monkeypatch):
    monkeypatch.setattr(_errors, "find_spec", lambda name: None)
    with pytest.raises(sy.InputError, match=r"needs torch.*neural"):
        sy.information(english)
