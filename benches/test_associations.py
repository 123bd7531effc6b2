"""Concepts and sounds on all of ASJP: the published signals, false discoveries, power and speed."""

import copy
import time
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from scipy import stats
from systematicity._resources import Resources
from systematicity.stats import Shuffling, Trades

from tests.real_data import DATA, asjp, needs_data

from . import processes

pytestmark = needs_data
RUNS = 100


def with_concepts(lexicon, concepts):
    changed = copy.copy(lexicon)
    changed.columns = lexicon.columns | {"concept": np.array(concepts, object)}
    return changed


def shuffled_throughout_families(rng):
    """Cognates stay cognates, and every list keeps its lengths, synonyms and loans."""
    families = defaultdict(dict)
    for code, lexicon in asjp().items():
        families[lexicon.column("family")[0]][code] = lexicon
    shuffled = {}
    for members in families.values():
        attested = sorted({name for one in members.values() for name in one.column("concept")})
        renamed = dict(zip(attested, rng.permutation(attested).tolist(), strict=True))
        for code, lexicon in members.items():
            shuffled[code] = with_concepts(lexicon, [renamed[c] for c in lexicon.column("concept")])
    return shuffled


def shuffled_within_lengths(rng):
    """Each concept keeps the length of its word in every list."""
    shuffled = {}
    for code, lexicon in asjp().items():
        lengths, donors = lexicon.lengths, np.empty(len(lexicon), int)
        donors[np.argsort(lengths, kind="stable")] = np.lexsort((rng.random(len(lengths)), lengths))
        shuffled[code] = copy.copy(lexicon)
        shuffled[code].forms = tuple(lexicon.forms[donor] for donor in donors)
    return shuffled


@pytest.mark.parametrize("null", [shuffled_throughout_families, shuffled_within_lengths])
def test_false_discoveries(report, null):
    discoveries, small, covered = [], [], []
    for seed in range(RUNS):
        table = sy.associations(null(np.random.default_rng(seed)), seed=seed).table
        discoveries.append(table.significant.sum())
        small.append((table.pvalue <= 0.01).mean())
        covered.append(((table.low <= 1) & (table.high >= 1))[table.ratio.notna()].mean())
    runs = np.count_nonzero(discoveries)
    report(
        f"a false discovery in {runs} of {RUNS} runs; p ≤ 0.01 in {np.mean(small):.2%} of cells; "
        f"{np.mean(covered):.1%} of intervals hold 1"
    )
    assert runs <= stats.binom.ppf(0.99, RUNS, 0.05)


def test_the_papers_ratios_take_length_for_sound(report):
    lexicons = shuffled_within_lengths(np.random.default_rng(0))
    found = len(sy.associations(lexicons, protocol="paper", seed=0).found)
    report(f"{found} false discoveries in one run")
    assert found > 0


def planted(lexicons, families, concept, sound):
    """The sound takes the place of the first segment, so that lengths stay."""
    for code, lexicon in lexicons.items():
        if lexicon.column("family")[0] in families:
            pairs = zip(lexicon.forms, lexicon.column("concept"), strict=True)
            lexicons[code] = copy.copy(lexicon)
            lexicons[code].forms = tuple(
                (sound, *form[1:]) if name == concept else form for form, name in pairs
            )
    return lexicons


@pytest.mark.parametrize("where", ["quarter", "largest"])
def test_a_planted_sound(report, where):
    sizes = pd.Series([lexicon.column("family")[0] for lexicon in asjp().values()]).value_counts()
    found = 0
    for seed, sound in enumerate("pbmftdsznSkgNhlwrieu"):
        rng = np.random.default_rng(seed)
        concept = rng.choice(["stone", "fire", "hand", "sun", "tree"])
        chosen = rng.permutation(sizes.index)[: len(sizes) // 4]
        families = set(chosen if where == "quarter" else sizes.index[:1])
        lexicons = planted(shuffled_throughout_families(rng), families, concept, sound)
        table = sy.associations(lexicons, seed=seed).table
        found += table.set_index(["concept", "sound"]).significant[concept, sound]
    report(f"found in {found} of 20")
    assert found >= 18 if where == "quarter" else found <= 1


def draws(trades, permutations, batch):
    """For each batch and concept: its rows, and which row of its stratum each draw puts there."""
    rng, terms = np.random.default_rng(0), trades._terms().astype(np.int32)
    by_concept = [terms[trades.totals == concept].T for concept in range(trades.total_count)]
    for start in range(0, permutations, batch):
        turns = rng.random((trades.blocks.max() + 1, min(batch, permutations - start)), np.float32)
        for concept, (rows, starts, sizes, blocks) in enumerate(by_concept):
            steps = (turns[blocks] * sizes[:, None].astype(np.float32)).astype(np.int32)
            yield concept, rows, starts, sizes, np.minimum(steps, sizes[:, None] - 1)


def numpy_tails(trades, permutations, summed, batch):
    values = trades.values.astype(np.float32)
    observed, counts = trades.summed(trades.values), np.ones((trades.total_count, 41, 2))
    for concept, _, starts, sizes, steps in draws(trades, permutations, batch):
        sums = summed(values, starts, sizes, steps)
        counts[concept, :, 0] += (sums <= observed[concept] + 2e-4).sum(axis=0)
        counts[concept, :, 1] += (sums >= observed[concept] - 2e-4).sum(axis=0)
    return counts / (permutations + 1)


def by_gathering(values, starts, sizes, steps):
    return values.take(starts[:, None] + steps, axis=0).sum(axis=0)


def by_a_product(values, starts, sizes, steps):
    offsets = sizes.cumsum() - sizes
    chosen = np.zeros((sizes.sum(), steps.shape[1]), np.float32)
    chosen[offsets[:, None] + steps, np.arange(steps.shape[1])] = 1
    return chosen.T @ values[np.arange(sizes.sum()) + np.repeat(starts - offsets, sizes)]


def test_100000_permutations(race, monkeypatch):
    met, tails = [], Trades.tails
    with monkeypatch.context() as patch:
        patch.setattr(Trades, "tails", lambda self, *rest: met.append(self) or tails(self, *rest))
        sy.associations(asjp(), permutations=9)
    trades, count = met[0], 100_000

    def agree(ours, theirs):
        # Sums of the rarest sounds are nearly tied, and the two sides round them differently.
        assert np.quantile(np.abs(ours - theirs), 0.95) < 0.015
        assert np.abs(ours - theirs)[theirs < 0.01].max() < 0.003

    race(
        lambda: trades.tails(np.arange(100), Shuffling(count, 0), Resources()),
        {
            "NumPy, gathering": lambda: numpy_tails(trades, count, by_gathering, 128),
            "NumPy, by products": lambda: numpy_tails(trades, count, by_a_product, 256),
        },
        20,
        agree,
        rounds=3,
    )


def test_the_whole_command(report, tmp_path):
    start = time.perf_counter()
    output, peak = processes.command_output(
        *("associations", DATA / "asjp/forms.tsv.gz", "--out", tmp_path, "--permutations", 100_000),
        *("--language-table", DATA / "asjp/languages.tsv"),
    )
    report(f"{time.perf_counter() - start:.1f} s and {peak:.0f} MB")
    assert "tongue" in output
    assert peak < 1000
