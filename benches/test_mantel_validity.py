"""The level, power and precision of rotations, and the validity of the controls."""

import numpy as np
import pytest
import systematicity as sy
from scipy.stats import rankdata

from tests.helpers import plausible_rejections, shuffled_correlations
from tests.planted import linked_by_length, shuffled_within_controls

#: Each word's stratum.
STRATA = {
    "none": lambda lexicon: np.zeros(len(lexicon), int),
    "lengths": lambda lexicon: lexicon.lengths,
    "halves": lambda lexicon: np.arange(len(lexicon)) % 2,
    "threes": lambda lexicon: np.arange(len(lexicon)) // 3,
}


def sorted_sample(english, count, seed):
    sample = english.sampled(count, seed)
    rows = sorted(range(count), key=lambda row: (len(sample.forms[row]), sample.forms[row]))
    return sy.Lexicon([sample.forms[row] for row in rows], sample.vectors[rows], rows)


def ranked(lexicon, design):
    """The ranks of both distances, and the strata."""
    distances = sy.edit_distances(lexicon.forms), sy.semantic_distances(lexicon.vectors)
    return *map(rankdata, distances), STRATA[design](lexicon)


def by_rotations(x, y, strata, permutations, seed):
    return sy.stats.mantel(x, y, strata=strata, permutations=permutations, seed=seed).pvalue


def by_shuffles(x, y, strata, permutations, seed):
    scores = shuffled_correlations(x, y, strata, permutations, seed)
    return np.mean(scores >= scores[0])


@pytest.mark.parametrize(("count", "design"), [(50, "none"), *((200, design) for design in STRATA)])
def test_level(report, count, design):
    lexicon = sorted_sample(sy.example(), count, 0)
    strata = STRATA[design](lexicon)
    shuffled = (lexicon.shuffled(seed, strata) for seed in range(10_000))
    pvalues = np.array(
        [by_rotations(*ranked(own, design), 199, seed) for seed, own in enumerate(shuffled)]
    )
    report(
        f"p ≤ 0.05 in {np.mean(pvalues <= 0.05):.2%}, p ≤ 0.01 in {np.mean(pvalues <= 0.01):.2%} "
        "of 10,000"
    )
    for level in (0.05, 0.01):
        # Ten bounds are checked, so each is set for one chance failure in 10,000.
        assert np.sum(pvalues <= level) <= plausible_rejections(10_000, level, chance=1e-4)


@pytest.mark.parametrize("design", STRATA)
def test_power(report, design):
    english = sy.example()
    samples = (ranked(sorted_sample(english, 200, seed), design) for seed in range(1000))
    pvalues = np.array(
        [
            [test(*sample, 999, seed) for test in (by_rotations, by_shuffles)]
            for seed, sample in enumerate(samples)
        ]
    )
    rates = np.mean(pvalues <= 0.05, axis=0)
    report("rotations {:.1%}, independent shuffles {:.1%}, of 1,000".format(*rates))
    assert rates[0] >= rates[1] - 0.02
    assert rates[0] > 0.25


@pytest.mark.parametrize(
    ("count", "design", "permutations"),
    [*((200, design, 1727) for design in STRATA), (2400, "halves", 1727), (2900, "lengths", 9999)],
)
def test_precision(report, count, design, permutations):
    """The variance of a tail's share between seeds, against that of independent shuffles."""
    x, y, strata = ranked(sorted_sample(sy.example(), count, 0), design)
    nulls = np.array(
        [
            sy.stats.mantel(
                x, y, strata=strata, permutations=permutations, seed=seed
            ).null_distribution
            for seed in range(500)
        ]
    )
    worth = {
        p: p
        * (1 - p)
        / permutations
        / np.mean(nulls > np.quantile(nulls, 1 - p), axis=1).var(ddof=1)
        for p in (0.3, 0.05, 0.01)
    }
    report("a rotation is worth " + ", ".join(f"{w:.2f} at p = {p}" for p, w in worth.items()))
    # The variance of 500 values has a standard error of 6%.
    # A large test takes all its turns from two orders, which trades a little precision for speed.
    assert min(worth.values()) > (0.8 if permutations < 5000 else 0.6)


def test_length_alone(report):
    rates = [
        np.mean(
            [
                sy.mantel(
                    linked_by_length(200, seed), within=within, permutations=199, seed=seed
                ).pvalue
                <= 0.05
                for seed in range(2000)
            ]
        )
        for within in (None, "length")
    ]
    report(
        "the plain test rejects in {:.1%}, and within lengths in {:.1%}, of 2,000".format(*rates)
    )
    assert rates[0] > 0.9
    assert 2000 * rates[1] <= plausible_rejections(2000)


@pytest.mark.parametrize("count", [100, 500])
@pytest.mark.parametrize("kind", ["english", "strong"])
@pytest.mark.parametrize("protocol", ["paper", "default"])
def test_interval_coverage(report, protocol, kind, count):
    population = sy.example() if kind == "english" else linked_by_length(10_000, 0)
    truth = sy.mantel(population, protocol=protocol, permutations=1).statistic

    def covers(seed):
        low, high = sy.mantel(
            population.sampled(count, seed), protocol=protocol, permutations=1
        ).interval
        return low <= truth <= high

    covered = np.mean(list(map(covers, range(1000))))
    report(f"{covered:.1%} of 1,000 intervals cover ρ = {truth:.3f}")
    assert covered >= 0.93


@pytest.mark.parametrize(("count", "pairs"), [(300, 8000), (2000, 100_000)])
def test_sampled_pairs(report, count, pairs):
    english = sy.example()

    def rejections(lexicons, **options):
        tests = (
            sy.mantel(lexicon, permutations=199, seed=seed, **options)
            for seed, lexicon in enumerate(lexicons)
        )
        return sum(test.pvalue <= 0.05 for test in tests)

    nulls = (shuffled_within_controls(english.sampled(count, seed), seed) for seed in range(2000))
    samples = [english.sampled(count, seed) for seed in range(200)]
    false, found = rejections(nulls, max_pairs=pairs), rejections(samples, max_pairs=pairs)
    report(f"{false} of 2,000 shuffled; {found} of 200 real, and {rejections(samples)} in full")
    assert false <= plausible_rejections(2000)
    assert found > plausible_rejections(200)


def test_learned_costs(report):
    english = sy.example()
    pvalues = np.array(
        [
            sy.mantel(
                shuffled_within_controls(english.sampled(200, seed), seed),
                distance="learned",
                permutations=199,
                seed=seed,
            ).pvalue
            for seed in range(400)
        ]
    )
    report(f"p ≤ 0.05 in {np.mean(pvalues <= 0.05):.1%} of 400 shuffled lexicons")
    assert np.sum(pvalues <= 0.05) <= plausible_rejections(400)
