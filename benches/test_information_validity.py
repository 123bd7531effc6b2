"""Is the estimate right, and are its bounds tight? These are slow without a GPU."""

from dataclasses import replace

import numpy as np
import pytest
import systematicity as sy
from systematicity._resources import Resources
from systematicity.analyses.information._experiment import Experiment
from systematicity.analyses.information._information import summarize
from systematicity.analyses.information._models import fit_models
from systematicity.neural._device import choose_device

from tests.helpers import plausible_rejections
from tests.planted import with_informative_onsets, with_synonyms
from tests.real_data import english_monomorphemes, needs_data, northeuralex

pytestmark = needs_data
#: No recipe was developed on these.
UNSEEN_LANGUAGES = ["eus", "hin", "ava", "kor", "rus"]


def fit_together(experiments, null_refits=0):
    """What `information` gives for each, with all the models trained in one call."""
    fits = fit_models(experiments, choose_device("auto"), Resources(), null_refits)
    return [summarize(fit, 100_000, None) for fit in fits]


def plan(lexicon, seed=0, protocol="default"):
    return Experiment.plan(lexicon, None, protocol, seed)


def small_null_lexicon(seed):
    if seed % 2:
        language = sorted(northeuralex())[seed]
        return northeuralex()[language].sampled(400, seed).shuffled(seed)
    return with_synonyms(english_monomorphemes().sampled(300, seed), 0.3, seed).shuffled(seed)


def test_false_positives(report):
    results = fit_together([plan(small_null_lexicon(seed), seed) for seed in range(100)])
    report(
        f"p < 0.05 in {sum(result.pvalue < 0.05 for result in results)} of 100; the estimates "
        f"average {np.mean([result.mutual_information for result in results]):.4f}"
    )
    exact = sum(result.exact_pvalue <= 0.05 for result in results)
    report(f"the exact p is at most 0.05 in {exact}")
    assert max(exact, sum(result.pvalue < 0.05 for result in results)) <= plausible_rejections(100)


def test_false_positives_given_part_of_speech(report):
    """Whole languages, in which meaning still tells of form through part of speech."""
    experiments = []
    for seed, (name, lexicon) in enumerate(sorted(northeuralex().items())):
        if name != "cmn":
            null = lexicon.shuffled(seed, np.unique(lexicon.pos, return_inverse=True)[1])
            experiments.append(Experiment.plan(null, "pos", "default", seed))
    results = fit_together(experiments)
    flips = sum(result.pvalue < 0.05 for result in results)
    exact = sum(result.exact_pvalue <= 0.05 for result in results)
    report(
        f"p < 0.05 in {flips} of {len(results)}, and the exact p in {exact}; the estimates "
        f"average {np.mean([result.mutual_information for result in results]):.4f}"
    )
    assert max(flips, exact) <= plausible_rejections(len(results))


@pytest.mark.parametrize("count", [400, 1000])
def test_cost_of_useless_meanings(report, count):
    wholes = [english_monomorphemes()] * 10 + [
        northeuralex()[name] for name in UNSEEN_LANGUAGES * 2
    ]
    nulls = [whole.sampled(count, seed).shuffled(seed) for seed, whole in enumerate(wholes)]
    costs = -np.array(
        [result.mutual_information for result in fit_together(list(map(plan, nulls)))]
    )
    report(f"{costs.mean():.4f} bits, from {costs.min():.4f} to {costs.max():.4f} in 20 lexicons")
    assert abs(costs.mean()) < 0.005


def test_planted_information(report):
    samples = (english_monomorphemes().sampled(5000, seed) for seed in range(10))
    planted = [with_informative_onsets(lexicon, 0.5, seed) for seed, lexicon in enumerate(samples)]
    results = fit_together([plan(lexicon, seed) for seed, (lexicon, _) in enumerate(planted)])
    shares = np.array([result.mutual_information for result in results]) / [t for _, t in planted]
    found = sum(result.pvalue < 0.05 for result in results)
    report(
        f"{shares.mean():.1%} of the truth ({shares.min():.1%} to {shares.max():.1%}), {found} of "
        "10 significant"
    )
    assert 0.8 <= shares.mean() <= 1.05
    assert found == 10


def test_cost_of_shuffled_meanings(report):
    (result,) = fit_together([plan(english_monomorphemes())], null_refits=3)
    report(
        f"H(W) {result.entropy:.3f}, H(W | V) {result.conditional_entropy:.3f}, shuffled "
        f"{result.null_estimates.round(4)}"
    )
    assert abs(result.null_estimates).max() < 0.01


@pytest.mark.parametrize("names", [["English"], UNSEEN_LANGUAGES], ids=["english", "northeuralex"])
def test_tighter_than_the_papers_model(report, names):
    lexicons = [
        english_monomorphemes() if name == "English" else northeuralex()[name] for name in names
    ]
    ours = [plan(lexicon) for lexicon in lexicons]
    theirs = [
        replace(e, recipes=plan(e.lexicon, protocol="paper").recipes, protocol="paper")
        for e in ours
    ]
    bounds = {"ours": [], "theirs": []}
    for label, experiments in {"ours": ours, "theirs": theirs}.items():
        for name, result in zip(names, fit_together(experiments), strict=True):
            totals = result.positions[["bits", "conditional_bits"]].sum()
            report(
                f"{name}, {label}: {result.entropy:.3f} and {result.conditional_entropy:.3f} bits "
                f"per phone, {totals.iloc[0]:,.0f} and {totals.iloc[1]:,.0f} in total"
            )
            bounds[label] += [result.entropy, result.conditional_entropy, *totals]
    assert (np.array(bounds["ours"]) < bounds["theirs"]).all()


def test_fifty_rounds_of_tuning(report):
    """The default models are trained on the same folds, and score the same words."""
    lexicon = northeuralex()["fin"]
    tuned = sy.information(lexicon, tune=True, seed=0)
    (default,) = fit_together([Experiment.plan(lexicon, None, "default", 0, reserve=True)])
    assert tuned.table.word.equals(default.table.word)
    for name, result in {"tuned": tuned, "default": default}.items():
        sizes = [(own.hidden, own.layers, own.components) for own in result.recipes]
        report(f"{name}: {result.entropy:.3f} and {result.conditional_entropy:.3f} bits, {sizes}")
