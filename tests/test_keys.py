import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_array_equal

VECTORS = {
    key: [1.0, row]
    for row, key in enumerate(
        ["eat", "hare", "rabbit", "fly", "ice_cream", "older", "brother", "to"]
    )
}


def glossed(*glosses):
    return pd.DataFrame({"word": [f"-w{row}" for row in range(len(glosses))], "gloss": glosses})


@pytest.mark.parametrize(
    ("gloss", "key", "rule"),
    [
        ("to", "to", "exact"),
        ("ice cream", "ice_cream", "exact"),
        ("to eat", "eat", "simplified"),
        ("fly (insect)", "fly", "simplified"),
        ("hare,rabbit", "hare", "first alternative"),
        ("the older brother of someone", "older + brother", "mean of content words"),
    ],
)
def test_gloss_rules(gloss, key, rule):
    lexicon = sy.read_lexicon(glossed(gloss), VECTORS)
    assert (lexicon.column("vector_key")[0], lexicon.column("vector_rule")[0]) == (key, rule)
    assert (
        lexicon.vectors[0, 1] == pd.Series([VECTORS[part][1] for part in key.split(" + ")]).mean()
    )


def test_the_table_of_keys_comes_back_edited(tmp_path):
    frame, path = glossed("hare,rabbit", "kinsman", "yam", "taro", "to eat"), tmp_path / "keys.csv"
    with pytest.raises(sy.InputError, match="Only 2 of the 5"):
        sy.read_lexicon(frame, VECTORS, write_keys=path)
    written = path.read_text("utf-8-sig")
    assert "'-w1,kinsman,,with no vector" in written
    path.write_text(
        written.replace(",hare,", ",rabbit,")
        .replace("kinsman,", "kinsman,older + brother")
        .replace("eat,eat", "eat,")
    )
    lexicon = sy.read_lexicon(frame, VECTORS, keys=path, min_coverage=0.4)
    assert_array_equal(lexicon.vectors[:, 1], [2, 5.5])
    with pytest.raises(sy.InputError, match="exists already"):
        sy.read_lexicon(frame, VECTORS, write_keys=path, min_coverage=0)


def test_tagged_keys():
    vectors = {"печь_NOUN": [1.0, 0], "печь_VERB": [1.0, 1], "дом_NOUN": [1.0, 2]}
    tagged = sy.read_lexicon(
        pd.DataFrame({"word": ["печь", "печь", "дом"], "pos": ["v", "NOUN", "N"]}), vectors
    )
    assert_array_equal(tagged.vectors[:, 1], [1, 0, 2])
    bare = sy.read_lexicon(pd.DataFrame({"word": ["печь", "дом"]}), vectors)
    assert bare.left_out.to_numpy().tolist() == [
        ["печь", "with vectors for several parts of speech"]
    ]


def test_a_typists_capitals_do_not_pick_a_names_vector():
    vectors = {"Bush": [1.0, 0], "bush": [1.0, 1], "tree": [1.0, 2], "Haus": [1.0, 3]}
    assert sy.read_lexicon(pd.DataFrame({"word": ["Bush", "Tree"]}), vectors).vectors[0, 1] == 1
    assert sy.read_lexicon(pd.DataFrame({"word": ["Bush", "Haus"]}), vectors).vectors[0, 1] == 0


def test_the_wrong_language_shows_words_beside_keys():
    with pytest.raises(sy.InputError, match=r"'chien', 'main'.*'eat', 'hare'.*--key"):
        sy.read_lexicon(pd.DataFrame({"word": ["chien", "main"]}), VECTORS)


def test_codes_and_empty_markers_are_not_glosses():
    frame = glossed("hare", "rabbit", "NA").assign(concept_id=["fly_001", "fly_002", "fly_003"])
    lexicon = sy.read_lexicon(frame, VECTORS | {"na": [1.0, 9]})
    assert lexicon.column("vector_key").tolist() == ["hare", "rabbit"]
