"""Lexicons without vectors, their concepts, and the table of languages."""

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from systematicity.analyses.information._experiment import Experiment

from .helpers import BUNDLED, random_lexicon
from .real_data import DATA, needs_data

WORDS = pd.DataFrame(
    {
        "doculect": ["fin", "fin", "TUR", "TUR"],
        "concept": ["FISH::N", "CAT::N"] * 2,
        "gloss": ["fish", "cat"] * 2,
        "ipa": ["kala", "kissa", "balɯk", "kedi"],
    }
)
LANGUAGES = "Name;ISO code;Family;Macroarea;Latitude;Longitude\n"
LANGUAGES += "Turkish;tur;Turkic;Eurasia;39,8;32,8\nFinnish;fin;Uralic;NA;61;\n"


def test_a_word_list_needs_no_vectors(english):
    bare = sy.read_lexicon(BUNDLED[0])
    assert (bare.vectors, bare.forms, bare.words) == (None, english.forms, english.words)
    assert bare.filter("frequency > 200").words == english.filter("frequency > 200").words
    assert len(bare.sampled(9, 0).distinct()) == 9
    assert "no vectors" in repr(bare)
    assert bare.checksum() != english.checksum()


@pytest.mark.parametrize(
    "analysis",
    [
        *(sy.mantel, sy.cohesion, sy.local_mantel, sy.word_scores),
        *(sy.information, sy.phonesthemes, sy.analyze),
        lambda lexicon: sy.survey({"one": lexicon}),
        lambda lexicon: lexicon.shuffled(0),
    ],
)
def test_an_analysis_that_needs_vectors_says_so(analysis):
    lexicon = sy.Lexicon(random_lexicon(120).forms, columns={"size": np.arange(120)})
    with pytest.raises(sy.InputError, match="needs meaning vectors"):
        analysis(lexicon)


@pytest.mark.parametrize("option", [{"key": "gloss"}, {"write_keys": "k.csv"}, {"min_coverage": 0}])
def test_options_of_the_look_up_are_refused_without_vectors(option):
    with pytest.raises(sy.InputError, match=f"{next(iter(option))} cannot be used"):
        sy.read_lexicons(WORDS, **option)


def test_the_concept_does_not_depend_on_the_look_up():
    by_gloss, by_concept = {"fish": [1, 0], "cat": [0, 1]}, {"FISH::N": [1, 0], "CAT::N": [0, 1]}
    lexicons = [sy.read_lexicon(WORDS, v, language="fin") for v in (None, by_gloss, by_concept)]
    assert [lexicon.origin.key for lexicon in lexicons] == [None, "gloss", "concept"]
    assert [lexicon.concepts.tolist() for lexicon in lexicons] == [["FISH::N", "CAT::N"]] * 3
    assert sy.example().concepts is None
    renamed = WORDS.rename(columns={"concept": "sense"})
    assert sy.read_lexicons(renamed)["fin"].concepts[0] == "fish"
    assert sy.read_lexicons(renamed, concept_column="sense")["fin"].concepts[0] == "FISH::N"


def test_a_named_concept_column_leaves_the_look_up_to_the_best_column():
    words, vectors = WORDS.assign(number=[1, 2, 1, 2]), {"FISH::N": [1, 0], "CAT::N": [0, 1]}
    finnish = sy.read_lexicon(words, vectors, language="fin", concept_column="number")
    assert (finnish.origin.key, finnish.concepts.tolist()) == ("concept", ["1", "2"])


def test_broad_categories_under_a_glosss_name_do_not_link_folds(english):
    words = pd.DataFrame({"word": english.words[:200], "meaning": english.pos[:200]})
    lexicon = sy.read_lexicon(words, BUNDLED[2], key="word")
    assert Experiment.plan(lexicon, None, "default", 0).groups.max() == 199


def test_a_word_lists_own_columns_describe_the_language_only_where_they_can():
    words = WORDS.assign(family=list("UUab"), latitude=["61", "61", "39N", "39N"], long=999)
    finnish, turkish = (lexicon.language for lexicon in sy.read_lexicons(words).values())
    assert finnish == sy.Language(code="fin", family="U", latitude=61)
    assert turkish == sy.Language(code="TUR")


def test_any_word_list_takes_a_table_of_languages(tmp_path):
    (table := tmp_path / "languages.csv").write_text(LANGUAGES)
    finnish, turkish = sy.read_lexicons(WORDS.assign(family="old"), language_table=table).values()
    assert turkish.language == sy.Language(
        code="TUR", name="Turkish", family="Turkic", area="Eurasia", latitude=39.8, longitude=32.8
    )
    assert finnish.language == sy.Language(code="fin", name="Finnish", family="Uralic", latitude=61)
    assert sy.read_lexicon(WORDS, language="Finnish", language_table=table).forms == finnish.forms


def test_a_language_that_the_table_lacks_is_named():
    table = pd.DataFrame({"language": ["fin"], "family": ["Uralic"]})
    turkish = sy.read_lexicons(WORDS, language_table=table)["TUR"]
    assert not sy.read_lexicon(WORDS, language="fin", language_table=table).origin.notes
    assert turkish.language.family is None
    assert "lacks 'TUR'" in turkish.origin.notes[0]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"language": ["deu"], "family": ["IE"]}, "none of the word list's languages"),
        ({"language": ["fin"], "speakers": [5]}, "no column of families"),
        ({"language": ["fin", "fin"], "family": ["A", "B"]}, "line 2 gives 'fin' a second family"),
        ({"language": ["fin"], "latitude": [610]}, "610 is not a latitude"),
        ({"language": ["fin"], "latitude": ["61°N"]}, "'61°N' is not a number"),
    ],
)
def test_a_bad_table_of_languages_is_explained(table, message):
    with pytest.raises(sy.InputError, match=message):
        sy.read_lexicons(WORDS, language_table=pd.DataFrame(table))


@needs_data
def test_the_languages_of_real_datasets():
    eryuan = sy.read_lexicons(DATA / "cldf/allenbai")["Eryuan"].language
    assert (eryuan.family, eryuan.area, eryuan.longitude) == ("Sino-Tibetan", "Eurasia", 99.91)
    irish = sy.read_lexicon(DATA / "northeuralex/official-layout-irish.tsv").language
    assert (irish.name, irish.family, round(irish.latitude)) == ("Irish", "Indo-European", 53)
