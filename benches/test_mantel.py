import json
import sys

import numpy as np
import pytest
import systematicity as sy
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform
from systematicity import _core

from tests.helpers import naive_distances
from tests.real_data import DATA, english_monomorphemes, needs_data, russian

from . import processes, rivals
from .conftest import timed
from .large_lexicon import frequent_words, needs_navec
from .rivals import same_test

LEXICONS = {
    "russian_5841": pytest.param(lambda: russian("All"), marks=needs_data),
    "russian_1159": pytest.param(lambda: russian("Mono"), marks=needs_data),
    "english_phones": pytest.param(lambda: english_monomorphemes().distinct(), marks=needs_data),
    "bundled": sy.example,
}


@pytest.mark.parametrize("load", LEXICONS.values(), ids=LEXICONS)
def test_999_permutations(race, load):
    lexicon = load()
    forms, vectors = lexicon.forms, lexicon.vectors
    race(
        lambda: sy.mantel(sy.Lexicon(forms, vectors), protocol="paper", permutations=999),
        rivals.on_each_engine(rivals.scikit_bio_lexicon, rivals.as_strings(forms), vectors, 999),
        target=200 if len(lexicon) > 5000 else 50,
        check=same_test,
    )


@needs_navec
@pytest.mark.parametrize("count", [3000, 30_000])
def test_the_default_beside_kutuzovs(report, monkeypatch, count):
    if "avx2" in _core.instruction_sets():
        monkeypatch.setenv("SYSTEMATICITY_SIMD", "avx2")
    words, _, vectors = (part[::2][:count] for part in frequent_words())
    pos = np.random.default_rng(0).choice(4, count, p=[0.55, 0.25, 0.15, 0.05])
    lexicon = sy.Lexicon(words.tolist(), vectors, pos=pos)
    paper, _ = timed(lambda: sy.mantel(lexicon, protocol="paper"), budget=15)
    default, result = timed(lambda: sy.mantel(lexicon), budget=15)
    assert result.strata > 40
    report(f"{default:.3g} s against {paper:.3g} s: {default / paper:.2f} times (target 2)")


@needs_data
def test_weighted_edit_distances(race):
    forms = english_monomorphemes().forms
    strings = rivals.as_strings(forms)
    rival = {"RapidFuzz, unweighted": lambda: rivals.rapidfuzz_matrix(strings)}
    table = sy.mantel(english_monomorphemes(), distance="features", permutations=1).costs.table
    costs = table.set_index(["from", "to"]).cost.to_dict()

    def check(weighted, unweighted):
        """The rival has no weights, so it can only bound ours. A plain program checks a part."""
        assert (weighted <= squareform(unweighted)).all()
        assert_array_equal(weighted > 0, squareform(unweighted) > 0)
        assert_allclose(
            squareform(squareform(weighted)[::99, ::99]), naive_distances(forms[::99], costs)
        )

    race(lambda: sy.edit_distances(forms, distance="features"), rival, 0.25, check)


@needs_data
def test_9999_permutations(race):
    forms, vectors = russian("All").forms, russian("All").vectors
    engines = rivals.on_each_engine(rivals.scikit_bio_lexicon, forms, vectors, 9999)
    del engines["scikit-bio (numba)"]  # The slower one at 999 permutations.
    race(lambda: sy.mantel(sy.Lexicon(forms, vectors), protocol="paper"), engines, 700, same_test)


@pytest.mark.parametrize("load", LEXICONS.values(), ids=LEXICONS)
def test_edit_distances(race, load):
    forms = load().forms
    strings = rivals.as_strings(forms)
    race(
        lambda: sy.edit_distances(forms),
        {"RapidFuzz": lambda: rivals.rapidfuzz_matrix(strings)},
        target=4,
        check=lambda ours, theirs: assert_array_equal(squareform(ours), theirs),
    )


@needs_data
def test_memory(report):
    load = "from tests.real_data import russian, sy; words = russian('All')\n"
    our_rho, ours = processes.output_and_peak(
        load + "print(sy.mantel(words, protocol='paper', permutations=999).statistic)"
    )
    their_rho, theirs = processes.output_and_peak(
        load + "from benches.rivals import scikit_bio_lexicon\n"
        "print(scikit_bio_lexicon(words.forms, words.vectors, 9, 'cython')[0])"
    )
    assert float(our_rho) == pytest.approx(float(their_rho), abs=1e-5)
    report(f"{ours:.0f} MB against {theirs:.0f} MB: {theirs / ours:.1f}× less (target 4×)")


@needs_data
def test_command(report, tmp_path):
    lexicon = russian("All")
    words, vectors = tmp_path / "words.tsv", DATA / "russian/vectors.bin"
    words.write_text("\n".join(["word", *lexicon.words]), "utf-8")
    helped, _ = timed(lambda: processes.run(processes.COMMAND, "--help"))
    whole, printed = timed(
        lambda: processes.run(processes.COMMAND, "mantel", words, "--vectors", vectors, "--json")
    )
    imports = "import systematicity.cli, systematicity as sy; sy.mantel, sy.read_lexicon"
    importing, _ = timed(lambda: processes.run(sys.executable, "-c", imports))
    call, result = timed(lambda: sy.mantel(lexicon, seed=0))
    assert json.loads(printed)["excess"] == result.excess
    report(f"--help {helped:.2f} s (target 0.3 s)")
    report(f"{whole:.2f} s (target 3 × {call:.2f} s + {importing:.2f} s of imports)")
