"""Would a default result still appear if sound said nothing of meaning?"""

from collections import Counter

import numpy as np
import pytest
import systematicity as sy

from tests.helpers import numbered, plausible_rejections
from tests.planted import linked_by_onset, shuffled_within_controls, with_arbitrary_forms
from tests.real_data import DATA, english_monomorphemes, needs_data, northeuralex, russian

RUNS = 200
BERT = "hf:google-bert/bert-base-uncased"
#: The English samples differ from run to run. The others are whole word lists.
LANGUAGES = {
    "english": lambda seed: english_monomorphemes().sampled(1500, seed),
    "finnish": lambda seed: northeuralex()["fin"],
    "turkish": lambda seed: northeuralex()["tur"],
    "korean": lambda seed: northeuralex()["kor"],
}
POPULATIONS = {
    "english": pytest.param(lambda: english_monomorphemes().distinct(), marks=needs_data),
    "russian": pytest.param(lambda: russian("All"), marks=needs_data),
    "simulated": lambda: linked_by_onset(12_000, 0),
}


@needs_data
@pytest.mark.parametrize("language", LANGUAGES)
def test_level(report, language):
    found, uncontrolled = Counter(), Counter()
    for seed in range(RUNS):
        null = shuffled_within_controls(LANGUAGES[language](seed), seed)
        local = sy.local_mantel(null, seed=seed)
        found["mantel"] += sy.mantel(null, seed=seed).pvalue <= 0.05
        found["prefixes"] += bool(sy.cohesion(null, seed=seed).table.significant.any())
        suffixes = sy.cohesion(null, side="suffix", seed=seed)
        found["suffixes"] += bool(suffixes.table.significant.any())
        found["local tests"] += bool(local.table.significant.any())
        found["against random groups"] += local.pvalue <= 0.05
        paper = sy.mantel(null, protocol="paper", permutations=199, seed=seed)
        uncontrolled["mantel"] += paper.pvalue <= 0.05
        suffixes = sy.cohesion(null, side="suffix", within=None, center=False, seed=seed)
        uncontrolled["suffixes"] += bool(suffixes.table.significant.any())
    report(f"of {RUNS}: {dict(found)}; with no controls or centring: {dict(uncontrolled)}")
    assert max(found.values()) <= plausible_rejections(RUNS)
    # Otherwise the null lexicons would have no confound to hold.
    assert max(uncontrolled.values()) > plausible_rejections(RUNS)


@needs_data
@pytest.mark.parametrize("language", ["fin", "tur", "kor", "ket"])
def test_level_with_words_of_several_meanings(report, language):
    found, counted_apart = Counter(), 0
    for seed in range(RUNS):
        null = with_arbitrary_forms(northeuralex()[language], seed)
        found["mantel"] += sy.mantel(null, permutations=999, seed=seed).pvalue <= 0.05
        found["prefixes"] += bool(sy.cohesion(null, seed=seed).table.significant.any())
        local = sy.local_mantel(null, permutations=99, seed=seed)
        found["against random groups"] += local.pvalue <= 0.05
        apart = numbered(null.forms, null.vectors, columns=null.columns)
        counted_apart += bool(sy.cohesion(apart, seed=seed).table.significant.any())
    report(f"of {RUNS}: {dict(found)}; prefixes, with every meaning counted: {counted_apart}")
    assert max(found.values()) <= plausible_rejections(RUNS) < counted_apart


@needs_data
@pytest.mark.parametrize("language", LANGUAGES)
def test_power(report, language):
    samples = (LANGUAGES[language](seed).sampled(800, seed) for seed in range(50))
    found = sum(sy.mantel(sample, seed=0).pvalue <= 0.05 for sample in samples)
    report(f"the real meanings are significant in {found} of 50 samples of 800 words")
    assert found >= 25


@needs_data
def test_word_scores(report):
    def top_ten(lexicon):
        return sy.word_scores(lexicon).table.contribution[:10].mean()

    english = english_monomorphemes()
    real = top_ten(english)
    shuffled = [top_ten(shuffled_within_controls(english, seed)) for seed in range(40)]
    report(f"the top ten average {real:.3g}, against at most {max(shuffled):.3g} in 40 shuffles")
    assert real > max(shuffled)


@pytest.mark.parametrize("count", [200, 1000])
@pytest.mark.parametrize("load", POPULATIONS.values(), ids=POPULATIONS)
def test_excess_coverage(report, load, count):
    population, runs = load(), 500
    truth = sy.mantel(population, permutations=1).excess
    results = [sy.mantel(population.sampled(count, seed), permutations=1) for seed in range(runs)]
    low, high = np.transpose([result.excess_interval for result in results])
    covered = np.mean((low <= truth) & (truth <= high))
    width = np.mean(high - low) / (3.92 * np.std([result.excess for result in results]))
    report(
        f"{covered:.1%} of {runs} cover {truth:.4f}, and are {width:.2f} times as wide as needed"
    )
    assert covered >= 0.93
    assert width < 1.6


@needs_data
@pytest.mark.parametrize(
    ("word_list", "word2vec"),
    [
        ("cldf/allenbai", "english/vectors.bin"),
        ("northeuralex/forms.tsv", "northeuralex/concept_vectors.bin"),
    ],
    ids=["allenbai", "northeuralex"],
)
def test_bert_rows_for_glosses(report, word_list, word2vec):
    whole_words, subwords = (
        sy.read_lexicons(DATA / word_list, vectors) for vectors in (DATA / word2vec, BERT)
    )
    # English words are their own glosses, so they are left out as circular.
    languages = [name for name in whole_words if name != "eng"]
    significant = [
        name
        for name in languages
        if sy.mantel(whole_words[name], permutations=999, seed=0).pvalue <= 0.05
    ]
    excesses = [sy.mantel(subwords[name], permutations=1).excess for name in significant]
    report(
        f"word2vec's excess is significant in {len(significant)} of {len(languages)}, where BERT's "
        f"is {min(excesses):.4f} to {max(excesses):.4f}"
    )
    assert min(excesses) > 0
