"""Files as WikiPron, CMUdict, LingPy, ASJP, Lexique and IDS write them. They are in `cases/`."""

import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose

CASES = Path(__file__).parent / "cases"
GLOSSES = ["blood", "water", "stone", "fire", "dog", "tree", "hand", "moon"]
ARPABET = "B L AH D|W AO T ER|S T OW N|F AY ER|D AO G|T R IY|HH AE N D|M UW N"


def read(name, vectors=None, **options):
    return sy.read_lexicon(CASES / name, vectors, **options)


def written(tmp_path, text, name="words.tsv"):
    (tmp_path / name).write_text(text, "utf-8")
    return tmp_path / name


def shown(lexicon):
    return "|".join(map(" ".join, lexicon.forms))


@pytest.mark.parametrize(
    ("name", "notation", "start"),
    [
        ("dotted_ipa.tsv", "ipa", "b l ʌ d|w ɔ t ɚ|s t oʊ n|f aɪ ɚ"),
        ("dotted_sampa.tsv", "symbols", "b l V d|w O t @`|s t oU n|f aI @`|d O g|t r i|h { n d"),
        ("asjp_form.tsv", "asjp", 'kw~ a t a|th~ u m i|5 a N 3|S a 7 u|8 i k" a|ndy$ o l a'),
        ("asjp_transcription.tsv", "asjp", "kw~ a t a|th~ u m i|5 a N 3|S a 7 u|p 8 3 k a"),
        ("tilde_nasal_sampa.tsv", "symbols", "s a ~ g|O ~ d|p j E R|f l a ~ m"),
        ("lexique_like.tsv", "symbols", "s @|o|p j E R|f 2|S j 5|a R b R|m 5|l 8 i"),
        ("glottal_tone.tsv", "ipa", "m a ⁴ˀ⁵|l a ³ˀ² ʔ|t a ³³"),
        ("prenasal.tsv", "ipa", "t a ᵐb o|ᵐb o t a|l i ⁿd u|ⁿd u l i|s a ᵑɡ a|k o ʰp a"),
        ("slash_variants.tsv", "letters", "k a l a|m i t o|p u|s e n a|t o v i|l u m a|r i k o"),
        ("homograph.tsv", "letters", "k a l a|k a l a|m i t o|m i t o|p u|s e n a"),
        ("parens.tsv", "ipa", "s p a t a|k a l u|t i k i|p o n a|m u a|s e l a|n a k o|t u r i"),
        ("espeak_underscore.tsv", "ipa", "b l ʌ d|w ɔː t ə|s t əʊ n|f aɪə|d ɒ ɡ|t ɹ iː"),
        ("apostrophe.tsv", "ipa", "kʼ a t a|kʼ a t a|kʼ a t a|p o n a|p o n a|tʼ i l i"),
        ("arpabet.tsv", "arpabet", ARPABET),
        ("arpabet_pron.tsv", "arpabet", ARPABET),
        ("cmu_like.dict", "arpabet", "B L AH D|W AO T ER|S T OW N|D AO G|T R IY"),
        ("yoruba_marks.tsv", "letters", "ẹ̀ j ẹ̀|o m i|ò k ú t a"),
        ("zwnj.tsv", "letters", "خ و ن|آ ب ه ا|س ن گ ه ا"),
        ("ids_like.csv", "letters", "k a l a|m i t o|p u"),
        ("headerless.tsv", "ipa", "l a ɪ t|s t o ʊ n"),
        ("headerless_word.tsv", "ipa", "b l ʌ d|w ɔ t ɚ|s t oʊ n|f aɪ ɚ|w ɝ d|d ɔ ɡ"),
        ("turkish.tsv", "letters", "i n e k|ı r m a k|ı l ı k|i l i k"),
    ],
)
def test_forms(name, notation, start):
    lexicon = read(name)
    assert lexicon.origin.notation == notation
    assert f"{shown(lexicon)}|".startswith(f"{start}|")


@pytest.mark.parametrize(
    "path", sorted(set(CASES.glob("*.?sv")) - {*CASES.glob("v*"), *CASES.glob("wide*")}), ids=str
)
def test_every_row_is_used_or_left_out(path):
    lexicons = sy.read_lexicons(path).values()
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    dropped = sum(lexicon.left_out.reason.eq("with no form").sum() for lexicon in lexicons)
    assert sum(map(len, lexicons)) + dropped == len(lines) - ("headerless" not in path.name)


def test_whatever_is_cut_is_listed():
    listed = " ".join(read("slash_variants.tsv").left_out.word)
    assert all(part in listed for part in ["kalo", "mitu", "po", "(pl. senat)", "tova", "line 9"])
    assert read("cmu_like.dict").left_out.word.tolist() == ["WATER(1) W AA1 T ER0"]
    assert read("missing_marks.tsv").words == ("kala", "riko")


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("syll_plain.tsv", [1] * 7),
        ("syll_one_tie.tsv", [1] * 8),
        ("syll_dots.tsv", [2, 2, 1, 2, 1, 2, 1, 1]),
        ("dotted_ipa.tsv", [1, 2, 1, 2, 1, 1, 1, 1]),
        ("arpabet.tsv", [1, 2, 1, 2, 1, 1, 1, 1]),
        ("glottal_tone.tsv", [1] * 8),
        ("hangul.tsv", [1, 1, 1, 1, 1, 2, 1, 1]),
    ],
)
def test_syllables(name, counts):
    assert read(name).column("syllables").tolist() == counts


def test_dropping_tone_takes_a_glottal_tone_whole_and_no_digit_of_a_code():
    assert shown(read("glottal_tone.tsv", drop_tone=True)).startswith("m a|l a ʔ|t a|")
    for name in ("asjp_transcription.tsv", "lexique_like.tsv"):
        lexicon = read(name, drop_tone=True)
        assert lexicon.forms == read(name).forms
        assert "removed nothing" in lexicon.origin.notes[0]


def test_hangul_is_compared_as_jamo():
    forms = read("hangul.tsv").forms
    for words in ([forms[1], forms[3], forms[4]], ["물", "불", "개"]):
        assert sy.edit_distances(words).tolist() == [1, 3, 3]


@pytest.mark.parametrize(
    ("name", "options", "languages"),
    [
        ("lingpy_taxa.tsv", {}, ["German", "English", "Dutch"]),
        ("lingpy_comments.tsv", {}, ["Alpha", "Beta"]),
        ("wide_concept.tsv", {}, ["Alpha", "Beta"]),
        ("wide_word.tsv", {"concept_column": "Word"}, ["Alpha", "Beta"]),
    ],
)
def test_languages(name, options, languages):
    lexicons = sy.read_lexicons(CASES / name, **options)
    assert list(lexicons) == languages
    with pytest.raises(sy.InputError, match=f"{languages[0]}.*--language"):
        read(name, **options)
    if "wide" in name:
        assert lexicons["Beta"].forms[:2] == ("gala", "mitu")
        assert lexicons["Beta"].concepts.tolist() == GLOSSES


def test_a_doubt_about_the_languages_stops_the_reading_and_pooling_is_stated(tmp_path):
    with pytest.raises(sy.InputError, match=r"'Alpha', 'Beta'.*--concept-column.*--form"):
        read("wide_word.tsv")
    assert read("wide_word.tsv", form="word").words == tuple(GLOSSES)
    text = (CASES / "lingpy_taxa.tsv").read_text("utf-8").replace("TAXON", "Village")
    path = written(tmp_path, text)
    with pytest.raises(sy.InputError, match=r"'German'.*--language-column village"):
        sy.read_lexicon(path)
    assert len(sy.read_lexicons(path, language_column="Village")) == 3
    for source in (path, CASES / "lingpy_taxa.tsv"):
        assert "pooled" in sy.read_lexicon(source, language_column="").origin.notes[0]


def test_an_excluded_languages_bad_rows_are_not_read():
    frame = pd.DataFrame({"language": ["a", "b"], "word": ["kala", "two\nlines"]})
    with pytest.raises(sy.InputError, match="several lines"):
        sy.read_lexicons(frame)
    assert list(sy.read_lexicons(frame, exclude=["B"])) == ["a"]


@pytest.mark.parametrize(
    "text",
    [
        "kala\tfish\nsana\tword\ntalo\thouse\n",
        "Kata\tUcapan\nblood\tb l ʌ d\ndog\td ɔ ɡ\nhand\th æ n d\n",
        "blood\tb l ʌ d\tN\nword\tw ɝ d\tN\n",
    ],
)
def test_a_doubt_about_the_header_stops_the_reading(tmp_path, text):
    with pytest.raises(sy.InputError, match=r"line 1.*--word-column.*add a header"):
        sy.read_lexicon(written(tmp_path, text))


def test_a_row_that_is_commented_out_is_listed(tmp_path):
    text = "id\tword\tgloss\n1\tkala\tfish\n#2\ttalo\thouse\n3\t#tag\ttag\n4\tpuu\ttree\n"
    lexicon = sy.read_lexicon(written(tmp_path, text))
    assert lexicon.words == ("kala", "#tag", "puu")
    assert lexicon.left_out.to_numpy().tolist() == [["#2 talo house", "commented out"]]


@pytest.mark.parametrize("name", ["ids.tsv", "ids_buck.tsv"])
def test_numbered_concepts_are_not_looked_up(name):
    table = pd.read_csv(CASES / name, sep="\t", dtype=str)
    keys = [*table.concept_id, *table.gloss[1:]]
    assert read(name, {key: [1.0, row] for row, key in enumerate(keys)}).origin.key == "gloss"


def test_cldf_with_and_without_metadata(tmp_path):
    assert read("cldf_pos").pos[:2].tolist() == ["N", "V"]
    assert read("cldf_pos").column("semantic_category")[1] == "V"
    for path in ("cldf_free", "cldf_free/forms.csv"):
        assert (read(path).column("gloss")[0], read(path).language.family) == ("sky", "X")


@pytest.mark.parametrize(("name", "second"), [("cldf_free", "2"), ("cldf_pos", "1")])
def test_a_cldf_form_may_have_several_concepts(tmp_path, name, second):
    forms = shutil.copytree(CASES / name, tmp_path / name) / "forms.csv"
    forms.write_text(forms.read_text().replace(f"\n1,l,{second},", "\n1,l,11;12,"))
    lexicon = sy.read_lexicon(forms.parent)
    assert len(lexicon) == 21
    assert lexicon.forms[1] == lexicon.forms[2]
    assert "arm" in lexicon.column("gloss")[1:3]


def test_counts_with_spaces_and_packed_lists(tmp_path):
    packed = tmp_path / "counts.txt.gz"
    packed.write_bytes(gzip.compress((CASES / "counts.txt").read_bytes()))
    reversed_ = written(tmp_path, "    900 blood\n    830 water\n     76 stone\n")
    for path in (CASES / "counts.txt", packed, reversed_):
        assert sy.read_lexicon(path).filter("frequency > 800").words == ("blood", "water")
    assert read("counts_header.txt").filter("count > 800").words == ("blood", "water")


def test_numbers(tmp_path):
    with pytest.raises(sy.InputError, match=r"'12\.345' is ambiguous"):
        read("thousands_points.csv").filter("frequency > 100")
    assert read("two_freq_columns.csv").filter("`Freq %` > 10").words == ("blood", "water", "dog")
    assert len(read("two_freq_columns.csv").filter("Freq > 60")) == 5
    failed = sy.read_lexicon(written(tmp_path, "word,2020\ncat,3\ndog,#DIV/0!\n"))
    assert failed.filter("`2020` > 2").words == ("cat",)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("toolbox.sfm", None, "Toolbox.*table"),
        ("kaikki_like.jsonl", None, "JSON Lines.*read_json"),
        ("v.npy", None, "NumPy"),
        ("a.lift", '<?xml version="1.0"?>\n<lift version="0.13">\n</lift>', "LIFT.*table"),
    ],
)
def test_other_formats_of_word_lists_are_named(tmp_path, name, text, message):
    with pytest.raises(sy.InputError, match=message):
        sy.read_lexicon(CASES / name if text is None else written(tmp_path, text, name))


@pytest.mark.parametrize(
    ("name", "message"),
    [("v.npy", "NumPy.*dict"), ("v.npz", "NumPy.*dict"), ("cldf_pos", "folder.*hf:")],
)
def test_other_formats_of_vectors_are_named(name, message):
    with pytest.raises(sy.InputError, match=message):
        read("words.txt", CASES / name)


def test_vectors_as_programs_save_them(tmp_path):
    expected = read("words.txt", CASES / "v.txt").vectors
    frame = pd.read_csv(CASES / "v.csv")
    indexed, plain = frame.set_index("word"), (CASES / "v.txt").read_text()
    texts = {
        "counted.csv": frame.to_csv(),
        "german.csv": indexed.to_csv(sep=";", decimal=","),
        "r.txt": '"V1" "V2" "V3" "V4"\n' + (CASES / "v_r.txt").read_text(),
        "empty key.txt": "9 4\n 1 2 3 4\n" + plain,
        "wiki-news-300d-1M.vec": plain,
        "crawl-300d-2M.vec": plain,
    }
    names = ["v.csv", "v_bare.csv", "v_pandas.tsv", "v_r.txt", "v_numberbatch.txt"]
    saved = [written(tmp_path, text, name) for name, text in texts.items()]
    for source in [*(CASES / name for name in names), *saved, frame, indexed]:
        assert_allclose(read("words.txt", source).vectors, expected, rtol=1e-6)
    with pytest.raises(sy.InputError, match="circular"):
        read("words.txt", written(tmp_path, plain, "crawl-300d-2M-subword.vec"))
    with pytest.raises(sy.InputError, match="several languages"):
        read("words.txt", written(tmp_path, "/c/de/hand 1 2\n/c/en/hand 2 1\n", "mixed.txt"))


def test_turkish_and_lexique_are_found():
    turkish = read("turkish.tsv", CASES / "v_turkish.txt")
    assert turkish.column("vector_key")[:4].tolist() == ["inek", "ırmak", "ılık", "ilik"]
    french = read("lexique_layout.tsv", CASES / "v_french.txt")
    assert (len(turkish), len(french), french.origin.key) == (8, 8, "ortho")


def test_a_table_of_keys_tells_annotated_words_apart(tmp_path):
    frame = pd.DataFrame({"word": ["bank (river)", "bank (money)", "kala1", "dog"]})
    vectors = {key: [1.0, row] for row, key in enumerate(["bank", "shore", "kala", "dog"])}
    sy.read_lexicon(frame, vectors, write_keys=(path := tmp_path / "keys.csv"))
    path.write_text(path.read_text("utf-8").replace("(river),bank,", "(river),shore,"), "utf-8")
    assert sy.read_lexicon(frame, vectors, keys=path).vectors[:, 1].tolist() == [1, 0, 2, 3]


def test_check_shows_what_was_read(command, tmp_path):
    printed = command("check", CASES / "parens.tsv", "--vectors", CASES / "v.txt")
    for text in ("IPA", "key, concept", "s p a t a", "(rare) in tiki (rare)", "m in mua", "100.0%"):
        assert text in printed
    data = json.loads(command("check", CASES / "lingpy_taxa.tsv", "--json"))
    assert list(data["languages"]) == ["German", "English", "Dutch"]
    assert {"column": "taxon", "role": "language", "holds": "text"} in data["columns"]
    few = written(tmp_path, "blood 1 2\n", "few.txt")
    assert "7 with no vector" in command("check", CASES / "words.txt", "--vectors", few)


def test_a_result_shows_a_word_that_it_used():
    lexicon = read("asjp_form.tsv", CASES / "v.txt")
    assert "kw~ata: kw~ a t a" in repr(sy.mantel(lexicon))
    assert "5aN3: 5 a N 3" in repr(sy.mantel(lexicon.select(np.arange(2, 8), "x")))


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("word\n太阳\n月亮\n狗,犬\n火，炎\n水（氵）\n", "太 阳|月 亮|狗|火|水"),
        ("word\tW ER1 D\ncat\tK AE1 T\n", "W ER D|K AE T"),
        ("mot 100\nde 90\nla 80\n", "m o t|d e|l a"),
        ("go by\nsit on\ngive up\n", "g o   b y|s i t   o n|g i v e   u p"),
        ("form\nSi\nsi\nka7\nas3\npo\n", "S i|s i|k a 7|a s 3|p o"),
        ("phon\nSa\nv5\nf2\nli\n", "S a|v 5|f 2|l i"),
    ],
)
def test_lists_that_could_pass_for_others(tmp_path, text, forms):
    assert shown(sy.read_lexicon(written(tmp_path, text))) == forms


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Word,English,French,German\ndog,dog,chien,Hund\nsun,sun,soleil,Sonne\n",
            "may be languages",
        ),
        ("Gloss,Finnish (IPA),Estonian (IPA)\nfish,kala,kala\n", "Estonian.*--form"),
        ("lg_id,gloss,word\n1,a,p\n1,b,t\n1,c,k\n2,a,m\n2,b,n\n2,c,s\n", "column lg_id"),
        ('word,gloss,note\nmata,eye,"\nasu,dog,"\nika,fish,x\n', "line 2: a quotation mark"),
        ("Orthographe\tAPI\nchat\tʃa\nrue\tʁy\n", "If that line is the header"),
    ],
)
def test_further_doubts(tmp_path, text, message):
    with pytest.raises(sy.InputError, match=message):
        sy.read_lexicon(written(tmp_path, text))


def test_a_column_that_is_no_dimension_is_refused(tmp_path):
    frame = pd.read_csv(CASES / "v.csv").assign(freq=range(8))
    for source in (frame, written(tmp_path, frame.to_csv(index=False))):
        with pytest.raises(sy.InputError, match="'freq' among"):
            read("words.txt", source)
