import csv
import hashlib
import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from systematicity import _errors
from systematicity.analyses.information._experiment import Experiment
from systematicity.analyses.study._map import layout
from systematicity.io._example import DATA

from .helpers import first

HOSTILE = ["<script>alert(1)</script>", "$x$", "=1+1", "-mp", "дом"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += re.sub(r"\s+", " ", data)


@pytest.fixture
def no_torch(monkeypatch):
    monkeypatch.setattr(_errors, "find_spec", lambda name: None)


@pytest.fixture
def small_study(english, no_torch):
    base = first(english, 16).shuffled(1)
    return sy.analyze(sy.Lexicon(base.forms, base.vectors, [*HOSTILE, *base.words[5:]]), seed=0)


def test_the_whole_study_fits_each_model_once(command, english, tmp_path, monkeypatch):
    trained, jobs = [], Experiment.jobs

    def counted(self, with_meanings):
        trained.append((self.given, self.backwards, with_meanings))
        return jobs(self, with_meanings)

    monkeypatch.setattr(Experiment, "jobs", counted)
    words, where = tmp_path / "words.tsv", tmp_path / "out"
    lines = (DATA / "english.tsv").read_text("utf-8").splitlines()[:161]
    words.write_text(
        "\n".join(
            line.replace("\t", "\t$ x $ ", row % 4 == 1).replace("\tNOUN", " m p\tNOUN")
            for row, line in enumerate(lines)
        ),
        "utf-8",
    )
    command("analyze", words, "--vectors", DATA / "english-word2vec.bin.gz", "--out", where)
    assert len(trained) == len(set(trained)) == 6

    record = json.loads((where / "results.json").read_bytes())
    assert (record["format_version"], record["package_version"], record["seed"]) == (
        2,
        sy.__version__,
        0,
    )
    assert (
        record["checksums"]["files"]["words.tsv"] == hashlib.sha256(words.read_bytes()).hexdigest()
    )
    assert record["settings"]["min_coverage"] == 0.5
    expected = sy.mantel(sy.read_lexicon(words, DATA / "english-word2vec.bin.gz"), seed=0)
    assert (record["results"]["mantel"]["pvalue"], record["results"]["skipped"]) == (
        expected.pvalue,
        {},
    )
    page = Page(where / "report.html")
    assert f"ρ = {expected.statistic:.4f}".replace("-", "−") in page.text
    assert len(page.links) == page.text.count("Figure ") > 3
    assert all(link.startswith("data:image/svg") for link in page.links)
    assert "$x$-" in "".join(
        ElementTree.parse(where / "figures/phonesthemes.svg").getroot().itertext()
    )
    assert "\n'-mp,suffix," in (where / "tables/phonesthemes.csv").read_text("utf-8")


def test_words_stay_text(small_study, tmp_path):
    page = Page(sy.write_report(small_study, tmp_path))
    assert "script" not in page.tags
    assert all(word in page.text for word in HOSTILE)
    with (tmp_path / "tables/words.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {"'=1+1", "'-mp", "$x$", "дом"} <= {row["word"] for row in rows}
    assert np.min([float(row["contribution"]) for row in rows]) < 0
    assert "<script>" not in small_study.words._repr_html_()


def test_without_torch_the_rest_runs_and_a_null_finding_gives_its_bound(small_study, tmp_path):
    text = Page(sy.write_report(small_study, tmp_path)).text
    assert small_study.mantel.pvalue > 0.05
    assert f"excludes any excess above {small_study.mantel.excess_interval[1]:.4f}" in text
    larger = sy.analyze(first(sy.example(), 120), seed=0)
    assert "'neural' extra" in Page(sy.write_report(larger, tmp_path)).text
    assert {name: control.within for name, control in larger.controls.items()} == {
        "within frequency bands": ("length", "pos", "frequency"),
        "without compounds": ("length", "pos"),
    }
    assert larger.table.effect[0] == larger.mantel.excess


def test_only_our_own_unchanged_files_are_replaced(small_study, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    studies = small_study, sy.analyze(small_study.lexicon, seed=0)
    written = {
        sy.write_report(study, tmp_path).with_name("results.json").read_bytes() for study in studies
    }
    assert len(written) == 1
    (tmp_path / "tables/words.csv").write_text("edited")
    with pytest.raises(sy.InputError, match=r"words\.csv was not written by systematicity"):
        sy.write_report(small_study, tmp_path)
    assert [(tmp_path / name).read_text() for name in ("notes.txt", "tables/words.csv")] == [
        "mine",
        "edited",
    ]


def test_a_strangers_report_stops_the_demo_before_it_starts(command, tmp_path, monkeypatch):
    (tmp_path / "report.html").write_text("mine")
    monkeypatch.setattr(sy, "analyze", None)
    with pytest.raises(SystemExit, match=r"report\.html was not written"):
        command("demo", "--out", tmp_path)


@pytest.fixture(scope="module")
def quick_study(english):
    measures = ["mantel", "shared_sounds", "cohesion", "local", "words"]
    return sy.analyze(english, measures=measures, ratings=["frequency"], seed=0)


def test_the_effect_is_taken_apart_as_separate_tests_would(quick_study, english):
    steps = [None, "length", "auto", ["auto", "frequency"]]
    for row, within in zip(quick_study.effect.itertuples(), steps, strict=False):
        alone = sy.mantel(english, within=within, seed=0)
        assert (row.effect, row.low, row.z) == pytest.approx(
            (alone.excess, alone.excess_interval[0], alone.z), rel=1e-5
        )


def test_the_page_opens_with_the_effect_and_shows_the_groups(quick_study, tmp_path):
    text = Page(sy.write_report(quick_study, tmp_path)).text
    assert text.index("Figure 1.") < text.index("Findings")
    assert f"excess correlation is {quick_study.mantel.excess:.4f}" in text
    assert "p ≤ 0.0001" in text
    assert "p = 0.0001" not in text
    for kind in ("Figure", "Table"):
        numbers = list(map(int, re.findall(rf"{kind} (\d+)\.", text)))
        assert numbers == list(range(1, len(numbers) + 1)) != []
    assert all(group in text for group in quick_study.cohesion.table.query("significant").group)
    assert all(word in text for word in ("ɡl-", "gleam", "sparkle"))
    assert "ɡl- (15 words)" in (tmp_path / "figures/meaning_map.svg").read_text("utf-8")
    methods = text.partition("Methods")[2]
    assert all(
        part in methods for part in ("Mantel", "shared sounds", "cohesion", "ridge", "pockets")
    )
    assert "LSTM" not in methods


def test_the_map_keeps_neighbours_together():
    rng = np.random.default_rng(0)
    clusters = np.repeat(np.arange(20), 15)
    vectors = rng.normal(size=(20, 50))[clusters] + rng.normal(0, 0.6, (300, 50))
    places = layout(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    nearest = squareform(pdist(places)).argsort(axis=1)[:, 1]
    assert (clusters[nearest] == clusters).mean() > 0.95


def test_the_curve_has_its_counts_and_what_chance_gives(english):
    words = first(english, 150)
    table = sy.analyze(words, measures="mantel", center=False, seed=0).profile.table
    edits, strata = sy.edit_distances(words.forms), words.lengths * 10 + words.classes("pos")

    def means(lexicon):
        return pd.Series(sy.semantic_distances(lexicon.vectors)).groupby(edits).mean()

    assert table.pairs.tolist() == pd.Series(edits).value_counts().sort_index().tolist()
    assert_allclose(table.meaning_distance, means(words))
    shuffled = np.mean([means(words.shuffled(seed, strata)) for seed in range(300)], axis=0)
    assert_allclose(table.chance[table.pairs > 100], shuffled[table.pairs > 100], atol=0.002)


def test_a_doubtful_or_negative_effect_is_put_in_words(small_study, tmp_path):
    def text(**fields):
        mantel = replace(small_study.mantel, **fields)
        return Page(sy.write_report(replace(small_study, mantel=mantel), tmp_path)).text

    doubtful = text(pvalue=0.01, excess_interval=(-0.01, 0.1))
    assert "although the interval holds zero" in doubtful
    assert "Where p is significant and the interval holds zero" in doubtful
    assert "although the interval" not in text(pvalue=0.01, excess_interval=(0.01, 0.1))
    assert "The effect is negative" in text(pvalue=1.0, z=-4.0, excess_interval=(-0.2, -0.1))
    assert "cannot be tested" in text(pvalue=0.5, permutations=12, exact=True)


def test_glosses_stand_beside_their_words_and_a_word_with_two_counts_once(english, tmp_path):
    base = first(english, 300)
    words = ["".join(form)[::-1] for form in base.forms]
    words[1:4] = [words[0]] * 3
    table = pd.DataFrame({"word": [*words, "zug"], "gloss": [*base.words, "no, such"]})
    lexicon = sy.read_lexicon(table, dict(zip(base.words, base.vectors, strict=True)))
    study = sy.analyze(lexicon, measures=["mantel", "cohesion", "words"], seed=0)
    assert study.mantel.n == study.cohesion.n == len(set(words))
    text, best = Page(sy.write_report(study, tmp_path)).text, study.words.table.iloc[0]
    assert f"{best.word}{best.gloss}" in text
    assert "zug ‘no, such’" in text
    assert study.cohesion.table.examples.str.fullmatch(r"(\S+ ‘\w+’(, )?)+").all()
    for name in ("words", "left_out"):
        assert pd.read_csv(tmp_path / f"tables/{name}.csv").gloss.notna().all()


def test_a_study_of_columns_needs_no_vectors(command, english, tmp_path):
    words = first(english, 200)
    sizes = [len(word) % 4 + ("o" in word) * 3 for word in words.words]
    table = pd.DataFrame({"word": words.words, "size": sizes, "kind": words.pos})
    table[["word"]].to_csv(tmp_path / "words.csv", index=False)
    table.to_csv(norms := tmp_path / "norms.csv", index=False)

    def study(*options):
        printed = command(
            "analyze", tmp_path / "words.csv", "--out", tmp_path / "o", "--json", *options
        )
        assert str(tmp_path) not in (tmp_path / "o/results.json").read_text("utf-8")
        return json.loads(printed), Page(tmp_path / "o/report.html").text

    lexicon = sy.read_lexicon(table)
    result, text = study("--ratings", norms)
    assert list(result["ratings"]) == ["size", "kind"]
    assert result["ratings"]["size"]["gain"] == sy.symbolism(lexicon, "size:number").gain
    assert "Sounds predict size" in text
    options = ["--meaning", "size:number", "--distance", "normalized", "--ratings", "kind"]
    result, text = study("--columns", norms, *options)
    expected = sy.mantel(lexicon, meaning="size:number", distance="normalized", seed=0)
    assert result["mantel"]["z"] == expected.z
    assert (result["skipped"], list(result["ratings"])) == ({}, ["kind"])
    assert "Meanings are given by size (number)" in text
    assert "over the longer length" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measures": ["mantle"]}, "measures must be one of"),
        ({"measures": []}, "nothing to run"),
        ({"measures": ["cohesion"], "meaning": "frequency"}, "cohesion needs vectors"),
        ({"measures": ["cohesion"], "distance": "features"}, "None of them takes a distance"),
        ({"ratings": ["size"]}, "no column 'size'"),
    ],
)
def test_a_mistaken_study_is_refused_before_it_starts(english, options, message):
    with pytest.raises(sy.InputError, match=message):
        sy.analyze(english, on_result=pytest.fail, **options)


def test_a_test_that_cannot_reject_is_not_printed(english, tmp_path):
    study = sy.analyze(english.sampled(10, seed=0), seed=0)
    assert not study.mantel.can_reject
    text = Page(sy.write_report(study, tmp_path)).text
    assert "cannot be tested" in text
    assert "excess correlation" not in text
