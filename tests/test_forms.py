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


ALPHABETS = {
    "letters": "akIİẹ\u0300 1-물\u200c,(",
    "ipa": "aiɪtsᵐʰˀ˥5ˈ.' /(\u0361",
    "arpabet": ["AH1", "AY0", "K", "#", "T"],
    "asjp": 'a3kwN~$*" ,',
    "symbols": "aN@2{~.,",
}


@given(st.data(), st.sampled_from(list(ALPHABETS)), st.booleans())
def test_a_word_is_read_by_its_notation_alone(data, notation, is_divided):
    glue = " " if is_divided or notation == "arpabet" else ""
    usual = [glue.join(["AA", "K"] if notation == "arpabet" else "paka" * 5)] * 150
    cells = st.lists(st.sampled_from(ALPHABETS[notation]), max_size=7).map(glue.join)
    word, *others = data.draw(st.lists(cells.map(f"k{glue}a".__add__), min_size=2, max_size=6))

    def reading(column):
        lexicon = read(column, "form", notation=notation)
        return lexicon.forms[0], lexicon.column("syllables")[0]

    assert reading([word, *usual]) == reading([word, *others, *usual])


@pytest.mark.parametrize("column", ["word", "ipa"])
@pytest.mark.parametrize("odd", ["tʰaː", "sVn", "m a t a", "kw~a", "İzmir", "ka.la", "k a͡ɪ", "b12"])
def test_one_row_does_not_decide_the_notation(column, odd):
    cells = ["gala", "Ira" if column == "word" else "ira", "pai", "mito1", "sena"]
    alone, together = read(cells, column), read([*cells, odd], column)
    assert alone.forms == together.forms[:-1]
    assert alone.column("syllables").tolist() == together.column("syllables")[:-1].tolist()


@pytest.mark.parametrize("column", ["word", "ipa", "transcription", "sampa"])
@pytest.mark.parametrize(
    "cells", [["K AE1 T", "D AO1 G"], ["blʌd", "tʰɹiː"], ["s@n", "pjER"], ["b l ʌ d", "t ɹ i"]]
)
def test_the_cells_decide_whatever_the_header_says(column, cells):
    assert read(cells, column).forms == read(cells, "form").forms


@pytest.mark.parametrize(
    ("usual", "form"), [("kala", "k a l a"), ("kʰalə", "kʰ a l ə"), ("kw~aN3", "kw~ a N 3")]
)
@pytest.mark.parametrize("annotated", ["{} (a, b)", "*{}", "{}₂", "{}/pu", "{} [rare]", "[{}]; pu"])
def test_annotation_is_cut_alike_in_every_notation(usual, form, annotated):
    lexicon = read([annotated.format(usual), usual, usual], "form")
    assert spaced(lexicon) == [form] * 3
    assert len(lexicon.left_out) == 1


def test_digits_that_most_words_have_are_not_homograph_numbers():
    assert read(["ma1", "ma3", "nei5hou2"], "word").forms == ("ma1", "ma3", "nei5hou2")


@pytest.mark.parametrize(
    ("ipa", "count"),
    [
        ("ɹ i æ k t", 2),
        ("b i ɪ ŋ", 2),
        ("n ɪ ə", 1),
        ("p oʊ ə t", 2),
        ("s u u l", 1),
        ("tɕiɛn⁵⁵", 1),
    ],
)
def test_vowels_in_a_row(ipa, count):
    assert read([ipa]).column("syllables").tolist() == [count]


def test_forms_given_directly_are_divided_as_a_lexicons_are():
    assert sy.edit_distances(["k æ t", "k æ t s"]).tolist() == [1]
    assert sy.edit_distances([[1, 12], np.array([1, 1, 2])]).tolist() == [2]
    assert read([[1, 12], [11, 2]], "tokens").forms == (("1", "12"), ("11", "2"))
