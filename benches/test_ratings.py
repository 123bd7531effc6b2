"""Meanings from columns: `symbolism`, `structure`, `compare` and the Mantel test."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose

from tests.helpers import plausible_rejections, rapidfuzz_distances
from tests.planted import artificial_languages, linked_by_onset, rated, shuffled_within_controls
from tests.real_data import DATA, english_monomorphemes, needs_data, russian

from .conftest import timed


@needs_data
def test_iconicity_against_scikit_learn(race, report):
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import KFold, permutation_test_score

    files = DATA / "english/monomorphemes.tsv", DATA / "judgments/winter2023_iconicity.csv"
    lexicon = sy.read_lexicon(files[0], columns=files[1])
    result = sy.symbolism(lexicon, "rating", seed=0)
    report(f"held-out R² {result.gain:.4f} on {result.n:,} words (target 0.12)")
    assert result.gain >= 0.12
    # The rival gets the cues ready made and centred within strata, and only five folds.
    words = lexicon.filter("rating > 0")
    words = words.select(~pd.Series(words.forms).duplicated(), "homophones")
    table = pd.DataFrame(result.model.cues.matrix(words.forms)).assign(y=words.column("rating"))
    strata = 100 * words.lengths + words.classes("pos")
    centred = (table - table.groupby(strata).transform("mean")).to_numpy(np.float32)
    options = {"cv": KFold(5, shuffle=True, random_state=0), "n_permutations": 9999, "n_jobs": -1}

    def agree(ours, theirs):
        assert (ours.gain, ours.pvalue) == pytest.approx((theirs[0], theirs[2]), abs=0.02)

    race(
        lambda: sy.symbolism(lexicon, "rating", seed=0),
        {
            "scikit-learn": lambda: permutation_test_score(
                Ridge(40), centred[:, :-1], centred[:, -1], **options
            )
        },
        100,
        agree,
        rounds=3,
        with_avx2=False,
    )


@needs_data
def test_carr_against_the_mantel_package(race):
    import mantel

    frame = pd.read_csv(DATA / "experiments/carr2017.tsv", sep="\t", keep_default_na=False)
    meanings = np.loadtxt(DATA / "experiments/carr2017_meaning_distances.tsv")
    lexicon, by = sy.read_lexicon(frame), ["experiment", "chain", "generation"]

    def test(rows):
        forms = rapidfuzz_distances(list(rows.word), normalized=True)
        if not forms.any():
            return np.nan, np.nan, np.nan
        result = mantel.test(forms, meanings, perms=100_000, tail="upper")
        return result.r, result.z, result.p

    def agree(ours, theirs):
        assert_allclose(ours.table.statistic, theirs[:, 0], atol=1e-9)
        assert_allclose(ours.table.z, theirs[:, 1], rtol=0.03, atol=0.03)
        assert_allclose(ours.table.pvalue, theirs[:, 2], atol=0.015)

    race(
        lambda: sy.structure(lexicon, meanings, by=by, permutations=100_000, seed=0),
        {"mantel": lambda: np.array([test(rows) for _, rows in frame.groupby(by, sort=False)])},
        100,
        agree,
        rounds=3,
    )


@pytest.mark.parametrize(("count", "effect"), [(50, 2), (500, 0.7)])
def test_level_and_power_of_a_rating(report, count, effect):
    english, false, found, gains, covered = sy.example(), Counter(), Counter(), [], []
    for seed in range(1200):
        is_null = seed < 1000
        lexicon = rated(english.sampled(count, seed), seed, 0 if is_null else effect, "s", True)
        options = {"unit": "root", "permutations": 199, "seed": seed}
        result, runs = sy.symbolism(lexicon, "size", **options), false if is_null else found
        runs["gain"] += result.pvalue <= 0.05
        runs["sounds"] += bool(result.table.significant.any())
        runs["mantel"] += sy.mantel(lexicon, meaning="size", **options).pvalue <= 0.05
        if is_null:
            gains.append(result.gain)
            covered += (result.table.low * result.table.high < 0).tolist()
    report(f"of 1,000 null: {dict(false)}; of 200 planted: {dict(found)}")
    report(f"null gains average {np.mean(gains):.4f}; {np.mean(covered):.1%} of intervals cover")
    assert max(false.values()) <= plausible_rejections(1000)
    assert min(found["gain"], found["sounds"]) > 100


def test_level_and_power_of_structure(report):
    def rejections(regularity):
        lexicon = sy.read_lexicon(artificial_languages(0, 2000, regularity))
        result = sy.structure(
            lexicon, "Shape:category,Angle:angle", by=["Chain", "Generation"], seed=0
        )
        return int(np.sum(result.table.pvalue <= 0.05))

    false, found = rejections(0), rejections(0.7)
    report(f"{false} of 2,000 random languages; {found} of 2,000 that are 70% regular")
    assert false <= plausible_rejections(2000)
    assert found > 1000


POPULATIONS = {
    "english": pytest.param(english_monomorphemes, marks=needs_data),
    "russian": pytest.param(lambda: russian("All"), marks=needs_data),
    "strong": lambda: linked_by_onset(12_000, 0),
}


@pytest.mark.parametrize("load", POPULATIONS.values(), ids=POPULATIONS)
def test_level_and_power_of_compare(report, load):
    population = load()

    def differs(seed, sizes, is_spoilt=False):
        sample, rng = population.sampled(sum(sizes), seed), np.random.default_rng(seed)
        group, vectors = rng.permutation(np.repeat(range(len(sizes)), sizes)), sample.vectors.copy()
        if is_spoilt:
            vectors[group == 0] = shuffled_within_controls(
                sample.select(group == 0, ""), seed
            ).vectors
        lexicon = sy.Lexicon(
            sample.forms, vectors, sample.words, sample.pos, columns={"group": group}
        )
        return bool(sy.compare(lexicon, "group").contrasts.significant.any())

    for sizes in (1500, 60), (1000, 300, 100, 40):
        false = sum(differs(seed, sizes) for seed in range(400))
        report(f"groups of {sizes} differ in {false} of 400")
        assert false <= plausible_rejections(400)
    found = sum(differs(seed, (1500, 800), True) for seed in range(100))
    report(f"with no effect in 1,500 words and the real one in 800, in {found} of 100")
    assert found > 50


@needs_data
def test_time_by_size(report):
    words = english_monomorphemes()
    for count in 50, 5000:
        lexicon = rated(words.sampled(count, 0), 0, effect=3)
        seconds, result = timed(lambda own=lexicon: sy.symbolism(own, "size", features=True))
        mantel, _ = timed(lambda own=lexicon: sy.mantel(own, meaning="size"))
        report(f"{count:,} words: symbolism with features {seconds:.2g} s, mantel {mantel:.2g} s")
        assert result.gain > 0
