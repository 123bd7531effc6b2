import json

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy.spatial.distance import pdist, squareform

from .helpers import correlation, plausible_rejections, rapidfuzz_distances, shuffled_correlations
from .planted import artificial_languages
from .real_data import DATA, needs_data

MEANING, BY = {"Shape": "category", "Angle": "angle"}, ["Chain", "Generation"]


def meaning_distances(rows):
    turns = pdist(rows[["Angle"]], "cityblock")
    return pdist(rows[["Shape"]], "hamming") + np.minimum(turns, 360 - turns) / 180


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_against_plain_shuffles(method):
    frame = artificial_languages(0, 10, 0.5).drop(index=[3, 40])
    table = sy.structure(sy.read_lexicon(frame), MEANING, by=BY, method=method, seed=0).table
    for (key, rows), row in zip(frame.groupby(BY), table.itertuples(), strict=True):
        x, y = rapidfuzz_distances(list(rows.Word), normalized=True), meaning_distances(rows)
        assert (row.Chain, row.Generation, row.n) == (*key, len(rows))
        assert row.statistic == pytest.approx(correlation(x, y, method))
        if method == "pearson":
            scores = shuffled_correlations(x, y, np.zeros(len(rows)), 2000, 0)
            assert row.pvalue == pytest.approx(np.mean(scores >= scores[0] - 1e-9), abs=0.05)
            assert row.z == pytest.approx(scores[0] / scores[1:].std(), rel=0.1, abs=0.05)


@pytest.mark.parametrize("count", [12, 240])
def test_languages_without_a_score_say_why_and_the_rest_go_on(count):
    rng = np.random.default_rng(0)
    features = rng.integers(3, size=(count, 2))
    messages = {
        "regular": [[shape, 10 + colour] for shape, colour in features],
        "collapsed": [[1, 2]] * count,
        "holistic": [[number] for number in range(count)],
        "tiny": [[1], [2]],
    }
    columns = {"name": [name for name, own in messages.items() for _ in own]}
    columns["shape"], columns["colour"] = np.tile(features, (4, 1))[: 3 * count + 2].T
    lexicon = sy.Lexicon([form for own in messages.values() for form in own], columns=columns)
    result = sy.structure(lexicon, "shape:category,colour:category", by="name", method="spearman")
    assert_allclose(result.table.statistic, [1, np.nan, np.nan, np.nan])
    assert result.table.note.tolist() == [
        "",
        "It has collapsed to one word.",
        "All its words are equally far apart.",
        "It has under three words.",
    ]
    assert "1 of 1 languages" in repr(result)
    assert len(result.plot().axes[0].patches) == 4


def test_a_matrix_follows_the_items_whatever_the_trials_order(tmp_path, command):
    frame = artificial_languages(0, 10, 0.8).assign(item=np.arange(120) % 12)
    square = squareform(meaning_distances(frame[:12]))
    expected = sy.structure(sy.read_lexicon(frame), square, by=BY, seed=0)
    assert_allclose(
        expected.table.statistic,
        sy.structure(sy.read_lexicon(frame), MEANING, by=BY).table.statistic,
    )
    by_position = sy.structure(sy.read_lexicon(frame.drop(columns="item")), square, by=BY, seed=0)
    assert_frame_equal(by_position.table, expected.table)
    frame.sample(frac=1, random_state=0).to_csv(tmp_path / "trials.csv", index=False)
    np.savetxt(tmp_path / "meanings.txt", square)
    printed = command(
        "structure",
        tmp_path / "trials.csv",
        "--meaning-matrix",
        tmp_path / "meanings.txt",
        "--by",
        "Chain,Generation",
        "--json",
    )
    table = pd.DataFrame(json.loads(printed)["table"]).sort_values(BY)
    assert_allclose(table.z, expected.table.z)
    lines = expected.plot().axes[0].lines[1:]
    assert_allclose(
        [line.get_ydata() for line in lines], expected.table.statistic.to_numpy().reshape(2, 5)
    )


def test_messages_of_integers_in_a_file_of_languages(tmp_path, command):
    rows = [
        (name, f"{a} {b + 10} 0", f"s{a}", f"c{b}") for name in "AB" for a, b in np.ndindex(3, 3)
    ]
    pd.DataFrame(rows, columns=["language", "message", "shape", "colour"]).to_csv(
        path := tmp_path / "m.csv", index=False
    )
    printed = command(
        "structure",
        path,
        "--word-column",
        "message",
        "--meaning",
        "shape,colour",
        "--by",
        "language",
        "--json",
    )
    assert [row["statistic"] for row in json.loads(printed)["table"]] == pytest.approx([1, 1])
    assert "pooled" not in printed


def test_one_shuffled_language_follows_its_items():
    frame = artificial_languages(0, 1, 1).assign(item=range(1, 13))
    shuffled = sy.read_lexicon(frame.sample(frac=1, random_state=0))
    square = squareform(meaning_distances(frame))
    assert_allclose(*(sy.structure(shuffled, own).table.statistic for own in (square, MEANING)))


def test_labels_and_tokens_stay_as_they_were_written(tmp_path, command):
    (path := tmp_path / "m.csv").write_text(
        "message,=block,run,shape\n10 5,a,1.1,x\n12,a,1.1,x\n"
        "11,a,1.10,o\n2100,a,1.10,o\n1 2,a,1.10,o\n"
    )
    lexicon = sy.read_lexicon(path, word_column="message")
    assert list(map(len, lexicon.forms)) == [2, 1, 1, 1, 2]
    with pytest.raises(sy.InputError, match="equal as numbers"):
        sy.structure(lexicon, "shape", by="run")
    command(
        "structure",
        path,
        "--word-column=message",
        "--meaning=shape",
        "--by==block",
        "--table",
        tmp_path / "t.csv",
    )
    assert (tmp_path / "t.csv").read_text("utf-8-sig").startswith("'=block,n,")


def test_level_and_power():
    def rejections(regularity):
        lexicon = sy.read_lexicon(artificial_languages(1, 400, regularity))
        return np.sum(
            sy.structure(lexicon, MEANING, by=BY, permutations=999, seed=0).table.pvalue <= 0.05
        )

    assert rejections(0) <= plausible_rejections(400)
    assert rejections(0.8) > 360


@needs_data
def test_ravivs_published_scores():
    path = DATA / "experiments/raviv2021.csv"
    table = sy.structure(sy.read_lexicon(path), MEANING, by="InputCondition").table
    published = pd.read_csv(path).groupby("InputCondition", sort=False).StructureScore.first()
    assert len(table) == 10
    assert_allclose(table.statistic, published, atol=1e-6)
