import json
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import systematicity as sy
from scipy.spatial.distance import squareform
from systematicity.lexicon import Design, centred_within

from .helpers import BUNDLED, first, plausible_rejections, shuffled_correlations
from .planted import linked_by_stems, shuffled_within_controls, with_phonestheme, with_synonyms


def runs(form, *sizes):
    return {tuple(form[at : at + size]) for size in sizes for at in range(len(form) - size + 1)}


def naive_pairs(lexicon, stems):
    """Each pair's centred overlap and its cosine, which pairs count, and the strata."""
    design, listed = Design.of(lexicon), set(map(tuple, lexicon.forms))
    forms = design.words.forms
    sequences = [runs(("#", *form, "#"), 2, 3) | runs(form, 1) for form in forms]
    counts = Counter(sequence for own in sequences for sequence in own)
    keys = [runs(form, 4) | runs(form, 3) & listed for form in forms]
    shared = squareform(
        [sum(1 / (counts[s] + 5) for s in a & b) for a, b in combinations(sequences, 2)]
    )
    counted = squareform([stems or not a & b for a, b in combinations(keys, 2)])
    means = (shared * counted).sum(axis=1) / counted.sum(axis=1)
    overlap = (shared - means - means[:, None] + means.mean()) * counted
    units = centred_within(design.words.vectors, design.strata).astype(float)
    pairs = (squareform(square, checks=False) for square in (overlap, units @ units.T))
    return *pairs, counted, design.strata


@pytest.mark.parametrize("stems", [False, True])
@pytest.mark.parametrize("count", [60, 330])
def test_against_a_naive_version(english, instruction_set, count, stems):
    lexicon = (
        with_synonyms(first(english, count), 0.2, 0) if stems else linked_by_stems(0, count // 4)
    )
    overlap, cosines, counted, strata = naive_pairs(lexicon, stems)
    result = sy.shared_sounds(lexicon, stems=stems, seed=0)
    scores = shuffled_correlations(overlap, cosines, strata, 400, 0)
    assert result.statistic == pytest.approx(scores[0], abs=2e-5)
    assert result.null_distribution.std() / result.inflation**0.5 == pytest.approx(
        scores[1:].std(), rel=0.15
    )
    if not stems:
        assert result.stem_pairs == np.sum(~squareform(counted)) > 0


def test_the_table_against_plain_means(english):
    lexicon = first(english, 400)
    _, cosines, counted, strata = naive_pairs(lexicon, stems=False)
    cosines, result = squareform(cosines), sy.shared_sounds(lexicon, seed=0)
    blocks = np.eye(strata.max() + 1)[strata]
    pairs = blocks.T @ (1 - np.eye(400)) @ blocks
    chance = (blocks.T @ cosines @ blocks / pairs.clip(min=1))[np.ix_(strata, strata)]
    table = result.table.set_index("sequence")
    for label, has in {
        "st-": lambda form: form[:2] == ("s", "t"),
        "-nt": lambda form: form[-2:] == ("n", "t"),
        "ɪ": lambda form: "ɪ" in form,
    }.items():
        members = np.array(list(map(has, lexicon.forms)))
        both = np.triu(np.outer(members, members), 1)
        row = table.loc[label]
        assert (row["count"], row.pairs) == (members.sum(), (both & counted).sum())
        assert row.excess == pytest.approx(
            cosines[both & counted].mean() - chance[both].mean(), abs=1e-5
        )
        assert set(row.examples.split(", ")) <= set(np.array(lexicon.words)[members])
    assert table.contribution.sum() == pytest.approx(result.excess, rel=0.15)


def test_the_level_and_a_planted_onset(english):
    nulls = [
        shuffled_within_controls(with_synonyms(english.sampled(200, seed), 0.2, seed), seed)
        for seed in range(200)
    ]
    tests = [sy.shared_sounds(null, permutations=199, seed=0) for null in nulls]
    assert sum(test.pvalue <= 0.05 for test in tests) <= plausible_rejections(200)
    assert sum(test.pvalue_with_stems <= 0.05 for test in tests) <= plausible_rejections(200)
    planted = sy.shared_sounds(with_phonestheme(nulls[0], 0, words=20), seed=0)
    assert planted.pvalue < 0.01
    assert "ʒ" in planted.table.sequence[0]


def test_stems_alone_are_no_evidence():
    tests = [
        sy.shared_sounds(linked_by_stems(seed, 60), permutations=199, seed=0) for seed in range(60)
    ]
    assert sum(test.pvalue <= 0.05 for test in tests) <= 6
    assert min(test.z_with_stems for test in tests) > 20


def test_both_variants_agree_on_any_threads_and_as_a_command(english, command):
    without, with_stems = (
        sy.shared_sounds(english, stems=stems, seed=0, threads=1 + stems) for stems in (False, True)
    )
    assert (without.z, without.z_with_stems) == (with_stems.z_without_stems, with_stems.z)
    assert (
        json.loads(command("shared-sounds", *BUNDLED, "--json"))["table"]
        == without.to_dict()["table"]
    )
    assert "z with stems" in repr(without)


@pytest.mark.parametrize(
    ("forms", "message"),
    [
        (["a", "b", "c", "d"], "No two words share a sound"),
        (["abcde", "abcdf", "abcdg", "abcdh"], "also share a stem"),
        (["ab", "ac", "ad"], "at least 4 words"),
    ],
)
def test_lexicons_with_nothing_to_test(forms, message):
    with pytest.raises(sy.InputError, match=message):
        sy.shared_sounds(sy.Lexicon(forms, np.random.default_rng(0).normal(size=(len(forms), 5))))
