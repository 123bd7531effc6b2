"""Time and peak memory from 1,000 to 100,000 words.

SYSTEMATICITY_NAVEC names navec's file navec_news_v1_1B_250K_300d_100q.tar, which the natasha
package ships. It holds 250,000 Russian words.
"""

import os
import sys

import numpy as np
import pytest

from . import processes

NAVEC = os.environ.get("SYSTEMATICITY_NAVEC")
SCRIPT = """
import time, numpy as np, systematicity as sy
words, vectors = np.load({words!r}).tolist(), np.load({vectors!r})
start = time.perf_counter()
result = sy.mantel(sy.Lexicon(words, vectors), seed=0)
print(time.perf_counter() - start, result.pairs, result.statistic)
"""


@pytest.mark.skipif(NAVEC is None, reason="SYSTEMATICITY_NAVEC is not set")
@pytest.mark.parametrize("count", [1000, 5841, 20_000, 100_000])
def test_words(report, tmp_path, count):
    from navec import Navec

    navec = Navec.load(NAVEC)
    rows = np.argsort(-np.array(navec.vocab.counts, np.int64), kind="stable")[:count]
    paths = {name: str(tmp_path / f"{name}.npy") for name in ("words", "vectors")}
    np.save(paths["words"], np.array(navec.vocab.words)[rows])
    np.save(paths["vectors"], navec.pq.unpack()[rows])
    printed = processes.run(sys.executable, "-c", SCRIPT.format(**paths) + processes.PRINT_PEAK)
    seconds, pairs, rho, kibibytes = map(float, printed.split())
    report(
        f"{seconds:.3g} s, {1e9 * seconds / pairs:.1f} ns a pair, {kibibytes * 1024 / 1e6:.0f} MB, "
        f"{pairs:,.0f} pairs, ρ = {rho:.5f}"
    )
