"""The language models' time and bits, beside those of release 0.1.0.

SYSTEMATICITY_RELEASED names the Python of an environment in which commit ca3817f is installed.
"""

import json
import os
import sys

import numpy as np
import pytest

from tests.real_data import DATA, needs_data

from . import processes

RELEASED = os.environ.get("SYSTEMATICITY_RELEASED")
pytestmark = [needs_data, pytest.mark.skipif(not RELEASED, reason="0.1.0 is not installed")]
#: No recipe was developed on these.
UNSEEN = ["eus", "hin", "kor", "rus", "ava", "cym", "sah", "tel", "abk", "ket"]
SCRIPT = """
import json, time, torch, systematicity as sy
english = sy.read_lexicon("{data}/english/monomorphemes.tsv", "{data}/english/vectors.bin")
files = ["{data}/northeuralex/" + name for name in ("forms.tsv", "concept_vectors.bin")]
languages = sy.read_lexicons(*files, languages={names})
sy.information(english.sampled(100, 0), device="cpu", seed=0)
start = time.perf_counter()
result = sy.{call}(({words}), device="cpu", seed=0)
seconds = time.perf_counter() - start
print(json.dumps([seconds, {bits}]))
"""


def race(report, call, words, bits, target):
    """`bits` is code for the entropies. Returns ours less the release's."""
    script = SCRIPT.format(data=DATA, names=UNSEEN, call=call, words=words, bits=bits)
    (ours, our_bits), (theirs, their_bits) = (
        json.loads(processes.run(python, "-c", script)) for python in (sys.executable, RELEASED)
    )
    gaps = np.subtract(our_bits, their_bits)
    report(f"{ours:.1f} s against {theirs:.1f} s: {theirs / ours:.1f}× (target {target}×)")
    report(f"bits {np.round(our_bits, 3).tolist()}, which is {gaps.round(4).tolist()} more")
    return gaps


@pytest.mark.parametrize("words", ["english.sampled(1000, 1)", "english"])
def test_information(report, words):
    bits = "[result.entropy, result.conditional_entropy]"
    assert race(report, "information", words, bits, 2).max() <= 0.005


def test_analyze(report):
    fits = "(result.information, result.information_given_pos)"
    bits = f"[[fit.entropy, fit.conditional_entropy] for fit in {fits}]"
    assert race(report, "analyze", "english.sampled(3000, 1)", bits, 3).max() <= 0.005


def test_survey(report):
    bits = (
        "[[row.entropy, row.entropy - row.mutual_information] for row in result.table.itertuples()]"
    )
    assert race(report, "survey", "languages", bits, 3).max() <= 0.005
