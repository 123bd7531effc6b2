"""The level, power and precision of rotations, and the validity of the controls."""

import numpy as np
import pytest
import systematicity as sy

from tests.planted import linked_by_length


def both_ways(lexicon, seed):
    """p by rotations and by independent shuffles, for which one word is held in a stratum alone."""
    held = sy.Lexicon(
        lexicon.forms, lexicon.vectors, columns={"held": np.arange(len(lexicon)) == 0}
    )
    return [
        sy.mantel(held, within=within, permutations=999, seed=seed, threads=1).pvalue
        for within in (None, "held")
    ]


def sorted_sample(english, count, seed):
    sample = english.sampled(count, seed)
    rows = sorted(range(count), key=lambda row: (len(sample.forms[row]), sample.forms[row]))
    return sy.Lexicon([sample.forms[row] for row in rows], sample.vectors[rows])


@pytest.mark.parametrize("count", [50, 200])
def test_level(report, count):
    lexicon = sorted_sample(sy.example(), count, 0)
    pvalues = np.array(
        [
            sy.mantel(lexicon.shuffled(seed), permutations=199, seed=seed, threads=1).pvalue
            for seed in range(10_000)
        ]
    )
    report(
        f"p ≤ 0.05 in {np.mean(pvalues <= 0.05):.2%}, p ≤ 0.01 in {np.mean(pvalues <= 0.01):.2%} "
        "of 10,000"
    )


def test_power(report):
    english = sy.example()
    pvalues = np.array([both_ways(sorted_sample(english, 200, seed), seed) for seed in range(1000)])
    report(
        "rotations {:.1%}, independent shuffles {:.1%}, of 1,000".format(
            *np.mean(pvalues <= 0.05, axis=0)
        )
    )


def test_precision(report):
    """The variance of p between seeds, against the binomial variance of independent shuffles."""
    english = sy.example()
    lexicons = [sorted_sample(english, 200, seed) for seed in range(40)]
    rough = np.array([sy.mantel(lexicon, seed=0).pvalue for lexicon in lexicons])
    for target in (0.3, 0.05, 0.01):
        lexicon = lexicons[np.abs(np.log(rough / target)).argmin()]
        hits = (
            np.array(
                [sy.mantel(lexicon, permutations=999, seed=seed).pvalue for seed in range(500)]
            )
            * 1000
            - 1
        )
        share = hits.mean() / 999
        report(
            f"at p = {share:.3f}, a rotation is worth "
            f"{999 * share * (1 - share) / hits.var(ddof=1):.2f} shuffles"
        )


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


@pytest.mark.parametrize("count", [100, 500])
@pytest.mark.parametrize("kind", ["english", "strong"])
def test_interval_coverage(report, kind, count):
    population = sy.example() if kind == "english" else linked_by_length(10_000, 0)
    truth = sy.mantel(population, permutations=1).statistic

    def covers(seed):
        low, high = sy.mantel(population.sampled(count, seed), permutations=1).interval
        return low <= truth <= high

    report(
        f"{np.mean(list(map(covers, range(1000)))):.1%} of 1,000 intervals cover ρ = {truth:.3f}"
    )


def test_learned_costs(report):
    english = sy.example()
    pvalues = np.array(
        [
            sy.mantel(
                english.sampled(200, seed).shuffled(seed),
                distance="learned",
                permutations=199,
                seed=seed,
            ).pvalue
            for seed in range(400)
        ]
    )
    report(f"p ≤ 0.05 in {np.mean(pvalues <= 0.05):.1%} of 400 shuffled lexicons")
