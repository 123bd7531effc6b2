"""The Mantel test's time and peak memory from 1,000 to 100,000 words."""

import numpy as np
import pytest

from . import processes
from .large_lexicon import frequent_words, needs_navec

SCRIPT = """
import time, numpy as np, systematicity as sy
words, vectors = np.load({words!r}).tolist(), np.load({vectors!r})
start = time.perf_counter()
result = sy.mantel(sy.Lexicon(words, vectors), seed=0)
print(time.perf_counter() - start, result.pairs, result.statistic)
"""


@needs_navec
@pytest.mark.parametrize("count", [1000, 5841, 20_000, 100_000])
def test_words(report, tmp_path, count):
    words, _, vectors = frequent_words()
    paths = {name: str(tmp_path / f"{name}.npy") for name in ("words", "vectors")}
    np.save(paths["words"], words[:count])
    np.save(paths["vectors"], vectors[:count])
    printed, megabytes = processes.output_and_peak(SCRIPT.format(**paths))
    seconds, pairs, rho = map(float, printed.split())
    report(
        f"{seconds:.3g} s, {1e9 * seconds / pairs:.1f} ns a pair, {megabytes:.0f} MB, "
        f"{pairs:,.0f} pairs, ρ = {rho:.5f}"
    )
