"""Tests of any distance matrices: their speed, their agreement with vegan, and their validity."""

import shutil

import numpy as np
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

from tests.helpers import plausible_rejections

from . import processes, rivals
from .conftest import timed
from .rivals import same_test

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R, with vegan, is not installed")


def matrices(count, items):
    clouds = np.random.default_rng(0).random((count, items, 5))
    return np.array([squareform(pdist(points)) for points in clouds])


def vegan(folder, code, **arrays):
    """The numbers that R prints, with each array as a variable."""
    for name, values in arrays.items():
        np.savetxt(path := folder / f"{name}.txt", values)
        code = f"{name} <- drop(as.matrix(read.table('{path}'))); {code}"
    printed = processes.run("Rscript", "-e", f"library(vegan); options(digits = 15); {code}")
    return list(map(float, printed.split()))


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize(("items", "target"), [(24, 1), (1000, 15), (5000, 50)])
def test_mantel(race, items, target, method):
    x, y = matrices(2, items)
    race(
        lambda: sy.stats.mantel(x, y, method=method, permutations=999, seed=0),
        rivals.on_each_engine(rivals.scikit_bio_matrices, x, y, method, 999),
        target,
        same_test,
    )


def test_a_stack(race):
    y, *stack = matrices(1001, 27)

    def loop(engine):
        return np.array([rivals.scikit_bio_matrices(x, y, "pearson", 9999, engine) for x in stack])

    def check(ours, theirs):
        assert_allclose(ours.statistic, theirs[:, 0], atol=1e-9)
        assert_allclose(ours.pvalue, theirs[:, 1], atol=0.035)

    race(lambda: sy.stats.mantel(stack, y, seed=0), rivals.on_each_engine(loop), 100, check)


@pytest.mark.parametrize("count", [4, 100])
def test_permanova(race, count):
    (x,), groups = matrices(1, 5000), np.arange(5000) % count
    race(
        lambda: sy.stats.permanova(x, groups, permutations=999, seed=0),
        rivals.on_each_engine(rivals.scikit_bio_groups, "permanova", x, groups, 999),
        50,
        same_test,
    )


def test_anosim(race):
    (x,), groups = matrices(1, 1000), np.arange(1000) % 4
    race(
        lambda: sy.stats.anosim(x, groups, permutations=999, seed=0),
        {"scikit-bio": lambda: rivals.scikit_bio_groups("anosim", x, groups, 999)},
        200,
        same_test,
    )


@needs_r
def test_vegans_mantel(report, tmp_path):
    x, y = matrices(2, 1000)
    code = (
        "x <- as.dist(x); y <- as.dist(y); t <- system.time(m <- mantel(x, y, parallel = 2)); "
        "cat(m$statistic, m$signif, t[['elapsed']])"
    )
    *theirs, their_seconds = vegan(tmp_path, code, x=x, y=y)
    seconds, ours = timed(lambda: sy.stats.mantel(x, y, permutations=999, seed=0))
    same_test(ours, theirs)
    report(f"{seconds:.3g} s against {their_seconds:.3g} s: {their_seconds / seconds:.0f}×")


def sites(seed, shift, items=60):
    """Blocks differ, and hold the groups in unequal shares. Groups differ by `shift` alone."""
    rng = np.random.default_rng(seed)
    blocks = np.arange(items) % 3
    groups = (rng.random(items) < 0.2 + 0.3 * blocks).astype(int)
    points = rng.normal(size=(items, 4)) + (blocks + shift * groups)[:, None]
    return squareform(pdist(points, "cityblock")), groups, blocks


@needs_r
@pytest.mark.parametrize("is_held", [False, True])
def test_groups_agree_with_vegan(report, tmp_path, is_held):
    x, groups, blocks = sites(0, shift=0)
    options = f"permutations = 9999, strata = {'blocks' if is_held else 'NULL'}"
    code = (
        "x <- as.dist(x); g <- factor(groups); set.seed(0); "
        f"a <- adonis2(x ~ g, {options}); b <- anosim(x, g, {options}); "
        "cat(a$F[1], a[['Pr(>F)']][1], a$R2[1], b$statistic, b$signif)"
    )
    theirs = vegan(tmp_path, code, x=x, groups=groups, blocks=blocks)
    tests = sy.stats.permanova, sy.stats.anosim
    permanova, anosim = (test(x, groups, blocks if is_held else None, seed=0) for test in tests)
    same_test(permanova, theirs[:2])
    same_test(anosim, theirs[3:])
    assert permanova.r_squared == pytest.approx(theirs[2], abs=1e-12)
    report(f"p = {permanova.pvalue}, {anosim.pvalue} against {theirs[1]}, {theirs[4]}")


@pytest.mark.parametrize("items", [60, 300])
@pytest.mark.parametrize("name", ["permanova", "anosim"])
def test_level_and_power_of_groups(report, name, items):
    def rejections(runs, shift, is_held):
        samples = ((seed, *sites(seed, shift, items)) for seed in range(runs))
        test = getattr(sy.stats, name)
        return sum(
            test(x, groups, blocks if is_held else None, permutations=199, seed=seed).pvalue <= 0.05
            for seed, x, groups, blocks in samples
        )

    false = rejections(4000, 0, True)
    unheld = rejections(500, 0, False)
    found = rejections(500, 0.4, True)
    report(
        f"{false} of 4,000 with no effect; {unheld} of 500 without strata; {found} of 500 with one"
    )
    assert false <= plausible_rejections(4000)
    assert found > 150
