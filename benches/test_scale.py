"""The Mantel test's time and peak memory from 1,000 to a million words."""

import numpy as np
import pytest
import systematicity as sy
from rapidfuzz.distance import Levenshtein
from scipy.stats import spearmanr

from . import processes
from .large_lexicon import blends, frequent_words, needs_navec

SAMPLED_PAIRS = 500_000
SCRIPT = """
import time, numpy as np, systematicity as sy
words, vectors = np.load({words!r}).tolist(), np.load({vectors!r})
start = time.perf_counter()
result = sy.mantel(sy.Lexicon(words, vectors), protocol={protocol!r}, seed=0)
print(time.perf_counter() - start, result.pairs, result.statistic)
"""


def sampled_rho(words, vectors, center):
    """From random pairs, since no rival can hold them all."""
    first, second = np.random.default_rng(0).integers(len(words), size=(2, SAMPLED_PAIRS))
    first, second = first[first != second], second[first != second]
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    if center:
        units -= units.mean(axis=0)
        units /= np.linalg.norm(units, axis=1, keepdims=True)
    cosines = np.einsum("ij,ij->i", units[first], units[second])
    edits = list(map(Levenshtein.distance, words[first].tolist(), words[second].tolist()))
    return spearmanr(edits, 1 - cosines.clip(min=0)).statistic


@needs_navec
@pytest.mark.parametrize("count", [1000, 5841, 20_000, 100_000])
@pytest.mark.parametrize("protocol", ["paper", "default"])
def test_words(report, tmp_path, protocol, count):
    words, _, vectors = frequent_words()
    paths = {name: str(tmp_path / f"{name}.npy") for name in ("words", "vectors")}
    np.save(paths["words"], words[:count])
    np.save(paths["vectors"], vectors[:count])
    printed, megabytes = processes.output_and_peak(SCRIPT.format(protocol=protocol, **paths))
    seconds, pairs, rho = map(float, printed.split())
    report(
        f"{seconds:.3g} s, {1e9 * seconds / pairs:.1f} ns a pair, {megabytes:.0f} MB, "
        f"{pairs:,.0f} pairs, ρ = {rho:.5f}"
    )
    sampled = sampled_rho(words[:count], vectors[:count], center=protocol == "default")
    assert rho == pytest.approx(sampled, abs=4 / np.sqrt(SAMPLED_PAIRS))


MILLION = """
import time, numpy as np, systematicity as sy
words = np.load({words!r}).tolist()
vectors = np.random.default_rng(0).standard_normal(({count}, 300), np.float32)
start = time.perf_counter()
result = sy.mantel(sy.Lexicon(words, vectors), max_pairs={pairs}, seed=0)
print(time.perf_counter() - start, result.pairs, result.z)
"""


@needs_navec
def test_a_million_words(report, tmp_path):
    real, path = frequent_words()[0][:100_000].tolist(), str(tmp_path / "words.npy")
    for count, pairs in (45_000, None), (10**6, 10**9):
        np.save(path, blends(real, count))
        script = MILLION.format(words=path, count=count, pairs=pairs)
        printed, megabytes = processes.output_and_peak(script)
        seconds, scored, z = map(float, printed.split())
        report(f"{count:,} words, {scored:,.0f} pairs: {seconds:.3g} s, {megabytes:.0f} MB")
        assert scored == pytest.approx(1e9, rel=0.02)
        assert abs(z) < 4
    assert megabytes < 3000


@needs_navec
def test_a_sample_holds_the_whole_within_its_error(report):
    words, _, vectors = (part[:100_000] for part in frequent_words())
    lexicon = sy.Lexicon(words.tolist(), vectors)
    whole = sy.mantel(lexicon, permutations=1)
    for pairs, runs in (10**7, 40), (10**9, 3):
        samples = [
            sy.mantel(lexicon, max_pairs=pairs, permutations=1, seed=seed) for seed in range(runs)
        ]
        errors = np.array([(s.statistic - whole.statistic) / s.sampling_error for s in samples])
        covered = sum(s.excess_interval[0] < whole.excess < s.excess_interval[1] for s in samples)
        report(
            f"{pairs:,} pairs: standard error {samples[0].sampling_error:.2g}, which ρ = "
            f"{whole.statistic:.5f} is within twice in {np.sum(abs(errors) < 2)} of {runs}; "
            f"the excess is covered in {covered}"
        )
        assert min(np.mean(abs(errors) < 2), covered / runs) >= 0.85
