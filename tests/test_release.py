"""Files that release 0.1.0 wrote still serve."""

import json
import shutil
from pathlib import Path

import pytest
import systematicity as sy

STORED = Path(__file__).with_name("release_0_1")
WORDS = [STORED / "words.csv", STORED / "vectors.txt"]


def test_keys_and_costs_give_the_numbers_that_they_gave():
    lexicon = sy.read_lexicon(*WORDS, keys=STORED / "keys.csv")
    costs = sy.EditCosts.of(STORED / "costs.csv")
    plain, weighted = (
        sy.mantel(lexicon, protocol="paper", distance=distance).statistic
        for distance in ("levenshtein", costs)
    )
    assert (plain, weighted) == pytest.approx((0.0079106652, -0.0208894059))


def test_an_output_folder_is_written_again_and_keeps_the_users_files(command, tmp_path):
    shutil.unpack_archive(STORED / "study.zip", tmp_path)
    (tmp_path / "figures/mine.svg").write_text("mine")
    (tmp_path / "figures/words.svg").write_text("edited")
    command("analyze", WORDS[0], "--vectors", WORDS[1], "--out", tmp_path)
    assert json.loads((tmp_path / "results.json").read_bytes())["format_version"] == 2
    figures = {path.stem for path in (tmp_path / "figures").iterdir()}
    assert figures >= {"effect", "mine", "words"}
    assert "meaning_distances" not in figures
