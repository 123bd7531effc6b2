import json
import subprocess
import sys

import pytest
import systematicity as sy
from systematicity.io._example import DATA

from .helpers import random_lexicon, write_word2vec


@pytest.mark.parametrize(("name", "binary"), [("words.csv", False), ("words.tsv", True)])
def test_mantel_gives_the_library_result(command, tmp_path, name, binary):
    lexicon = random_lexicon(40)
    separator = "," if name.endswith("csv") else "\t"
    rows = (f"{word}{separator}N" for word in ["word", *lexicon.words, "unknown"])
    (tmp_path / name).write_text("\n".join(rows))
    vectors = tmp_path / ("vectors.bin" if binary else "vectors.txt")
    write_word2vec(vectors, lexicon.words, lexicon.vectors, binary)
    printed = json.loads(
        command("mantel", tmp_path / name, "--vectors", vectors, "--json", "--no-clip")
    )
    expected = sy.mantel(lexicon, seed=0, clip=False)
    assert printed["statistic"] == pytest.approx(expected.statistic, abs=1e-6)
    assert printed["pvalue"] == expected.pvalue
    assert printed["origin"]["left_out"] == [{"word": "unknown", "reason": "with no vector"}]


def test_a_missing_file_is_named(command):
    with pytest.raises(SystemExit, match=r"error: .*absent\.tsv"):
        command("mantel", "absent.tsv", "--vectors", DATA / "english-word2vec.bin.gz")


def test_help_does_not_load_the_library():
    traced = [sys.executable, "-X", "importtime", "-m", "systematicity", "mantel", "--help"]
    run = subprocess.run(traced, capture_output=True, text=True, check=True)
    assert "--permutations" in run.stdout
    assert "numpy\n" not in run.stderr


def test_the_bundled_lexicon_is_small_and_complete(english):
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 1_500_000
    assert english.forms[english.words.index("glow")] == ("ɡ", "l", "oʊ")
    assert set(english.pos) == {"NOUN", "VERB", "ADJ", "ADV"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--table", "table.csv"], "has no table"),
        (["--plot-costs", "costs.svg"], "nothing to draw"),
        (["--left-out", "."], "is a folder"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused_before_any_reading(command, options, message):
    with pytest.raises(SystemExit, match=message):
        command("mantel", "unread.tsv", "--vectors", "unread.bin", *options)


def test_a_table_goes_into_a_new_folder(command, tmp_path):
    table, vectors = tmp_path / "new/words.csv", DATA / "english-word2vec.bin.gz"
    command("words", DATA / "english.tsv", "--vectors", vectors, "--table", table)
    assert len(table.read_text("utf-8").splitlines()) == 2979
