import json

import numpy as np
import pytest
import systematicity as sy

from .real_data import DATA, needs_data

WORDS = ["дом", "домик", "кошка", "ice cream", "ox", "box", "яйцо"]
LEXICON = sy.Lexicon(
    WORDS,
    np.eye(7),
    pos=list("NNNNNVN"),
    columns={
        "Frequency": [9, 1, 5, None, 3, 7, 2],
        "class": [1, 0, 0, 0, 0, 0, 0],
        "age": [*"123456", "old"],
    },
)


@pytest.mark.parametrize(
    ("options", "dropped"),
    [
        ({"where": "frequency > 2 and pos == 'N'"}, ["домик", "ice cream", "box", "яйцо"]),
        ({"where": "pos in ['V'] or not length < 5"}, ["дом", "ox", "яйцо"]),
        ({"where": "syllables != 2"}, ["домик", "кошка", "яйцо"]),
        ({"where": "pos != 'n' or `class`"}, ["домик", "кошка", "ice cream", "ox", "яйцо"]),
        ({"where": "not `class`"}, ["дом"]),
        ({"exclude_endings": "O X"}, ["ox", "box"]),
        ({"min_length": 3, "max_length": 5}, ["ox", "ice cream"]),
        ({"exclude_endings": ["-ик", "ка"]}, ["домик", "кошка"]),
        ({"script": "Cyrillic"}, ["ice cream", "ox", "box"]),
        ({"single_words": True}, ["ice cream"]),
        ({"drop_compounds": True, "min_length": 4}, ["дом", "ox", "box", "домик"]),
    ],
)
def test_filters(options, dropped):
    filtered = LEXICON.filter(**options)
    assert filtered.left_out.word.tolist() == dropped
    assert filtered.words == tuple(word for word in WORDS if word not in dropped)
    assert [WORDS[row] for row in filtered.vectors.argmax(axis=1)] == list(filtered.words)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "size > 2"}, "no column 'size'"),
        ({"where": "frequency = 2"}, "An example"),
        ({"where": "frequency + 2"}, "true or false"),
        ({"where": "frequency != '1'"}, "drop the quotes"),
        ({"where": "age == 2"}, "'old' is not a number"),
        ({"where": "pos.str.len() > 0"}, "only columns"),
        ({"script": "Klingon"}, "not a Unicode script"),
    ],
)
def test_bad_filters(options, message):
    with pytest.raises(sy.InputError, match=message):
        LEXICON.filter(**options)


def test_syllables_of_phones(english):
    syllables = dict(zip(english.words, english.column("syllables"), strict=True))
    assert [syllables[word] for word in ("strike", "poet", "animal")] == [1, 2, 3]


@needs_data
def test_kutuzovs_set_from_the_command_line(command, tmp_path):
    printed = command(
        *(
            "mantel",
            DATA / "russian/nouns.tsv",
            "--vectors",
            DATA / "russian/vectors.bin",
            "--json",
        ),
        *("--min-length", 3, "--exclude-endings", "ок,ек,ка", "--left-out", tmp_path / "out.csv"),
        *("--where", "proper==0 and abbreviation==0 and syllables<=2 and frequency>4"),
    )
    assert json.loads(printed)["statistic"] == pytest.approx(0.0432100, abs=1e-6)
    assert len((tmp_path / "out.csv").read_text("utf-8").splitlines()) == 1 + 8134 - 2337


def test_an_ending_typed_with_g_matches_ipa(english):
    assert "bag" in set(english.filter(exclude_endings="æg").left_out.word)
