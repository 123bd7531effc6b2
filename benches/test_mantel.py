import json
import sys

import numpy as np
import pytest
import systematicity as sy
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

from tests.helpers import naive_distances
from tests.real_data import DATA, english_monomorphemes, needs_data, russian

from . import processes, rivals
from .conftest import timed

LEXICONS = {
    "russian_5841": pytest.param(lambda: russian("All"), marks=needs_data),
    "russian_1159": pytest.param(lambda: russian("Mono"), marks=needs_data),
    "english_phones": pytest.param(lambda: english_monomorphemes().distinct(), marks=needs_data),
    "bundled": sy.example,
}


def same_statistic(ours, theirs):
    # The rival takes a lexicon's cosines in float32.
    assert ours.statistic == pytest.approx(theirs[0], abs=1e-5)


def same_test(ours, theirs):
    same_statistic(ours, theirs)
    sampling_error = np.sqrt(2 * ours.pvalue * (1 - ours.pvalue) / ours.permutations)
    assert ours.pvalue == pytest.approx(theirs[1], abs=4 * sampling_error)


@pytest.mark.parametrize("load", LEXICONS.values(), ids=LEXICONS)
def test_999_permutations(race, load):
    lexicon = load()
    forms, vectors = lexicon.forms, lexicon.vectors
    race(
        lambda: sy.mantel(sy.Lexicon(forms, vectors), protocol="paper", permutations=999),
        rivals.on_each_engine(rivals.scikit_bio_lexicon, rivals.as_strings(forms), vectors, 999),
        target=100 if len(lexicon) > 5000 else 30,
        check=same_test,
    )


@needs_data
@pytest.mark.parametrize("within", ["length", "half"])
def test_within_strata(race, within):
    words = russian("All")
    lexicon = sy.Lexicon(words.forms, words.vectors, columns={"half": np.arange(len(words)) % 2})
    engines = rivals.on_each_engine(rivals.scikit_bio_lexicon, lexicon.forms, lexicon.vectors, 999)
    del engines["scikit-bio (numba)"]
    race(
        lambda: sy.mantel(lexicon, within=within, center=False, permutations=999),
        engines,
        target=10,
        check=same_statistic,
    )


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


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize(("items", "target"), [(24, 1), (1000, 15), (5000, 50)])
def test_matrices(race, items, target, method):
    x, y = (squareform(pdist(points)) for points in np.random.default_rng(0).random((2, items, 5)))
    race(
        lambda: sy.stats.mantel(x, y, method=method, permutations=999, seed=0),
        rivals.on_each_engine(rivals.scikit_bio_matrices, x, y, method, 999),
        target,
        same_test,
    )
