import csv
import hashlib
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
import systematicity as sy
from systematicity import _errors
from systematicity.analyses.information._experiment import Experiment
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
    assert len(page.links) == 8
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
