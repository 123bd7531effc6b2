"""False discoveries on shuffled meanings, and power on a planted phonestheme."""

from collections import Counter

import numpy as np
import systematicity as sy
from systematicity.io import read_ratings
from systematicity.lexicon import unit_vectors

from tests.helpers import plausible_rejections
from tests.planted import shuffled_within_controls, with_phonestheme, with_synonyms
from tests.real_data import DATA, english_monomorphemes, needs_data, northeuralex

pytestmark = needs_data


def null_lexicon(seed):
    """NorthEuraLex has its own synonyms, and half of the English samples are given some."""
    if seed % 2:
        lexicon = northeuralex()[sorted(northeuralex())[seed % 107]]
    elif seed % 4:
        lexicon = english_monomorphemes().sampled(1500, seed)
    else:
        lexicon = with_synonyms(english_monomorphemes().sampled(1200, seed), 0.25, seed)
    return shuffled_within_controls(lexicon, seed)


def test_false_phonesthemes(report):
    runs, tested = Counter(), 0
    for seed in range(40):
        table = sy.phonesthemes(null_lexicon(seed), seed=seed).table
        tested += len(table)
        for column in ("pvalue", "paper_pvalue", "swap_pvalue"):
            runs[column] += bool((sy.stats.qvalues(table[column]) <= 0.05).any())
    report(f"lexicons with a discovery, of 40 with {tested} affixes in all: {dict(runs)}")
    assert runs["pvalue"] <= plausible_rejections(40)


def test_agreement_with_ratings(report):
    """People's ratings of iconicity fall with length, and meaning tells length."""
    ratings = read_ratings(DATA / "judgments/winter2023_iconicity.csv", None)
    runs = {name: Counter() for name in ("null", "null with nothing held", "planted")}
    for seed in range(100, 130):
        null = shuffled_within_controls(english_monomorphemes().sampled(4000, seed), seed)
        result = sy.phonesthemes(null, permutations=99, seed=seed)
        gains = result.models.onset_gains(np.arange(len(null)), 2)
        rises, scores = gains / gains.std() / 10, result.table.score
        for members, score in zip(result.members, scores, strict=True):
            rises[members] += score / scores.std() / 5
        pairs = zip(null.words, rises, strict=True)
        planted = {word: ratings[word] + rise for word, rise in pairs if word in ratings}
        cases = (ratings, "auto"), (ratings, None), (planted, "auto")
        for found, (own, within) in zip(runs.values(), cases, strict=True):
            agreement = sy.compare_ratings(result, own, within=within, permutations=999, seed=seed)
            found["words"] += agreement.words.pvalue <= 0.05
            found["affixes"] += agreement.affixes.pvalue <= 0.05
    for name, found in runs.items():
        report(f"{name}, of 30: {dict(found)}")
    assert max(runs["null"].values()) <= plausible_rejections(30) < min(runs["planted"].values())


def test_false_pockets(report):
    runs = Counter()
    for seed in range(200):
        result = sy.local_mantel(null_lexicon(seed), seed=seed)
        runs["local tests"] += bool(result.table.significant.any())
        runs["local tests without correction"] += bool((result.table.pvalue <= 0.05).any())
        runs["cohesion"] += bool((result.table.cohesion_qvalue <= 0.05).any())
        runs["against random groups"] += result.pvalue <= 0.05
    report(f"lexicons with a discovery, of 200: {dict(runs)}")
    del runs["local tests without correction"]
    assert max(runs.values()) <= plausible_rejections(200)


def test_many_groups(report):
    """Among 500 groups, the smallest p-values are drawn again."""
    false = found = 0
    for seed in range(200):
        null = shuffled_within_controls(english_monomorphemes().sampled(2500, seed), seed)
        null.columns["set"] = np.array([f"set {row // 5}" for row in range(len(null))], object)
        false += bool(sy.cohesion(null, by="set", seed=seed).table.significant.any())
        if seed < 20:
            vectors = unit_vectors(null.vectors)
            vectors[1:5] += vectors[0] / 2
            planted = sy.Lexicon(null.forms, vectors, null.words, columns=null.columns)
            table = sy.cohesion(planted, by="set", seed=seed).table
            found += "set 0" in set(table.query("significant").group)
    report(f"a discovery in {false} of 200 null lexicons; one planted group found in {found} of 20")
    assert false <= plausible_rejections(200)
    assert found >= 18


def test_planted_phonestheme(report):
    runs = Counter()
    for seed in range(10):
        lexicon = with_phonestheme(english_monomorphemes().sampled(2000, seed), seed)
        found = sy.phonesthemes(lexicon, seed=seed).table.query("significant").affix
        runs["phonesthemes"] += bool(found.str.startswith("ʒw").any())
        runs["cohesion"] += "ʒw-" in set(
            sy.cohesion(lexicon, seed=seed).table.query("significant").group
        )
    report(f"found, of 10: {dict(runs)}")
    assert min(runs.values()) >= 9
