"""Meanings from columns and matrices, joined ratings, and `compare`."""

import json

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import pdist, squareform

from .helpers import (
    BUNDLED,
    correlation,
    excess,
    first,
    numbered,
    plausible_rejections,
    random_words,
    rapidfuzz_distances,
)
from .planted import linked_by_onset, rated, shuffled_within_controls

MEANING = {"size": "number", "shape": "category", "turn": "angle"}


def described(count):
    rng = np.random.default_rng(0)
    columns = {
        "size": rng.integers(0, 41, count) / 8,
        "shape": rng.choice(["o", "x", "v"], count).astype(object),
        "turn": rng.integers(-36, 72, count) * 10,
    }
    return sy.Lexicon(random_words(rng, count), words=range(count), columns=columns)


def gower(lexicon, names):
    def column(name):
        values = lexicon.column(name)
        if name == "shape":
            return pdist(lexicon.classes(name)[:, None], "hamming")
        gaps = pdist(values[:, None].astype(float), "cityblock")
        return gaps / np.ptp(values) if name == "size" else abs((gaps + 180) % 360 - 180) / 180

    return np.mean(list(map(column, names)), axis=0).round(9)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("names", [["size"], ["shape"], ["turn"], list(MEANING)], ids="+".join)
@pytest.mark.parametrize("count", [30, 800])
def test_columns_against_scipy(count, names, method):
    lexicon = described(count)
    options = {"meaning": {name: MEANING[name] for name in names}, "method": method}
    x, y = rapidfuzz_distances(lexicon.forms), gower(lexicon, names)
    result = sy.mantel(lexicon, permutations=9, **options)
    assert result.n == count
    assert result.statistic == pytest.approx(correlation(x, y, method), abs=3e-6)
    if method == "spearman":
        x, y = stats.rankdata(x), stats.rankdata(y)
    assert result.excess == pytest.approx(excess(x, y, lexicon.lengths), abs=3e-6)
    assert sy.word_scores(lexicon, **options).table.share.sum() == pytest.approx(result.excess)


def test_a_matrix_by_position_by_word_or_by_item():
    base = described(40)
    square = squareform(gower(base, MEANING))
    expected = sy.mantel(base, meaning=MEANING, method="pearson").statistic
    order = np.random.default_rng(0).permutation(40)
    words = np.array([f"w{row}" for row in range(40)])
    lexicon = sy.Lexicon(base.forms, words=words, columns={"picture": order.argsort() + 1})
    for options in (
        {"meaning": square},
        {"meaning": squareform(square)},
        {"meaning": pd.DataFrame(square, words, words).iloc[order, order]},
        {"meaning": square[np.ix_(order, order)], "item": "picture"},
    ):
        assert sy.mantel(lexicon, method="pearson", **options).statistic == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"meaning": "code"}, "code:number, code:category or code:angle"),
        ({"meaning": "shape:number"}, "'o' is not a number"),
        ({"meaning": "size:colour"}, "must be one of"),
        ({"meaning": "size:angle"}, "degrees"),
        ({"meaning": "typo"}, "mostly numbers"),
        ({"meaning": "colour"}, "no column 'colour'"),
        ({"meaning": []}, "names no column"),
        ({"meaning": "size", "center": False}, "center=False cannot be used"),
        ({"meaning": "size", "distance": "learned"}, "learned.* cannot be used"),
        ({"meaning": "size", "item": "code"}, "item cannot be used"),
        ({"meaning": 1 - np.eye(6)}, "6 rows for 30 words"),
        ({"meaning": 1 - np.eye(6), "item": "code"}, "from 0 or from 1"),
        ({"meaning": np.eye(30)}, "similarities"),
        (
            {"meaning": pd.DataFrame(1 - np.eye(3), [1, 2, 3], [1, 2, 3]), "item": "code"},
            "lacks.*'4'",
        ),
        ({}, "needs meaning vectors.*--meaning"),
    ],
)
def test_doubtful_meanings_are_refused(options, message):
    lexicon = described(30)
    lexicon.columns["code"] = np.arange(30) % 4 + 1
    lexicon.columns["typo"] = np.array(["3..5", *map(str, range(29))], object)
    with pytest.raises(sy.InputError, match=message):
        sy.mantel(lexicon, **options)


def test_ratings_are_joined_by_word(tmp_path, command):
    words = ["cat", "Dog", "dog", "elk", "fox", "fox", "gnu", "hen", "yak"]
    pd.DataFrame({"word": words, "n": range(9)}).to_csv(tmp_path / "words.csv", index=False)
    (tmp_path / "norms.csv").write_text(
        "Word;Size;Kind;N\nCAT;1,5;pet;1\ndog;2;pet;1\nDog;7;name;1\nelk;5;wild;1\nelk;6;big;1\n"
        "fox;2,5;wild;1\ngnu;NA;wild;1\nhen;1;farm;1\nowl;1;wild;1\n"
    )
    lexicon = sy.read_lexicon(tmp_path / "words.csv", columns=tmp_path / "norms.csv")
    assert_allclose(lexicon.column("Size"), [1.5, 7, 2, 5.5, 2.5, 2.5, np.nan, 1, np.nan])
    assert lexicon.column("kind").tolist()[:4] == ["pet", "name", "pet", ""]
    assert lexicon.column("n").tolist() == list(range(9))
    assert "8 of the 9 words (88.9%) came from norms.csv" in repr(lexicon)
    assert "came from norms.csv" in command(
        "check", tmp_path / "words.csv", "--columns", tmp_path / "norms.csv"
    )
    with pytest.raises(sy.InputError, match="has none of the words"):
        sy.read_lexicon(tmp_path / "words.csv", columns=pd.DataFrame({"word": ["x"], "size": [1]}))


def test_joined_ratings_count_each_word_once(english, tmp_path, command):
    lexicon = rated(first(english, 100), 0)
    words = pd.DataFrame({"word": english.words[:100] * 2, "sense": range(200)})
    words.to_csv(tmp_path / "words.csv", index=False)
    norms = pd.DataFrame({"word": english.words[:90], "size": lexicon.column("size")[:90]})
    norms.to_csv(tmp_path / "norms.csv", index=False)
    arguments = [tmp_path / "words.csv", "--columns", tmp_path / "norms.csv", "--meaning", "size"]
    result = json.loads(command("mantel", *arguments, "--json", "--plot", tmp_path / "null.svg"))
    once = sy.mantel(sy.read_lexicon(norms), meaning="size", seed=0)
    assert (result["n"], result["pvalue"]) == (90, once.pvalue)
    assert len(result["origin"]["left_out"]) == 110
    assert (tmp_path / "null.svg").stat().st_size > 1000
    assert "size (number)" in command("words", *arguments)


def test_a_word_listed_twice_with_its_rating_counts_once():
    once = described(40)
    rows = np.r_[:40, :20]
    twice = sy.Lexicon(
        np.array(once.forms)[rows], words=rows, columns={"size": once.column("size")[rows]}
    )
    assert sy.mantel(twice, meaning="size", seed=0).z == sy.mantel(once, meaning="size", seed=0).z


def test_averaged_codes_are_no_categories():
    words = pd.DataFrame({"word": ["cat", "dog", "elk"]})
    norms = pd.DataFrame({"word": ["cat", "cat", "dog", "elk"], "shape": [1, 3, 2, 1]})
    with pytest.raises(sy.InputError, match="is no category"):
        sy.mantel(sy.read_lexicon(words, columns=norms), meaning="shape:category")


def test_the_level_and_power_with_a_rating(english):
    def rejections(effect, runs, **options):
        lexicons = (rated(english.sampled(150, seed), seed, effect, "ə") for seed in range(runs))
        return sum(
            sy.mantel(own, meaning="size", permutations=199, seed=0, **options).pvalue <= 0.05
            for own in lexicons
        )

    assert rejections(0, 200) <= plausible_rejections(200)
    assert rejections(0, 20, within=None) > 15
    assert rejections(3, 20) > 15


def test_a_groups_excess_is_that_of_its_own_test(english, command):
    result = sy.compare(english, by="pos", min_words=100)
    table, contrast = result.table.set_index("group"), result.contrasts.iloc[0]
    for name in contrast.a, contrast.b:
        alone = sy.mantel(english.filter(f"pos == '{name}'"), permutations=1)
        assert_allclose(
            table.loc[name, ["excess", "low", "high"]].astype(float),
            [alone.excess, *alone.excess_interval],
            atol=1e-6,
        )
    groups = table.loc[[contrast.a, contrast.b]]
    errors = (groups.high - groups.excess) / stats.t.ppf(0.975, groups["count"] - 1)
    summaries = np.column_stack([groups.excess, errors * groups["count"] ** 0.5, groups["count"]])
    welch = stats.ttest_ind_from_stats(*summaries.ravel(), equal_var=False)
    assert contrast.pvalue == pytest.approx(1 - (1 - welch.pvalue) ** len(result.contrasts))
    assert (
        (result.contrasts.low * result.contrasts.high > 0) == result.contrasts.significant
    ).all()
    assert table.note.str.contains("under 100 words").sum() == table.excess.isna().sum() > 0
    printed = command("compare", *BUNDLED, "--by", "pos", "--min-words", 100, "--json")
    assert json.loads(printed)["contrasts"] == result.to_dict()["contrasts"]
    assert len(result.plot().axes[0].get_yticklabels()) == table.excess.count()


def test_numbers_are_compared_in_rising_bands(english):
    lexicon = rated(first(english, 300), 0)
    lexicon.columns["age"] = np.r_[np.nan, np.arange(299) % 12][::-1]
    assert sy.compare(lexicon, "age", bands=2, meaning="size").table.group.tolist() == [
        "0.0 to 5.0",
        "6.0 to 11.0",
    ]
    assert sy.compare(first(english, 300), "frequency").table["count"].tolist() == pytest.approx(
        [100] * 3, abs=3
    )
    with pytest.raises(sy.InputError, match="needs two groups"):
        sy.compare(lexicon, "age", meaning="size")


def test_only_real_differences_are_found():
    def differs(seed, is_spoilt):
        lexicon = linked_by_onset(360, seed)
        vectors = np.array(lexicon.vectors)
        if is_spoilt:
            vectors[:200] = shuffled_within_controls(first(lexicon, 200), seed).vectors
        columns = {"group": np.repeat(["a", "b", "c"], [200, 120, 40]).astype(object)}
        grouped = numbered(lexicon.forms, vectors, pos=lexicon.pos, columns=columns)
        return sy.compare(grouped, "group").contrasts.significant.any()

    assert sum(differs(seed, False) for seed in range(100)) <= plausible_rejections(100)
    assert sum(differs(seed, True) for seed in range(10)) >= 8
