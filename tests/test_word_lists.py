import csv
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_array_equal
from systematicity.io._example import VECTORS as BUNDLED_VECTORS

from .real_data import DATA, needs_data

ROWS = [
    ["word", "pos", "frequency"],
    ["собака", "NOUN", "4.125"],
    ["бежать", "VERB", "1200.5"],
    ["дерево", "NOUN", "0.25"],
    ["зелёный", "ADJ", "17"],
]
VECTORS = {word: [1.0, row] for row, word in enumerate([row[0] for row in ROWS[1:]])}


def text(separator=",", end="\n", rows=ROWS, **dialect):
    written = io.StringIO()
    csv.writer(written, delimiter=separator, lineterminator=end, **dialect).writerows(rows)
    return written.getvalue()


def read(tmp_path, content, vectors=VECTORS, name="words.csv", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return sy.read_lexicon(tmp_path / name, vectors, **options)


def any_vectors(*words):
    return {word: [1.0, row] for row, word in enumerate(words)}


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


SAVED = {
    "clean": text(),
    "tabs": text("\t"),
    "byte-order mark": text().encode("utf-8-sig"),
    "CRLF": text(end="\r\n"),
    "bare CR": text(end="\r"),
    "UTF-16": text("\t", "\r\n").encode("utf-16"),
    "Windows-1251": text().encode("cp1251"),
    "decimal commas": text(";").replace(".", ","),
    "thousands": text("\t").replace("1200", "1,200"),
    "title": "Word list, with frequency\n\n" + text(),
    "padded title": "Word,,\n,,\n" + text(),
    "Excel's hint": "sep=;\n" + text(";"),
    "blank rows": text(end="\n,,\n\n"),
    "header case": text().replace("word,pos", "Word ,Part of Speech"),
    "spaces": text().replace(",", " , "),
    "capitals": text().upper(),
    "all quoted": text("\t", quoting=csv.QUOTE_ALL),
    "repeated header": text(rows=[*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "total": text(rows=[*ROWS, ["Total", "", "1221.875"]]),
    "decomposed": text().replace("ё", "е\u0308"),
    "xlsx": workbook(
        notes=[["Collected in 2020"]],
        words=[["Nouns"], [], ROWS[0], *([w, p, float(f)] for w, p, f in ROWS[1:])],
    ),
}


@pytest.mark.parametrize("kind", SAVED)
def test_files_as_people_save_them(tmp_path, kind):
    lexicon = read(tmp_path, SAVED[kind], name="words.xlsx" if kind == "xlsx" else "words.csv")
    assert lexicon.forms == tuple(VECTORS)
    assert_array_equal(lexicon.vectors, list(VECTORS.values()))
    assert lexicon.pos.tolist() == ["NOUN", "VERB", "NOUN", "ADJ"]
    assert lexicon.column("frequency").tolist() == [4.125, 1200.5, 0.25, 17]
    assert not lexicon.origin.left_out


@pytest.mark.parametrize("header", ["", "word\n", "My list\n\nWord\n"])
def test_one_word_a_line_and_no_word_is_a_missing_value(tmp_path, header):
    words = ["null", "nan", "NA", "None", "true", "word", "form"]
    assert read(tmp_path, header + "\n".join(words), any_vectors(*words)).words == tuple(words)


def test_sampa_stress_is_not_a_quotation_mark(tmp_path):
    content = 'word\tsampa\tnote\ncat\t"k{t\t"two\nlines"\ndog\t"dQg\t\nsun\tsVn\t5"\n'
    lexicon = read(tmp_path, content, any_vectors("cat", "dog", "sun"))
    assert ["".join(form) for form in lexicon.forms] == ['"k{t', '"dQg', "sVn"]


@pytest.mark.parametrize("last", [["total", "", "90"], ["total", "ADJ", "1221.875"]])
def test_the_word_total_is_kept(tmp_path, last):
    assert len(read(tmp_path, text(rows=[*ROWS, last]), VECTORS | {"total": [1.0, 9]})) == 5


def test_a_repeated_row_is_one_word(tmp_path):
    lexicon = read(tmp_path, text(rows=[*ROWS, ROWS[1]]))
    assert len(lexicon) == 4
    assert "Duplicate" in lexicon.origin.notes[0]


def test_several_languages(tmp_path):
    content = "language,word,gloss\nfra,main,hand\ndeu,Hand,hand\nfra,sang,blood\n"
    vectors = any_vectors("hand", "blood", "main")
    with pytest.raises(sy.InputError, match=r"'fra', 'deu'.*--language"):
        read(tmp_path, content, vectors)
    french = read(tmp_path, content, vectors, language="FRA")
    assert (french.origin.key, french.column("vector_key").tolist()) == ("gloss", ["hand", "blood"])
    assert {k: len(v) for k, v in sy.read_lexicons(tmp_path / "words.csv", vectors).items()} == {
        "fra": 2,
        "deu": 1,
    }
    assert len(read(tmp_path, content, vectors, language_column="")) == 3


def test_columns_by_option_and_from_a_frame():
    frame = pd.DataFrame(
        {"Kata": ["cat", "dog", None], "WC": ["n", "v", "n"], "age": [1.5, np.nan, 2]}
    ).set_index("Kata")
    lexicon = sy.read_lexicon(frame, any_vectors("cat", "dog"), word_column="Kata", pos_column="WC")
    assert (lexicon.words, lexicon.pos.tolist()) == (("cat", "dog"), ["N", "V"])
    assert_array_equal(lexicon.column("age"), [1.5, np.nan])


def zip_of_zeros():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", b"0")
        archive.filelist[0].file_size = 2**31
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "word,pos\n", "no words"),
        ("a.csv", "cat,N\ndog,N\n", "line 1.*--word-column"),
        ("a.csv", "word,pos\ncat,N\ndog,N,V\n", "line 3 has 3 cells"),
        ("a.csv", 'word,pos\n"cat,N\ndog,N\n', "line 2: a quotation mark"),
        ("a.csv", 'word,pos\n"cat,N\ndog",N\n', "line 2: the form"),
        ("a.csv", "word,Word\ncat,dog\n", "two columns"),
        ("a.csv", "word,concept\ncat,1\ndog,2\n", "holds numbers"),
        ("a.csv", "word\n" + "a" * 10_001, "10,000"),
        ("a.csv", "a" * 100_001, "limit is 100,000"),
        ("a.csv", bytes(range(256)) * 9, "not a text file"),
        ("a.xlsx", "word\ncat", "cannot be read as a workbook"),
        ("a.xlsx", zip_of_zeros(), "unpacks to"),
        ("a.xlsx", workbook(one=ROWS, two=ROWS), "'one', 'two'.*--sheet"),
        ("a.json", "{", "not a readable CLDF"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_explained(tmp_path, name, content, message):
    with pytest.raises(sy.InputError, match=f"{name}.*{message}"):
        read(tmp_path, content, name=name)


def test_an_ambiguous_number_is_not_guessed(tmp_path):
    lexicon = read(tmp_path, "word\tn\ncat\t1,234\ndog\t5\n", any_vectors("cat", "dog"))
    with pytest.raises(sy.InputError, match="'1,234' is ambiguous"):
        lexicon.filter("n > 4")


def test_cldf(tmp_path):
    import pycldf

    dataset = pycldf.Wordlist.in_dir(tmp_path)
    for component in ("LanguageTable", "ParameterTable"):
        dataset.add_component(component)
    forms = [("1", "taki", "t a + k i"), ("2", "ua", "u/w a"), ("2", "ko", "")]
    dataset.write(
        LanguageTable=[{"ID": "x", "Name": "Exish"}],
        ParameterTable=[{"ID": "1", "Name": "to eat"}, {"ID": "2", "Name": "sky"}],
        FormTable=[
            {
                "ID": form,
                "Language_ID": "x",
                "Parameter_ID": concept,
                "Form": form,
                "Segments": segments.split(),
            }
            for concept, form, segments in forms
        ],
    )
    for path in (tmp_path, tmp_path / "forms.csv", tmp_path / "Wordlist-metadata.json"):
        lexicon = sy.read_lexicon(path, any_vectors("1", "2", "eat", "sky"), language="Exish")
        assert lexicon.forms == (("t", "a", "k", "i"), ("w", "a"))
        assert lexicon.column("vector_key").tolist() == ["eat", "sky"]
        assert lexicon.left_out.to_numpy().tolist() == [["ko", "with no form"]]
    path.write_text(path.read_text().replace('"url": "forms.csv"', '"url": "../forms.csv"'))
    with pytest.raises(sy.InputError, match="outside its folder"):
        sy.read_lexicon(path, {})


def test_northeuralex_layout(tmp_path):
    (tmp_path / "x-concept-data.tsv").write_text(
        "id_nelex\tgloss_en\nHund::N\tdog\nab da::ADV\thence\n"
    )
    (tmp_path / "languages").write_text("name\tiso_code\tfamily\nExish\txxx\tIsolate\n")
    content = (
        "Language_ID\tConcept_ID\tWord_Form\trawIPA\tIPA\n"
        "xxx\tHund::N\tpaa\tpaː\tp a a\nxxx\tab da::ADV\tto\tto\tt o\n"
    )
    options = {"language_table": tmp_path / "languages", "language": "Exish"}
    by_id = read(tmp_path, content, any_vectors("Hund::N", "ab_da::ADV"), **options)
    assert (by_id.forms[0], by_id.pos.tolist(), by_id.origin.key) == (
        ("p", "a", "a"),
        ["N", "ADV"],
        "concept_id",
    )
    assert by_id.column("family")[0] == "Isolate"
    assert read(tmp_path, content, any_vectors("dog", "hence")).origin.key == "gloss"


@pytest.mark.parametrize(
    ("language", "phonology", "spelling", "word"),
    [
        ("e", r"7\bacon\9\1\P\'b1-k@n\[CVV][CVC]", None, "bacon"),
        ("g", r"7\Moewe\9\'b1-k@n\[be:][k@n]", r'7\M"owe\9', "Möwe"),
        ("d", r"7\baken\9\'b1-k@n\[be:][k@n]", None, "baken"),
    ],
)
def test_celex(tmp_path, language, phonology, spelling, word):
    files = {"p": phonology, "m": r"7\x\9\M\1", "s": r"7\x\9\1\N", "o": spelling}
    for kind, line in files.items():
        if line:
            folder = tmp_path / f"{language}{kind}l".upper()
            folder.mkdir()
            (folder / f"{folder.name}.CD").write_text(line + "\r\n")
    for path in (tmp_path, next(tmp_path.glob("?ML/*"))):
        lexicon = sy.read_lexicon(path, any_vectors(word))
        kept = lexicon.filter("monomorphemic == 1 and syllables == 2 and pos == 'NOUN'")
        assert (kept.words, kept.forms) == ((word,), (tuple("b1k@n"),))


def test_a_workbook_of_raw_ipa_and_glosses_needs_no_options(english, command, tmp_path):
    glosses = (
        f"to {word}" if pos == "VERB" else f"{word} (n.)"
        for word, pos in zip(english.words, english.pos, strict=True)
    )
    rows = [
        ["/ˈ" + "".join(form) + "/", gloss]
        for form, gloss in zip(english.forms, glosses, strict=True)
    ]
    (tmp_path / "field.xlsx").write_bytes(workbook(words=[["IPA", "Gloss"], *rows[:2000]]))
    result = json.loads(
        command(
            "mantel",
            tmp_path / "field.xlsx",
            "--vectors",
            BUNDLED_VECTORS,
            "--json",
        )
    )
    # With no spellings, homophones cannot be told from one word's senses.
    assert result["n"] == len(set(english.forms[:2000]))
    assert (result["origin"]["units"], result["pvalue"]) == ("phones", 0.0001)


@needs_data
def test_real_word_lists():
    irish = sy.read_lexicon(
        DATA / "northeuralex/official-layout-irish.tsv", DATA / "northeuralex/concept_vectors.bin"
    )
    assert len(set(irish.concepts)) == 970
    assert len(sy.read_lexicons(DATA / "cldf/allenbai", DATA / "english/vectors.bin")) == 9


def test_a_count_of_phonemes_is_not_a_form(tmp_path):
    lexicon = read(tmp_path, "word,phonemes\ncat,3\nox,NA\n", any_vectors("cat", "ox"))
    assert lexicon.filter("phonemes == 3").forms == ("cat",)


def test_a_guessed_encoding_is_named(tmp_path):
    assert "1251" in read(tmp_path, SAVED["Windows-1251"]).origin.notes[0]
