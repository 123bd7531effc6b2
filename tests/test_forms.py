import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from hypothesis import given, strategies as st


def read(cells, column="ipa", **options):
    glosses = ["gloss" + "x" * row for row in range(len(cells))]
    vectors = {gloss: [1.0, row] for row, gloss in enumerate(glosses)}
    return sy.read_lexicon(pd.DataFrame({column: cells, "gloss": glosses}), vectors, **options)


def spaced(lexicon):
    return [" ".join(form) for form in lexicon.forms]


@pytest.mark.parametrize(
    ("raw", "phones"),
    [
        ("ga:t", "ɡ aː t"),
        ("ɡaːt", "ɡ aː t"),
        ("at͡sa", "a t͡s a"),
        ("at͜sa", "a t͡s a"),
        ("aʦa", "a t͡s a"),
        ("tʰaː", "tʰ aː"),
        ("ˈtata", "t a t a"),
        ("/ta.ta/", "t a t a"),
        ("[tata]", "t a t a"),
        ("ma⁵⁵", "m a ⁵⁵"),
        ("ma55", "m a ⁵⁵"),
        ("ma˥˩", "m a ⁵¹"),
        ("pa\u0303\u0301", "p \u00e3\u0301"),
        ("kala mata", "k a l a m a t a"),
        ("i͡a͡ɔn", "i͡a͡ɔ n"),
        ("aː̃n", "aː̃ n"),
        ("ⁿda", "ⁿd a"),
    ],
)
def test_raw_ipa(raw, phones):
    assert spaced(read([raw])) == [phones]


@given(st.lists(st.text("atsʰːˈ˥5\u0361\u0303 .", max_size=8), min_size=1, max_size=4))
def test_any_text_is_segmented_without_losing_a_letter(cells):
    cells = [f"k{cell}" for cell in cells]
    for cell, form in zip(cells, read(cells).forms, strict=True):
        assert [sum(map(text.count, "aãts")) for text in ("".join(form), cell)] == [
            sum(map(cell.count, "ats"))
        ] * 2


def test_dropping_tone_keeps_the_nasal_mark():
    assert spaced(read(["ma⁵⁵", "ma˥˩", "pa\u0303\u0301"], drop_tone=True)) == ["m a", "m a", "p ã"]


def test_kept_stress_is_a_segment_of_its_own():
    assert spaced(read(["ˈtata"], keep_stress=True)) == ["ˈ t a t a"]


def test_raw_or_segmented_is_decided_for_the_column():
    assert spaced(read(["ts a", "ˈk aɪ t", "aɪ", "m a t a", "pat"])) == [
        "ts a",
        "k aɪ t",
        "aɪ",
        "m a t a",
        "p a t",
    ]
    assert spaced(read(["ts a", "kala mata", "pata"]))[0] == "t s a"


def test_boundaries_aliases_and_empty_cells():
    lexicon = read(["t a + k i", "u/w a", ""], "Segments")
    assert spaced(lexicon) == ["t a k i", "w a"]
    assert lexicon.left_out.to_numpy().tolist() == [["the DataFrame, line 3", "with no form"]]


@pytest.mark.parametrize("cell", ["pata ~ bata", "pata, bata", "pata / bata"])
@pytest.mark.parametrize("column", ["ipa", "word"])
def test_variants_are_reported(cell, column):
    lexicon = read([cell], column)
    assert spaced(lexicon) == ["p a t a"]
    assert lexicon.left_out.to_numpy().tolist() == [["bata", "listed as a later variant"]]


def test_an_unknown_symbol_is_kept_and_reported():
    lexicon = read(["a☃b"])
    assert spaced(lexicon) == ["a ☃ b"]
    assert "☃" in lexicon.origin.notes[0]


@pytest.mark.parametrize(("column", "units"), [("word", "letters"), ("disc", "symbols")])
def test_spelling_and_disc_are_not_folded(column, units):
    lexicon = read(["ga:t", "ɡa:t", "sVn", "svn"], column)
    assert sy.edit_distances(lexicon.forms)[[0, -1]].tolist() == [1, 1]
    assert lexicon.origin.units == units


def test_capitals_are_not_letters_of_their_own():
    assert read(["Haus", "MAUS", "laus"], "word").forms == ("haus", "maus", "laus")


def test_ipa_is_recognised_under_another_name():
    assert spaced(read(["tʰaː", "pata"], "form")) == ["tʰ aː", "p a t a"]
    assert spaced(read(["tʰaː", "pata"], "form", notation="letters"))[0] == "t ʰ a ː"


def test_arpabet_and_lists_of_segments():
    assert spaced(read(["K AE1 T", "B AE0 T"], "phones")) == ["K AE T", "B AE T"]
    assert read([["ch", "ou"], ["sh", "ee"]], "word").forms == (("ch", "ou"), ("sh", "ee"))


@pytest.mark.parametrize("write", [str, ",".join, np.array])
def test_segments_as_programs_write_them(write):
    assert spaced(read([write(["w", "eɪ", "t"]), write(["k", "æ", "p"])])) == ["w eɪ t", "k æ p"]


def test_markers_of_empty_cells_are_not_phones():
    assert spaced(read(["na", "NA", "#N/A", "?", "nan"])) == ["n a", "n a n"]


def test_marked_syllables_are_counted():
    assert read(["ˈlaɪ.ən", "kæt", "əˈbaʊt"]).column("syllables").tolist() == [2, 1, 2]


def test_the_constructor_divides_spaced_segments():
    assert sy.Lexicon(["k æ t", "t aɪ"], np.eye(2)).forms == (("k", "æ", "t"), ("t", "aɪ"))
    assert sy.Lexicon(["ice cream", "hot dog"], np.eye(2)).forms == ("ice cream", "hot dog")


def test_a_no_break_space_divides_segments():
    assert spaced(read(["s\xa0eɪ", "k æ t"])) == ["s eɪ", "k æ t"]
