import json

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from systematicity.analyses.symbolism._ridge import PRIOR_SHARES

from .helpers import first, plausible_rejections
from .planted import rated


def has(form, label):
    if label.endswith("-"):
        return form[0] == label[:-1]
    return form[-1] == label[1:] if label.startswith("-") else label in form


def refitted(result, counted, left_out, word, share):
    """A plain ridge regression on the counted words but one, with a free level for each length."""
    labels, lengths = result.model.cues.labels, sorted(set(counted.lengths))

    def row(form):
        return [has(form, label) for label in labels] + [len(form) == n for n in lengths]

    x, y = np.array(list(map(row, counted.forms)), float), counted.column("size")
    cues = pd.DataFrame(x[:, : len(labels)])
    spread = ((cues - cues.groupby(counted.lengths).transform("mean")) ** 2).sum(axis=1).mean()
    penalties = np.diag([spread * (1 - share) / share] * len(labels) + [0] * len(lengths))
    x, y = np.delete(x, left_out, 0), np.delete(y, left_out)
    return row(word) @ np.linalg.solve(x.T @ x + penalties, x.T @ y)


def test_held_out_predictions_equal_refits(english):
    base = first(english.filter("length >= 3 and length <= 5"), 40)
    lexicon = rated(base, 0, effect=3, phone="t", roots=True)
    result = sy.symbolism(lexicon, "size", within="length", unit="root", permutations=9)
    counted, sizes = first(lexicon, 40), lexicon.column("size")[:40]
    assert result.n == 40
    squares = {
        share: sum(
            (sizes[at] - refitted(result, counted, at, form, share)) ** 2
            for at, form in enumerate(counted.forms)
        )
        for share in PRIOR_SHARES
    }
    others = [
        np.delete(sizes, at)[np.delete(counted.lengths, at) == n].mean()
        for at, n in enumerate(counted.lengths)
    ]
    assert result.gain == pytest.approx(1 - min(squares.values()) / np.sum((sizes - others) ** 2))
    best = min(squares, key=squares.get)
    for row in np.flatnonzero(lexicon.lengths <= 5):
        expected = refitted(result, counted, lexicon.column("root")[row], lexicon.forms[row], best)
        assert result.words.prediction[row] == pytest.approx(expected)


def test_the_null_and_the_table_against_plain_shuffles(english):
    lexicon = rated(
        first(english, 200).select(~pd.Series(english.forms[:200]).duplicated(), ""), 0, 1.0
    )
    result = sy.symbolism(lexicon, "size", within=None, seed=0)
    size, table = lexicon.column("size"), result.table
    x = np.array([[has(form, label) for label in table.sound] for form in lexicon.forms])
    assert table["count"].tolist() == x.sum(axis=0).tolist()
    assert_allclose(table.effect, [size[own].mean() - size[~own].mean() for own in x.T])
    rng, standard = np.random.default_rng(0), (x - x.mean(axis=0)) / x.std(axis=0)
    ratings = np.array([size, *(rng.permutation(size) for _ in range(4000))])
    z = (ratings - size.mean()) / size.std(ddof=1) @ standard / len(size) ** 0.5
    assert_allclose(table.z, z[0])
    assert_allclose(
        table.pvalue, [np.mean(abs(z).max(axis=1) >= abs(own)) for own in z[0]], atol=0.04
    )
    shuffled = (sy.Lexicon(lexicon.forms, columns={"size": own}) for own in ratings[1:100])
    gains = [sy.symbolism(own, "size", within=None, permutations=1).gain for own in shuffled]
    assert np.mean(result.null_distribution > np.median(gains)) == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("count", [50, 200])
def test_the_level_with_length_class_and_roots(english, count):
    nulls = (rated(english.sampled(count, seed), seed, roots=True) for seed in range(150))
    results = [sy.symbolism(null, "size", unit="root", permutations=199, seed=0) for null in nulls]
    assert sum(result.pvalue <= 0.05 for result in results) <= plausible_rejections(150)
    assert sum(result.table.significant.any() for result in results) <= plausible_rejections(150)


def test_a_planted_sound_is_found_and_predicts_new_words(english):
    result = sy.symbolism(rated(first(english, 600), 0, effect=-1.5), "size", features=True, seed=0)
    top = result.table.iloc[0]
    assert (result.pvalue, top.sound, top.significant) == (0.0001, "i", True)
    assert top.low < -1.5 < top.high
    assert "[+hi]" in set(result.table.query("significant").sound)
    predicted = result.predict(["kiki", "buba", "k i k i", ["k", "i", "k", "i"], "ʧaɪ"])
    assert predicted.prediction[0] < predicted.prediction[1] - 0.7
    assert predicted.prediction[0] == predicted.prediction[2] == predicted.prediction[3]
    assert predicted.unseen.tolist() == ["", "a", "", "", ""]
    assert predicted.segments[4] == "tʃ aɪ"


@pytest.mark.parametrize("names", [["big", "small"], ["big", "mid", "small"]])
def test_categories(english, names):
    base = rated(first(english, 300), 0, effect=-6)
    lexicon = sy.Lexicon(
        base.forms, columns={"size": pd.qcut(-base.column("size"), len(names), names)}
    )
    result = sy.symbolism(lexicon, "size", seed=0)
    assert result.table.query("sound == 'i' and category == 'small'").effect.item() > 0.4
    assert result.predict(["sili"]).prediction[0] == "small"
    assert_allclose(result.words.filter(like="share_").sum(axis=1), 1)
    assert len(result.plot().axes[0].get_yticklabels()) == 20


def test_homophones_are_no_evidence(english):
    once = rated(first(english, 200), 0)
    twice = sy.Lexicon(
        once.forms * 2, pos=[*once.pos] * 2, columns={"size": [*once.column("size")] * 2}
    )
    assert sy.symbolism(twice, "size", permutations=9).gain < 0.03


def test_the_command(english, tmp_path, command):
    lexicon = rated(first(english, 80), 0, effect=2)
    table = pd.DataFrame({"ipa": map(" ".join, lexicon.forms), "=size": lexicon.column("size")})
    table.to_csv(path := tmp_path / "words.csv", index=False)
    arguments = ["symbolism", path, "--rating", "size", "--predict", "kiki,buba"]
    files = ["--word-table", tmp_path / "each.csv", "--plot", tmp_path / "sounds.png"]
    printed = json.loads(command(*arguments, *files, "--json", "--threads", 1))
    result = sy.symbolism(sy.read_lexicon(path), "size", seed=0, threads=2)
    assert printed.pop("predictions") == result.predict(["kiki", "buba"]).to_dict("records")
    assert printed == result.to_dict()
    assert_allclose(pd.read_csv(tmp_path / "each.csv").prediction, result.words.prediction)
    assert "b u b a" in command(*arguments)


@pytest.mark.parametrize(
    ("rating", "message"),
    [
        ("likert", "likert:number"),
        ("likert:angle", "numbers or categories"),
        ("length:number", "does not vary"),
        ("word", "categories. The limit"),
        (["size"], "one column"),
    ],
)
def test_bad_ratings(english, rating, message):
    lexicon = rated(first(english, 60), 0)
    lexicon.columns["likert"] = np.arange(60) % 7 + 1
    with pytest.raises(sy.InputError, match=message):
        sy.symbolism(lexicon, rating)


def test_predictions_hold_length_however_it_is_written(english):
    lexicon = rated(english.sampled(200, 0), 0, effect=1)
    lower, capital = (
        sy.symbolism(lexicon, "size", within=name, permutations=9, seed=0).predict(["k i k i k i"])
        for name in ("length", "Length")
    )
    assert lower.equals(capital)
