import gzip
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from hypothesis import given, settings, strategies as st
from numpy.testing import assert_array_equal
from systematicity.io.vector_files._open import open_vectors

from .helpers import write_word2vec
from .real_data import DATA, needs_data

KEYS = [f"word{letter}" for letter in "abcdefghijkl"]
MATRIX = np.random.default_rng(0).normal(size=(12, 8)).astype(np.float32)
EXPECTED = dict(zip(KEYS, MATRIX.tolist(), strict=True))


@pytest.fixture
def gensim():
    return pytest.importorskip("gensim")


def rows(path, wanted=None):
    return {key: row.tolist() for key, row in open_vectors(path, wanted, True).rows.items()}


def saved(tmp_path, content, name="vectors.bin"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


def words(*entries, **columns):
    return pd.DataFrame({"word": entries, **columns})


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("cat 1 0\ndog 0 1", {"cat": [1, 0], "dog": [0, 1]}),
        ("\ufeff2 2\r\ncat\t1\t0 \r\n\r\ndog 0 1\r\n", {"cat": [1, 0], "dog": [0, 1]}),
        ("2 2\nice cream 1 0\na\xa0b 0 1", {"ice cream": [1, 0], "a\xa0b": [0, 1]}),
        (b"2 2\n\xd0\xb4\xd0 1 0\n\xd0\xb4 0 1\n", {"д": [0, 1]}),
        ("2 2\ncat 1 0\ncat 0 1\n", {"cat": [1, 0]}),
        ("pa\u0303 1 0\n", {"pã": [1, 0]}),
    ],
)
def test_text_files(tmp_path, content, expected):
    assert rows(saved(tmp_path, content)) == expected


def test_wanted_rows_are_found_deep_in_a_large_file(tmp_path):
    special = ["ice_cream", "pa\u0303", "печь_NOUN", "last"]
    keys = [f"k{number}" for number in range(5000)] + special
    matrix = np.random.default_rng(0).normal(size=(len(keys), 60)).astype(np.float32)
    for binary in (True, False):
        found = rows(
            write_word2vec(tmp_path / "v", keys, matrix, binary),
            {"k77", "ice_cream", "pã", "печь", "last"},
        )
        assert list(found) == ["k77", "ice_cream", "pã", "печь_NOUN", "last"]
        assert_array_equal(list(found.values()), matrix[[77, -4, -3, -2, -1]])


@pytest.mark.parametrize("binary", [True, False])
def test_archives_and_gensims_output(tmp_path, binary, gensim):
    keyed = gensim.models.KeyedVectors(8)
    keyed.add_vectors(KEYS, MATRIX)
    keyed.save_word2vec_format(plain := str(tmp_path / "plain"), binary=binary)
    with zipfile.ZipFile(tmp_path / "180.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("meta.json", '{"algorithm": {"name": "Gensim Continuous Skipgram"}}')
        archive.write(plain, "model.bin" if binary else "model.txt")
    packed = saved(tmp_path, gzip.compress((tmp_path / "plain").read_bytes()), "v.gz")
    for source in (plain, packed, tmp_path / "180.zip", keyed):
        assert rows(source) == EXPECTED
    keyed.save(pickled := str(tmp_path / "own.kv"))
    with pytest.raises(sy.InputError, match=r"pickle.*gensim:"):
        rows(pickled)
    assert rows(f"gensim:{pickled}") == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 3\ncat 1 0 0\ndog 0.5", "line 3 is damaged"),
        ("2 2\ncat 1 0\ndog 0,5 1\n", "line 3 is damaged"),
        ("3 2\ncat 1 0\ndog 0 1\n", "after 2 vectors"),
        (b"2 2\ncat \0\0\x80?\0\0\0\0\ndog \0\0", "vector 2 of 2.*cut short"),
        ("1 99999999\n", "limits are 1 and 65,536"),
        ("", "vectors of 0 numbers"),
        ("1 2\n" + "a" * 2**23, "over the limit"),
        (gzip.compress(b"1 2\n" + (b" " * 9999 + b"\n") * 2000, mtime=0), "unpacks to"),
        (gzip.compress(b"cat 1 0\n" * 99, mtime=0)[:-9], "cannot be read"),
        ("cat 1 0".encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_damage_is_named(tmp_path, content, message):
    with pytest.raises(sy.InputError, match=rf"vectors\.bin.*{message}"):
        rows(saved(tmp_path, content))


@settings(max_examples=400)
@given(binary=st.booleans(), cut=st.booleans(), place=st.floats(0, 1), lost=st.integers(1, 30))
def test_a_damaged_file_gives_an_error_or_the_right_vectors(tmp_path, binary, cut, place, lost):
    whole = write_word2vec(tmp_path / "v", KEYS, MATRIX, binary).read_bytes()
    start = int(place * len(whole))
    # Digits lost from inside a text line leave a valid file, so text loses whole fields.
    if not binary and not cut:
        start = whole.rfind(b" ", 0, start + 1) + 1
        lost = whole.find(b" ", start + lost) + 1 - start
    try:
        found = rows(
            saved(tmp_path, whole[:start] + (b"" if cut or lost < 0 else whole[start + lost :])),
            KEYS,
        )
    except sy.InputError:
        return
    for key, row in found.items():
        assert row == pytest.approx(EXPECTED[key], abs=1e-5)


@given(st.binary(max_size=60), st.sampled_from([b"", b"2 2\n", b"\x1f\x8b", b"PK\x03\x04", b"BZh"]))
def test_random_bytes_never_crash_the_reader(tmp_path, noise, start):
    try:
        found = rows(saved(tmp_path, start + noise))
    except sy.InputError:
        return
    assert len(set(map(len, found.values()))) <= 1


def test_zero_and_nan_vectors_are_left_out(tmp_path):
    lexicon = sy.read_lexicon(
        words("cat", "dog", "cow"), saved(tmp_path, "cat 1 0\ndog 0 0\ncow nan 1\n")
    )
    assert (lexicon.words, lexicon.left_out.word.tolist()) == (("cat",), ["dog", "cow"])


def test_fasttext_is_refused_only_where_it_is_circular(tmp_path, gensim):
    model = gensim.models.FastText(
        [["cat", "dog"]], min_count=1, vector_size=4, bucket=9, workers=1
    )
    gensim.models.fasttext.save_facebook_model(model, str(tmp_path / "model.bin"))
    for source in (saved(tmp_path, "cat 1 0\n", "cc.en.300.vec"), tmp_path / "model.bin", model.wv):
        with pytest.raises(sy.InputError, match="circular"):
            sy.read_lexicon(words("cat"), source)
        assert len(sy.read_lexicon(words("cat"), source, allow_subwords=True)) == 1
        assert len(sy.read_lexicon(words("kissa", gloss=["cat"]), source)) == 1


@pytest.mark.parametrize(
    "vocabulary",
    [
        {"##cat": 0, "cat": 1, "##dog": 2},
        {"cat": 0, "Ġcat": 1, "dog": 2},
        [["cat", 0], ["▁cat", 0], ["dog", 0]],
    ],
)
def test_a_hugging_face_model_gives_its_whole_words(tmp_path, vocabulary):
    from safetensors.numpy import save_file

    save_file({"transformer.wte.weight": MATRIX}, tmp_path / "model.safetensors")
    saved(tmp_path, json.dumps({"model": {"vocab": vocabulary}}), "tokenizer.json")
    assert rows(f"hf:{tmp_path}", {"cat", "dog"}) == {"cat": MATRIX[1].tolist()}


def test_a_subword_models_rows_are_refused_for_the_words_themselves(tmp_path):
    from safetensors.numpy import save_file

    save_file({"wte.weight": MATRIX}, tmp_path / "model.safetensors")
    saved(tmp_path, json.dumps({"model": {"vocab": {"cat": 0, "eat": 1}}}), "tokenizer.json")
    model, glosses = f"hf:{tmp_path}", ["the cat", "to eat"]
    for frame in (words("cat", "eat"), words("cat", "eat", gloss=glosses)):
        with pytest.raises(sy.InputError, match=r"subword model's rows.*circular"):
            sy.read_lexicon(frame, model)
        assert "spelling" in sy.read_lexicon(frame, model, allow_subwords=True).origin.notes[0]
    with pytest.raises(sy.InputError, match="circular"):
        sy.read_lexicon(words("cats", "eats", lemma=["cat", "eat"]), model, key="lemma")
    both = words("cat", "eat", "kissa", "syödä", gloss=glosses * 2, language=list("eeff"))
    english, finnish = sy.read_lexicons(both, model).values()
    assert (len(english), len(finnish), finnish.origin.notes) == (0, 2, ())
    with pytest.raises(sy.InputError, match="circular"):
        sy.mantel(english)


def test_trained_vectors_learn_topics(tmp_path, command, gensim):
    rng = np.random.default_rng(0)
    lines = (" ".join(f"{topic}{n}" for n in rng.integers(99, size=12)) for topic in "ab" * 1500)
    corpus = saved(tmp_path, "\n".join(lines), "corpus.txt")
    command("vectors", "train", corpus, "--out", tmp_path / "out.bin", "--threads", 1)
    model = gensim.models.KeyedVectors.load_word2vec_format(tmp_path / "out.bin", binary=True)
    assert model.vector_size == 300
    assert model.similarity("a1", "a2") > model.similarity("a1", "b2") + 0.3
    with pytest.raises(SystemExit, match="exists already"):
        command("vectors", "train", corpus, "--out", corpus)


def test_evaluation_equals_gensim(tmp_path, command, gensim):
    rng, path = np.random.default_rng(0), write_word2vec(tmp_path / "v", KEYS, MATRIX)
    pairs = (
        "\t".join([*rng.choice([*KEYS, "absent"], 2, False), str(rng.random())]) for _ in range(60)
    )
    similarity = saved(tmp_path, "# ratings\n" + "\n".join(pairs), "pairs")
    analogies = saved(
        tmp_path,
        ": all\n" + "\n".join(" ".join(rng.choice(KEYS, 4, False)) for _ in range(200)),
        "q",
    )
    ours = json.loads(
        command(
            "vectors",
            "evaluate",
            path,
            "--similarity",
            similarity,
            "--analogies",
            analogies,
            "--json",
        )
    )
    theirs = gensim.models.KeyedVectors.load_word2vec_format(path, binary=True)
    _, rho, missing = theirs.evaluate_word_pairs(similarity)
    assert ours["similarity"] == pytest.approx(
        {"value": rho[0], "covered": 60 - 0.6 * missing, "items": 60}
    )
    assert ours["analogies"]["value"] == theirs.evaluate_word_analogies(analogies)[0] > 0


@needs_data
def test_simlex():
    result = sy.evaluate_vectors(
        DATA / "english/vectors.bin", similarity=DATA / "judgments/simlex999.txt"
    )
    assert result.similarity.value == pytest.approx(0.44, abs=0.005)
