import json

import numpy as np
import pandas as pd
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
        ({"single_words": True, "min_length": 4}, ["дом", "ox", "box", "ice cream"]),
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


def test_compounds_are_made_of_other_entries():
    kept = ["sun", "flower", "black", "bird", "lam", "slam", "lash", "flash", "cat", "scatter"]
    kept += ["пар", "воз", "sunny", "ice", "cream"]
    dropped = ["sunflower", "Blackbird", "паровоз", "blackbirds", "ice-cream", "sunblackbird"]
    lexicon = sy.Lexicon(kept + dropped, np.eye(len(kept + dropped)))
    assert lexicon.filter(drop_compounds=True).left_out.word.tolist() == dropped


def test_compounds_are_found_by_sound_or_by_spelling(english):
    added = {"sunflower": "s ʌ n f l aʊ ɚ", "blackbird": "b l æ k b ɚ d", "?": "s ʌ n b ɝ d"}
    forms = [*english.forms, *map(str.split, added.values())]
    lexicon = sy.Lexicon(forms, np.ones((len(forms), 2)), [*english.words, *added])
    dropped = set(lexicon.filter(drop_compounds=True).left_out.word)
    assert set(added) <= dropped
    assert not {"slam", "flash"} & dropped
    assert len(dropped) < len(english) / 40


@needs_data
def test_few_monomorphemes_pass_for_compounds():
    words = pd.read_csv(DATA / "english/monomorphemes.tsv", sep="\t", keep_default_na=False)
    lexicon = sy.Lexicon(words.ipa, np.ones((len(words), 2)), words.word)
    assert len(lexicon.filter(drop_compounds=True)) > 0.9 * len(lexicon)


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
            "--protocol=paper",
        ),
        *("--min-length", 3, "--exclude-endings", "ок,ек,ка", "--left-out", tmp_path / "out.csv"),
        *("--where", "proper==0 and abbreviation==0 and syllables<=2 and frequency>4"),
    )
    assert json.loads(printed)["statistic"] == pytest.approx(0.0432100, abs=1e-6)
    assert len((tmp_path / "out.csv").read_text("utf-8").splitlines()) == 1 + 8134 - 2337


def test_an_ending_typed_with_g_matches_ipa(english):
    assert "bag" in set(english.filter(exclude_endings="æg").left_out.word)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("'o' in word", ("ox", "box")),
        ("'о' not in word & length > 3", ("ice cream",)),
        ("word in ['ox', 'bo'] | frequency**2 == 81", ("дом", "ox")),
        ("1 < frequency <= 3", ("ox", "яйцо")),
        ("word == 'OX'", ()),
    ],
)
def test_conditions(where, kept):
    assert LEXICON.filter(where).words == kept


def test_a_quoted_value_is_never_rewritten():
    lexicon = sy.Lexicon(["@`r@`", "a&b", "sVn", "svn"])
    assert lexicon.filter("word in ['@`r@`', 'a&b', 'sVn']").words == lexicon.words[:3]
    assert "some are 'sVn', 'svn'" in lexicon.filter("word == 'SVN'").origin.notes[0]


@pytest.mark.parametrize(
    ("where", "message"),
    [("frequency^2>4", r"write \*\*"), ("word != frequency", "not numeric"), ("1 in word", "word")],
)
def test_conditions_that_could_only_be_mistakes(where, message):
    with pytest.raises(sy.InputError, match=message):
        LEXICON.filter(where)


def test_words_are_selected_by_a_mask_or_by_their_places():
    assert LEXICON.select([5, 4], "x").words == ("ox", "box")
    assert LEXICON.select([0, 0, 0, 0, 1, 1, 0], "x").words == ("ox", "box")
    for wrong in ([5, 9], [True, False], ["ox"]):
        with pytest.raises(sy.InputError, match="true or false for each"):
            LEXICON.select(wrong, "x")
