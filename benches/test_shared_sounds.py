"""The level, power and time of the test of shared sounds."""

from collections import Counter

import numpy as np
import pytest
import systematicity as sy

from tests.helpers import plausible_rejections
from tests.planted import linked_by_stems
from tests.real_data import english_monomorphemes, needs_data, northeuralex, russian

from .conftest import timed
from .test_discovery import null_lexicon


@needs_data
def test_level(report):
    runs = Counter()
    for seed in range(1000):
        result = sy.shared_sounds(null_lexicon(seed), permutations=999, seed=seed)
        runs["without stems"] += result.pvalue <= 0.05
        runs["with stems"] += result.pvalue_with_stems <= 0.05
    report(f"p ≤ 0.05, of 1,000: {dict(runs)}")
    assert max(runs.values()) <= plausible_rejections(1000)


@pytest.mark.parametrize(
    ("stems", "derived", "compounds", "noise"),
    [
        (250, 2, 1, 0.7),
        (400, 1, 0, 0.3),
        (150, 5, 0, 0.3),
        (100, 5, 3, 0.3),
        (300, 0, 2, 1.5),
        (30, 3, 1, 0.5),
    ],
)
def test_stems_alone(report, stems, derived, compounds, noise):
    lexicons = (linked_by_stems(seed, stems, derived, compounds, noise) for seed in range(200))
    results = [sy.shared_sounds(lexicon, permutations=999, seed=0) for lexicon in lexicons]
    false = sum(result.pvalue <= 0.05 for result in results)
    unwidened = sum(result.z * result.inflation**0.5 > 1.645 for result in results)
    with_stems = sum(result.pvalue_with_stems <= 0.05 for result in results)
    report(f"{false} of 200; {unwidened} with no widening; {with_stems} with stems")
    assert false < 20


@needs_data
@pytest.mark.parametrize("count", [300, 1000])
def test_power(report, count):
    samples = [english_monomorphemes().sampled(count, seed) for seed in range(100, 200)]
    means = {}
    for test in sy.mantel, sy.shared_sounds:
        results = [test(sample, permutations=999, seed=0) for sample in samples]
        means[test] = np.mean([result.z for result in results])
        found = sum(result.pvalue <= 0.05 for result in results)
        report(f"{test.__name__}: mean z {means[test]:.2f}, significant in {found} of 100")
    assert means[sy.shared_sounds] >= (1.5 if count == 1000 else 1) * means[sy.mantel]


@needs_data
def test_time(report):
    english = english_monomorphemes()
    for lexicon in english.sampled(1000, 1), northeuralex()["kat"], english, russian("All"):
        mantel, _ = timed(lambda own=lexicon: sy.mantel(own))
        alone, result = timed(lambda own=lexicon: sy.shared_sounds(own))
        tabled, _ = timed(lambda own=lexicon: sy.shared_sounds(own).table)
        assert result.pvalue < 0.01
        report(
            f"{len(lexicon):,} words: {alone:.3g} s, or {alone / mantel:.2f} Mantel tests (target "
            f"2), and {tabled / mantel:.2f} with the table"
        )
