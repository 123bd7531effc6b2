"""The Mantel test's time and peak memory from 1,000 to 100,000 words."""

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from scipy.stats import spearmanr

from . import processes
from .large_lexicon import frequent_words, needs_navec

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
