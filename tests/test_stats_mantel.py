import io
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from scipy.stats import ks_2samp, rankdata

from .helpers import correlation, plausible_rejections, shuffled_correlations
from .real_data import DATA, needs_data

TIED_X = [1, 3, 2, 2, 3, 3, 2, 2, 1, 3]
TIED_Y = [1, 2, 1, 1, 2, 2, 2, 1, 2, 2]


@pytest.mark.parametrize(("method", "hits"), [("pearson", 20), ("spearman", 8)])
def test_ties_count_as_hits(method, hits):
    result = sy.stats.mantel(TIED_X, TIED_Y, method=method)
    assert (result.pvalue, result.exact, result.permutations) == (hits / 120, True, 120)


@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
def test_exact_p_equals_brute_force(alternative):
    x, y = np.random.default_rng(0).integers(1, 4, (2, 15))
    square = squareform(x)
    null = np.array(
        [
            correlation(squareform(square[np.ix_(order, order)]), y, "pearson")
            for order in permutations(range(6))
        ]
    ).round(10)
    tail = {"greater": null, "less": -null, "two-sided": abs(null)}[alternative]
    assert sy.stats.mantel(x, y, alternative=alternative).pvalue == np.mean(tail >= tail[0])


@pytest.mark.parametrize(
    ("count", "strata", "ties"), [(60, None, 50), (131, np.arange(131) % 3, 20)]
)
def test_rounding_does_not_break_ties_among_rotations(count, strata, ties):
    x, y = np.random.default_rng(1).integers(0, 2, (2, count * (count - 1) // 2))
    result = sy.stats.mantel(x, y, strata=strata, seed=0)
    lattice = result.null_distribution.round(9)
    assert np.sum(lattice == round(result.statistic, 9)) > ties
    assert result.pvalue == (1 + np.sum(lattice >= round(result.statistic, 9))) / 10_000


def test_sampled_p_approaches_exact_p():
    x, y = np.random.default_rng(2).random((2, 28))
    exact = sy.stats.mantel(x, y, permutations=40_320)
    sampled = sy.stats.mantel(x, y, permutations=20_000, seed=0)
    assert (exact.exact, sampled.exact) == (True, False)
    assert sampled.pvalue == pytest.approx(exact.pvalue, abs=0.012)


@needs_data
@pytest.mark.parametrize(
    ("folder", "method", "statistic", "pvalue"),
    [
        ("vegan", "pearson", 0.3047454, pytest.approx(0.0003, abs=0.0002)),
        ("vegan", "spearman", 0.283791, pytest.approx(0.0008, abs=0.0003)),
        ("four-items", "pearson", 0.9148936170, 1 / 24),
        ("four-items", "spearman", 0.8316554899, 1 / 24),
    ],
)
def test_published_values(folder, method, statistic, pvalue):
    paths = sorted(
        path for path in (DATA / "mantel" / folder).iterdir() if "LICENSE" not in path.name
    )
    result = sy.stats.mantel(*map(np.loadtxt, paths), method=method, permutations=199_999, seed=0)
    assert result.statistic == pytest.approx(statistic, abs=5e-7)
    assert result.pvalue == pvalue


def points(count, seed, matrices=2):
    return [pdist(cloud) for cloud in np.random.default_rng(seed).random((matrices, count, 3))]


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
@pytest.mark.parametrize("count", [20, 70])
def test_the_statistic_and_p_equal_scikit_bios(method, alternative, count):
    from skbio.stats.distance import mantel

    x, noise = map(squareform, points(count, 0))
    y = (noise + x / count).round(2)
    ours = sy.stats.mantel(x, y, method=method, alternative=alternative, seed=0)
    statistic, pvalue, n = mantel(x, y, method, 9999, alternative, seed=0)
    assert (ours.statistic, ours.n) == (pytest.approx(statistic, abs=1e-12), n)
    assert 0.02 < pvalue < 0.98
    assert ours.pvalue == pytest.approx(pvalue, abs=0.025)


def labelled(condensed, labels="abcdefgh"):
    return pd.DataFrame(squareform(condensed), list(labels), list(labels))


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_every_kind_of_input_gives_one_result_and_is_left_alone(method):
    from skbio import DistanceMatrix

    x, y = points(8, 0)
    order = list("hcafbedg")
    frame = labelled(y).loc[order, order[::-1]]
    matrix = DistanceMatrix(labelled(y).loc[order, order].to_numpy(), order)
    for other in (
        y,
        squareform(y),
        np.asfortranarray(squareform(y)),
        y.astype("f4"),
        y.tolist(),
        frame,
        matrix,
    ):
        before = np.array(other.data if other is matrix else other)
        result = sy.stats.mantel(labelled(x), other, method=method, permutations=9)
        assert result.statistic == pytest.approx(correlation(x, y, method), abs=1e-6)
        assert_array_equal(other.data if other is matrix else other, before)


def test_a_frame_agrees_with_itself_in_another_order():
    frame = labelled(points(8, 0)[0])
    assert sy.stats.mantel(frame, frame.iloc[::-1, ::-1]).statistic == pytest.approx(1)
    with pytest.raises(sy.InputError, match=r"Missing: 'h'. Extra: 'z'"):
        sy.stats.mantel(frame, labelled(points(8, 0)[0], "abcdefgz"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (np.nan, r"y\[69, 2\] is nan"),
        (np.inf, r"y\[69, 2\] is inf"),
        (1, r"not symmetric: y\[2, 69\]"),
    ],
)
def test_a_bad_cell_is_named(change, message):
    x, y = map(squareform, points(70, 0))
    y[69, 2] += 1e-15
    assert sy.stats.mantel(x, y, permutations=9).n == 70
    y[69, 2] += change
    with pytest.raises(sy.InputError, match=message):
        sy.stats.mantel(x, y)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([1, 2, np.nan, 4, 5, 6], {}, r"y\[0, 3\] is nan"),
        ([1, 2, 3, 4], {}, "shape"),
        ([1, 2, 3], {}, "x has 4 and y has 3"),
        ([2] * 6, {}, "All distances in y are equal"),
        ([1, 2, 3, 4, 5, 6], {"strata": [1, 1, 2]}, "strata has 3"),
        ([1, 2, 3, 4, 5, 6], {"strata": [1, 2, 3, 4]}, "one member"),
        ([1, 2, 3, 4, 5, 6], {"control": [3, 5, 7, 9, 11, 13]}, "collinear with y"),
        ([1, 2, 3, 4, 5, 6], {"control": [6, 2, 8, 2, 10, 18]}, "collinear with x"),
    ],
)
def test_bad_input(y, options, message):
    with pytest.raises(sy.InputError, match=message):
        sy.stats.mantel([3, 1, 4, 1, 5, 9], y, **options)


def test_float32_matrices_of_5000_items():
    x, y = (values.astype(np.float32) for values in points(5000, 0))
    y += x
    expected = np.corrcoef(x, y, dtype=np.float64)[0, 1]
    assert sy.stats.mantel(x, y, permutations=9).statistic == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("count", [5, 90, 700])
@pytest.mark.parametrize("shape", ["even", "skewed", "tied", "close", "signed zeros"])
def test_ranks_of_matrices_are_exact(shape, count):
    x, y = points(count, 1)
    y = {
        "even": x + y,
        "skewed": np.exp(90 * (x + y)),
        "tied": (x + y).round(1),
        "close": np.where(x > 0.7, 1e6, 1 + 1e-13 * y),
        "signed zeros": (x - y).round(0) + (x > 1),
    }[shape]
    result = sy.stats.mantel(squareform(x), y, method="spearman", permutations=9)
    assert result.statistic == pytest.approx(correlation(x, y, "spearman"), abs=1e-12)


def test_strata_give_all_their_arrangements_and_no_others():
    x, y = points(6, 0)
    square = squareform(x)
    orders = [(*a, *b, 5) for a in permutations(range(3)) for b in permutations([3, 4])]
    expected = np.array(
        [correlation(squareform(square[np.ix_(o, o)]), y, "pearson") for o in orders]
    )
    result = sy.stats.mantel(x, y, strata=list("AAABBC"), alternative="two-sided")
    assert_allclose(np.sort(result.null_distribution), np.sort(expected))
    assert result.excess == pytest.approx(expected[0] - expected.mean())
    distances = abs(expected - expected.mean())
    assert result.pvalue == np.mean(distances >= distances[0])
    by_label = pd.Series(list("CBBAAA"), list("fedcba"))
    assert sy.stats.mantel(labelled(x, "abcdef"), y, strata=by_label).excess == result.excess


@pytest.mark.parametrize("count", [129, 203])
def test_many_items_in_strata_equal_direct_sums(count, instruction_set):
    x, y, z = points(count, 0, 3)
    strata, square = np.arange(count), squareform(x)
    strata[[50, 128, 77]] = [3, 3, 17]
    expected = []
    for three, two in product(permutations([3, 50, 128]), permutations([17, 77])):
        order = np.arange(count)
        order[[3, 50, 128, 17, 77]] = [*three, *two]
        expected.append(partial_correlation(squareform(square[np.ix_(order, order)]), y, z))
    result = sy.stats.mantel(x, y, strata=strata, control=z)
    assert_allclose(np.sort(result.null_distribution), np.sort(expected), atol=1e-13)
    assert result.pvalue == np.mean(np.array(expected) >= expected[0])


def test_what_strata_alone_explain_ties_with_every_arrangement():
    strata = np.repeat([0, 1, 2], [907, 263, 59])
    x, y = pdist(strata[:, None]), pdist(strata[:, None] ** 2)
    for alternative in ("greater", "less"):
        assert sy.stats.mantel(x, y, strata=strata, alternative=alternative, seed=0).pvalue == 1


@pytest.mark.parametrize("kinds", [2, 9, 70])
def test_rotations_within_strata_give_the_null_of_plain_shuffles(kinds, instruction_set):
    x, y = points(150, 0)
    strata = np.random.default_rng(0).integers(kinds, size=150)
    null = sy.stats.mantel(x, y, strata=strata, seed=0).null_distribution
    assert ks_2samp(null, shuffled_correlations(x, y, strata, 999, 0)[1:]).pvalue > 0.01


def partial_correlation(x, y, z):
    residuals = (values - np.polyval(np.polyfit(z, values, 1), z) for values in (x, y))
    return correlation(*residuals, "pearson")


@pytest.mark.parametrize("count", [12, 60])
@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_the_partial_statistic_is_the_correlation_of_residuals(method, count):
    x, y, z = points(count, 0, 3)
    inputs = [x + z, y + z, z]
    expected = partial_correlation(*(map(rankdata, inputs) if method == "spearman" else inputs))
    assert sy.stats.mantel(*inputs[:2], control=z, method=method).statistic == pytest.approx(
        expected
    )


def test_level_and_power_of_the_partial_test():
    def rejections(effect, trials):
        triples = (points(40, seed, 3) for seed in range(trials))
        tests = (
            sy.stats.mantel(x + z, y + z + effect * x, control=z, permutations=199, seed=0)
            for x, y, z in triples
        )
        return sum(test.pvalue <= 0.05 for test in tests)

    assert rejections(0, 400) <= plausible_rejections(400)
    assert rejections(0.3, 50) >= 45


def test_matrices_as_people_hold_them_give_the_clean_result():
    x, y = ((values * 1024).round() for values in points(12, 0))
    square, ids = squareform(x), [f"{number:03}" for number in range(12)]
    groups = np.arange(12) % 2
    clean = sy.stats.mantel(x, y, strata=groups, seed=0).to_dict()
    saved = io.StringIO(labelled(x, ids).to_csv())
    variants = [
        np.ma.masked_array(square, np.tri(12)),
        square + np.diag([np.nan] * 12),
        np.tril(square),
        np.where(np.tri(12), square, np.nan),
        pd.read_csv(saved, index_col=0),
    ]
    extra = pd.Series([7, *groups[::-1]], ["other", *ids[::-1]])
    for given in variants:
        assert sy.stats.mantel(given, labelled(y, ids), strata=extra, seed=0).to_dict() == clean


@pytest.mark.parametrize("label", [tuple, "-".join, None])
def test_series_are_aligned_by_their_pairs(label):
    x, y = points(9, 0)
    index = label and list(map(label, combinations("ihgfedcba", 2)))
    first, second = pd.Series(x, index), pd.Series(y, index)
    clean = sy.stats.mantel(x, y, seed=0).to_dict()
    assert sy.stats.mantel(first, second.sort_values(), seed=0).to_dict() == clean
    assert sy.stats.mantel(first.sort_values(), second, seed=0).to_dict() == clean


def test_series_that_cannot_be_aligned_are_refused():
    first, second = (pd.Series(values, list("abcdef")) for values in points(4, 0))
    with pytest.raises(sy.InputError, match="pairs of items"):
        sy.stats.mantel(first, second.sort_values())


def test_a_few_movable_items_among_many_equal_direct_sums():
    x, y = points(300, 0)
    strata = np.r_[np.arange(40) // 4, np.arange(10, 270)][
        np.random.default_rng(0).permutation(300)
    ]
    result = sy.stats.mantel(x, y, strata=strata, seed=0)
    expected = shuffled_correlations(x, y, strata, 499, 0)
    assert result.statistic == pytest.approx(expected[0], abs=1e-13)
    assert ks_2samp(result.null_distribution, expected[1:]).pvalue > 0.01


@pytest.mark.parametrize("count", [12, 60])
def test_several_controls_give_the_correlation_of_residuals(count):
    x, y, *controls = points(count, 0, 5)
    x, y, design = x + controls[0], y + sum(controls), np.c_[np.ones(len(x)), *controls]
    residuals = (values - design @ np.linalg.lstsq(design, values)[0] for values in (x, y))
    expected = correlation(*residuals, "pearson")
    for given in (controls, np.array(list(map(squareform, controls))), dict(enumerate(controls))):
        assert sy.stats.mantel(x, y, control=given).statistic == pytest.approx(expected)
    with pytest.raises(sy.InputError, match="follows from the others"):
        sy.stats.mantel(x, y, control=[*controls, 2 * controls[0]])


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize(("count", "size"), [(6, 3), (6, 41), (27, 41), (150, 9)])
def test_a_stack_gives_each_matrixs_test(count, size, method, instruction_set):
    y, *stack = points(count, 0, size + 1)
    options = {"method": method, "strata": np.arange(count) % 2 if size == 9 else None}
    table = sy.stats.mantel(np.array(list(map(squareform, stack))), y, seed=0, **options).table
    alone = [sy.stats.mantel(x, y, seed=0, **options) for x in stack]
    assert_allclose(table.statistic, [result.statistic for result in alone], atol=1e-12)
    assert_allclose(table.pvalue, [one.pvalue for one in alone], atol=0.03 if count > 6 else 1e-12)
    assert_allclose(table.z, [result.z for result in alone], rtol=0.05, atol=0.06)


def test_a_stack_keeps_its_names_and_goes_on_past_a_constant_matrix():
    x, y, z = points(9, 0, 3)
    table = sy.stats.mantel({"flat": np.ones(36), "real": x}, y, control=z, seed=0).table
    assert table.matrix.tolist() == ["flat", "real"]
    assert np.isnan(table.pvalue[0])
    assert table.pvalue[1] == sy.stats.mantel(x, y, control=z, seed=0).pvalue


def test_level_and_power_of_a_stack():
    y, *stack = points(27, 0, 1001)
    null = sy.stats.mantel(np.array(stack), y, permutations=999, seed=0)
    assert np.sum(null.pvalue <= 0.05) <= plausible_rejections(1000)
    assert np.mean(sy.stats.mantel(np.array(stack) + y / 2, y, seed=0).pvalue <= 0.05) > 0.9


def test_a_large_square_gives_the_condensed_result():
    x, y = points(1500, 0)
    whole, condensed = (sy.stats.mantel(shape(x), shape(y), seed=0) for shape in (squareform, list))
    assert_allclose(whole.null_distribution, condensed.null_distribution, atol=1e-13)
