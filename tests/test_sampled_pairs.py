"""`max_pairs`."""

import json

import numpy as np
import pytest
import systematicity as sy
from systematicity.analyses.mantel import _mantel

from .helpers import BUNDLED, first, numbered, plausible_rejections, random_lexicon
from .planted import shuffled_within_controls


@pytest.mark.parametrize("options", [{}, {"protocol": "paper"}, {"method": "pearson"}])
def test_a_sample_estimates_the_whole_within_its_error(english, options):
    whole = sy.mantel(english, permutations=1, **options)
    samples = [
        sy.mantel(english, max_pairs=300_000, permutations=99, seed=seed, **options)
        for seed in range(12)
    ]
    errors = np.array([(one.statistic - whole.statistic) / one.sampling_error for one in samples])
    assert 0.3 < np.sqrt(np.mean(errors**2)) < 1.3
    for sample in samples:
        assert 299_000 < sample.pairs <= 300_000
        assert sample.excess_interval[0] < whole.excess < sample.excess_interval[1]
        assert np.ptp(sample.interval) > np.ptp(whole.interval)
        assert sample.pvalue <= 0.05


def test_the_level_holds_with_length_and_part_of_speech(english):
    lexicon = first(english, 300)
    pvalues = [
        sy.mantel(
            shuffled_within_controls(lexicon, seed), max_pairs=8000, permutations=99, seed=seed
        ).pvalue
        for seed in range(300)
    ]
    assert np.sum(np.array(pvalues) <= 0.05) <= plausible_rejections(300)


def test_the_seed_alone_decides_and_enough_pairs_are_all(english, command):
    one, two = (sy.mantel(english, max_pairs=1e5, seed=0, threads=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()
    assert f"{one.pairs:,} of 4,432,753 pairs, at random" in repr(one)
    assert json.loads(command("mantel", *BUNDLED, "--max-pairs", 100_000, "--json"))["z"] == one.z
    small = first(english, 100)
    assert sy.mantel(small, max_pairs=4950, seed=0).to_dict() == sy.mantel(small, seed=0).to_dict()
    with pytest.raises(sy.InputError, match="max_pairs must be"):
        sy.mantel(small, max_pairs=10)


def test_a_long_test_names_the_option_before_it_starts(monkeypatch):
    monkeypatch.setattr(_mantel, "permute_each", lambda *_, **__: 1 / 0)
    lexicon = random_lexicon(2000)
    large = numbered(lexicon.forms * 200, np.random.default_rng(0).normal(size=(400_000, 3)))
    with pytest.warns(UserWarning, match="minutes.*max_pairs"), pytest.raises(ZeroDivisionError):
        sy.mantel(large, threads=2)
