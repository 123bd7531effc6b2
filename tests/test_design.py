"""Which words count, which may trade meanings, and which meanings are refused."""

import json

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_array_equal
from systematicity.analyses.information._experiment import Experiment
from systematicity.lexicon._design import Design

from .helpers import BUNDLED, first, numbered, plausible_rejections, random_lexicon, random_words
from .planted import linked_by_onset, shuffled_within_controls

COSINE_TESTS = [sy.mantel, sy.cohesion, sy.local_mantel, sy.word_scores]


def with_columns(base, **columns):
    return sy.Lexicon(base.forms, base.vectors, base.words, columns=base.columns | columns)


@pytest.mark.parametrize("analysis", COSINE_TESTS)
def test_length_and_part_of_speech_are_held_by_default(english, analysis):
    lexicon = first(english, 200)
    assert analysis(lexicon).within == ("length", "pos")
    assert analysis(lexicon.filter("pos == 'NOUN'")).within == ("length",)
    assert analysis(lexicon, within=None).within == ()
    assert analysis(lexicon, within=["auto", "frequency"]).bands == {"frequency": 10}


@pytest.mark.parametrize("analysis", [sy.cohesion, sy.local_mantel])
def test_what_words_are_grouped_by_is_not_held(english, analysis):
    base = first(english, 200)
    lexicon = with_columns(base, upos=np.char.lower(base.pos.astype(str)).tolist())
    assert analysis(lexicon, by="upos").within == ("length",)
    assert analysis(lexicon, by="Length").within == ("pos",)


def test_groups_that_fill_their_strata_are_named(english):
    with pytest.raises(sy.InputError, match="No random group differed from 'NOUN'"):
        sy.cohesion(first(english, 200), by="pos", within="pos")
    marked = sy.cohesion(linked_by_onset(100, 0), length=1, side="suffix")
    assert (marked.table.pvalue == 1).all()
    assert "No random group differed" in str(marked)


def test_the_defaults_hold_their_level_where_the_papers_test_does_not():
    nulls = [shuffled_within_controls(linked_by_onset(200, seed), seed) for seed in range(60)]

    def discoveries(**options):
        options |= {"permutations": 399, "seed": 0}
        endings = [sy.cohesion(null, length=1, side="suffix", **options) for null in nulls]
        groups = [sy.local_mantel(null, length=1, groupings=19, **options) for null in nulls[:30]]
        return [
            sum(sy.mantel(null, **options).pvalue <= 0.05 for null in nulls),
            sum(result.table.significant.any() for result in endings),
            sum(result.table.significant.any() for result in groups),
            sum(result.pvalue <= 0.05 for result in groups),
        ]

    assert (discoveries() <= plausible_rejections(np.array([60, 60, 30, 30]))).all()
    assert (np.array(discoveries(within=None)[:3]) > [50, 50, 20]).all()


def test_a_planted_effect_survives_the_defaults():
    lexicon = linked_by_onset(200, 0)
    assert sy.mantel(lexicon, seed=0).excess_interval[0] > 0.03
    assert sy.cohesion(lexicon, length=1, seed=0).table.significant.all()


@pytest.mark.parametrize(
    ("values", "sizes"),
    [
        (np.arange(200) / 3, [20] * 10),
        (np.arange(200) ** 2, [20] * 10),
        (np.arange(200), [20] * 10),
        (np.arange(200) % 25 * 100, [8] * 25),
        (np.arange(200) % 50 * 100, [4] * 50),
        (["a", "b"] * 100, [100] * 2),
    ],
    ids=["fractions", "counts", "ranks", "few whole numbers", "codes", "text"],
)
def test_within_by_and_given_make_the_same_classes(values, sizes):
    base = random_lexicon(200)
    lexicon = numbered(base.forms, base.vectors, columns={"value": values})
    assert np.bincount(Design.of(lexicon, within="value").classes).tolist() == sizes
    assert sy.cohesion(lexicon, by="value", permutations=9).table["count"].tolist() == sizes
    if len(sizes) <= 40:
        assert (
            np.bincount(Experiment.plan(lexicon, "value", "default", 0).classes).tolist() == sizes
        )


def test_bands_and_missing_values():
    rare = np.r_[np.zeros(40), np.arange(1, 56) / 7, [np.nan] * 5]
    typo, kind = [*map(str, range(99)), "n.d."], ["a", "", "NA", None] * 25
    lexicon = with_columns(
        random_lexicon(100), even=np.arange(100), rare=rare, typo=typo, kind=kind
    )
    assert np.bincount(Design.of(lexicon, within="rare").classes)[[0, -1]].tolist() == [40, 5]
    assert np.bincount(Design.of(lexicon, within="kind").classes).tolist() == [25, 75]
    assert sy.cohesion(lexicon, by="kind").table.group.tolist() == ["a"]
    assert set(sy.cohesion(lexicon, by="even", bands=2).table.group) == {"0 to 49", "50 to 99"}
    with pytest.raises(sy.InputError, match="is not a number"):
        sy.mantel(lexicon, within="typo")


def test_columns_that_cannot_control_are_refused():
    lexicon = with_columns(random_lexicon(30), blank=[""] * 30)
    for options in ({"within": "blank"}, {"unit": "blank"}):
        with pytest.raises(sy.InputError, match="'blank' is empty"):
            sy.cohesion(lexicon, **options)
    for options in ({"within": 3}, {"within": [["length"]]}, {"unit": ["a"]}, {"by": ["a"]}):
        with pytest.raises(sy.InputError, match="name of one column"):
            sy.cohesion(lexicon, **options)
    assert sy.mantel(lexicon, within=iter(["length"])).within == ("length",)


def test_strata_that_leave_little_to_shuffle_are_named():
    vectors = np.random.default_rng(0).normal(size=(6, 3))
    forms = ["a" * size for size in range(1, 7)]
    for analysis in COSINE_TESTS:
        with pytest.raises(sy.InputError, match=r"nothing can be shuffled.*--within none"):
            analysis(sy.Lexicon(forms, vectors))
    result = sy.mantel(sy.Lexicon(["b", "ab", *forms[:4]], vectors))
    assert "4 of the 6 words can trade meanings, in 4 arrangements" in str(result)


def test_a_group_with_nothing_to_shuffle_is_not_tested():
    base = random_lexicon(100)
    forms = ["zza", "zzab", "zzabc", *base.forms[3:]]
    result = sy.local_mantel(sy.Lexicon(forms, base.vectors), length=1)
    assert (result.unshuffled, "z-" in set(result.table.group)) == (1, False)
    assert "1 with nothing to shuffle" in str(result)


def test_the_word_that_stands_for_a_vector_does_not_depend_on_the_order():
    rng = np.random.default_rng(0)
    words = sorted(set(random_words(rng, 900, longest=6)))
    vectors = rng.normal(size=(100, 8))[rng.integers(100, size=len(words))]
    forwards, backwards = sy.Lexicon(words, vectors), sy.Lexicon(words[::-1], vectors[::-1])
    assert set(forwards.distinct().words) == set(backwards.distinct().words)
    assert sy.mantel(forwards).excess == pytest.approx(sy.mantel(backwards).excess)
    assert sum(word[0] == "a" for word in forwards.distinct().words) < 20
    firsts = np.array(words)[np.unique(vectors, axis=0, return_index=True)[1]]
    assert set(sy.mantel(forwards, protocol="paper").left_out.word) == set(words) - set(firsts)


def test_the_first_synonym_of_a_concept_stands_for_it():
    frame = pd.DataFrame({"word": ["b", "a", "c", "d"], "gloss": ["x", "x", "y", "y"]})
    vectors = {"x": [1.0, 0], "y": [0, 1.0]}
    assert sy.read_lexicon(frame, vectors).distinct().words == ("b", "c")
    assert sy.read_lexicon(frame[::-1], vectors).distinct().words == ("d", "a")


def test_an_alphabetical_dictionary_makes_no_prefix_cohesive():
    def has_discovery(seed):
        """Forms are random, but the glosses of one field of meaning have six words each."""
        rng = np.random.default_rng(seed)
        glosses = np.r_[np.arange(300), np.arange(40).repeat(5)]
        vectors = rng.normal(size=(300, 20)) + 2 * (np.arange(300) < 40)[:, None]
        words, glosses = zip(
            *sorted(zip(random_words(rng, 500), glosses, strict=True)), strict=True
        )
        lexicon = sy.Lexicon(words, vectors[list(glosses)], columns={"concept": glosses})
        return sy.cohesion(lexicon, length=1, permutations=999, seed=0).table.significant.any()

    assert sum(map(has_discovery, range(20))) <= plausible_rejections(20)


def derived_words(roots, seed):
    """Each root has three words, alike in form and meaning. Nothing else ties the two."""
    base, rng = random_lexicon(roots, seed), np.random.default_rng(seed)
    forms = [form + ending for form in base.forms for ending in ("", "ly", "ish")]
    vectors = base.vectors.repeat(3, axis=0) + rng.normal(0, 0.2, (3 * roots, 12))
    words = [f"{row // 3}{form}" for row, form in enumerate(forms)]
    return sy.Lexicon(forms, vectors, words, columns={"root": np.arange(roots).repeat(3)})


def test_related_words_count_once():
    lexicons = [derived_words(50, seed) for seed in range(40)]

    def rejections(**options):
        tests = (sy.mantel(words, permutations=99, seed=0, **options) for words in lexicons)
        return sum(test.pvalue <= 0.05 for test in tests)

    assert rejections() == 40
    assert rejections(unit="root") <= plausible_rejections(40)
    for analysis in COSINE_TESTS:
        result = analysis(lexicons[0], unit="root")
        assert result.n == 50
        assert set(result.left_out.reason) == {"sharing another word's root"}
        assert result.left_out.word.str.endswith(("ly", "ish")).all()


def test_a_word_with_several_meanings_counts_once():
    def has_discovery(seed, is_numbered):
        """Forms are random, but a fifth of the words are listed under two close meanings."""
        base, rng = random_lexicon(300, seed, width=100), np.random.default_rng(seed)
        forms = base.forms + base.forms[:60]
        vectors = np.vstack([base.vectors, base.vectors[:60] + rng.normal(0, 0.3, (60, 100))])
        lexicon = (numbered if is_numbered else sy.Lexicon)(forms, vectors)
        return sy.cohesion(lexicon, permutations=1999, seed=0).table.significant.any()

    assert sum(has_discovery(seed, False) for seed in range(30)) <= plausible_rejections(30)
    assert sum(has_discovery(seed, True) for seed in range(10)) >= 8


@pytest.mark.parametrize("analysis", [*COSINE_TESTS, sy.shared_sounds])
def test_the_meaning_that_counts_depends_on_neither_order_nor_rounding(english, analysis):
    base = first(english, 100)
    frame = pd.DataFrame({"word": base.words[:60] + base.words[:40], "gloss": base.words})
    frame.loc[[0, 60], "word"] = ["bank₁", "bank₂"]
    vectors = pd.DataFrame(base.vectors, base.words)
    one, other = (
        analysis(sy.read_lexicon(*inputs, key="gloss"))
        for inputs in [(frame, vectors), (frame[::-1], vectors.round(3))]
    )
    assert one.n == 61
    assert one.left_out.reason.eq("listed for another meaning").sum() == 39
    assert set(one.origin.left_out) == set(other.origin.left_out)
    assert sy.mantel(sy.read_lexicon(frame, vectors, key="gloss"), protocol="paper").n == 100


def test_words_with_no_root_all_count():
    lexicon = with_columns(random_lexicon(40), root=["r", "", "NA", None] * 10)
    assert sy.mantel(lexicon, unit="root").n == 31


def test_related_words_share_a_fold():
    folds = Experiment.plan(derived_words(60, 0), None, "default", 0, unit="root").folds
    assert np.ptp(folds.reshape(-1, 3), axis=1).max() == 0


def test_a_direction_that_all_vectors_share_barely_matters(english):
    lexicon = first(english, 800)
    units = lexicon.vectors / np.linalg.norm(lexicon.vectors, axis=1, keepdims=True)
    shifted = sy.Lexicon(lexicon.forms, units + 3 / np.sqrt(300), pos=lexicon.pos)
    before, after = (sy.mantel(words, seed=0) for words in (lexicon, shifted))
    assert after.excess == pytest.approx(before.excess, rel=0.05)
    assert after.statistic == pytest.approx(before.statistic, rel=0.05)
    before, after = (sy.cohesion(words, ["st-"], seed=0).table.z[0] for words in (lexicon, shifted))
    assert after == pytest.approx(before, abs=0.2)


RATINGS = np.random.default_rng(0).uniform(1, 7, (120, 1))
ORTHOGONAL = np.linalg.qr(np.random.default_rng(0).normal(size=(120, 120)))[0].astype("f4")
ROUNDING = {
    "one dimension": RATINGS,
    "one line": RATINGS * [0.3, 0.1, 0.7],
    "both ways": ((RATINGS - 4) * [0.3, 0.1, 0.7]).astype(np.float32),
    "three decimals": (RATINGS * [0.31, 0.13, 0.77]).round(3),
    "last bits": 1 + 1e-7 * np.random.default_rng(0).normal(size=(120, 5)),
    "orthogonal, with synonyms": ORTHOGONAL[np.arange(120) % 110],
    "orthogonal": ORTHOGONAL,
}


@pytest.mark.parametrize("kind", ROUNDING)
def test_meanings_that_differ_only_by_rounding_are_refused(kind):
    lexicon = sy.Lexicon(random_lexicon(120).forms, ROUNDING[kind])
    cause = "one dimension" if kind == "one dimension" else "only by rounding"
    for analysis in [*COSINE_TESTS, sy.information, sy.phonesthemes, sy.analyze]:
        with pytest.raises(sy.InputError, match=cause):
            analysis(lexicon)
    with pytest.raises(sy.InputError, match=cause):
        sy.mantel(lexicon, protocol="paper")


def test_a_few_centred_vectors_are_told_of_the_clip():
    lexicon = sy.Lexicon(["cat", "cap", "dog"], np.random.default_rng(0).normal(size=(3, 300)))
    with pytest.raises(sy.InputError, match="--no-clip"):
        sy.mantel(lexicon)
    assert sy.mantel(lexicon, clip=False).exact


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mantel --bands 4", "bands has nothing to cut"),
        ("mantel --within none --bands 4", "bands has nothing to cut"),
        ("mantel --protocol paper --within length", "within cannot be used with protocol"),
        ("mantel --protocol paper --within auto", "within cannot be used with protocol"),
        ("local --protocol paper --unit pos", "unit cannot be used with protocol"),
        ("information --protocol paper-folds --unit pos", "unit cannot be used with protocol"),
        ("cohesion --patterns gl- --by pos", "by cannot be used with patterns"),
        ("cohesion --patterns gl- --length 2", "length cannot be used with patterns"),
        ("local --by pos --side prefix", "side cannot be used with by"),
        ("mantel --distance learned --costs c.csv", "distance cannot be used with --costs"),
        ("words --given pos", "need --fit"),
        ("words --device cpu", "need --fit"),
        ("phonesthemes --ratings-column size", "--ratings, which is not given"),
        ("survey --out out --equalize --words 100", "words cannot be used with --equalize"),
        ("survey --out out --scheduler here --threads 2", "threads cannot be used with scheduler"),
        ("mantel --form word --drop-tone", "drop_tone cannot be used with forms in letters"),
        ("mantel --form word --keep-stress", "keep_stress cannot be used"),
        ("mantel --sheet one", "Only a workbook has sheets"),
        ("mantel --concept-table concepts.tsv", "concept_table cannot be used"),
    ],
)
def test_no_option_is_ignored(command, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    name, *options = arguments.split()
    with pytest.raises(SystemExit, match=message):
        command(name, *BUNDLED, *options)


def test_the_command_line_passes_every_control(command, english):
    lexicon, where = english.filter("frequency > 200"), ("--where", "frequency > 200", "--json")
    options = {
        "--within none": {"within": None},
        "--protocol paper": {"protocol": "paper"},
        "--no-center --unit ipa": {"center": False, "unit": "ipa"},
        "--within auto,frequency --bands 3": {"within": ["length", "pos", "frequency"], "bands": 3},
    }
    for typed, keywords in options.items():
        printed = json.loads(command("mantel", *BUNDLED, *where, *typed.split()))
        assert printed == sy.mantel(lexicon, seed=0, **keywords).to_dict()


def test_shuffles_keep_each_counted_word_in_its_stratum():
    base = random_lexicon(60)
    lexicon = sy.Lexicon(base.forms, base.vectors[:30].repeat(2, axis=0))
    before, after = lexicon.distinct(), lexicon.shuffled(0, lexicon.lengths).distinct()
    assert before.words == after.words
    for length in set(before.lengths):
        rows = before.lengths == length
        assert_array_equal(np.sort(before.vectors[rows], 0), np.sort(after.vectors[rows], 0))
