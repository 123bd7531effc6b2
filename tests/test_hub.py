"""Vectors from Hugging Face's models and repositories."""

import gzip
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pandas as pd
import pytest
import systematicity as sy
from numpy.testing import assert_allclose
from safetensors.numpy import save_file
from systematicity.io import open_vectors

ROWS = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)
MINI = "sentence:all-MiniLM-L6-v2"


def model_in(folder, tokens, weights=ROWS, name="wte.weight", **tokenizer):
    save_file({name: weights}, folder / "model.safetensors")
    vocabulary = {token: row for row, token in enumerate(tokens)}
    (folder / "tokenizer.json").write_text(
        json.dumps({"model": {"vocab": vocabulary}, **tokenizer})
    )
    return f"hf:{folder}"


@pytest.mark.parametrize(
    ("tokens", "word", "options"),
    [
        (["##पानी", "पानी"], "पानी", {}),
        (["น้ำ", "▁น้ำ"], "น้ำ", {}),
        (["cafÃ©", "ĠcafÃ©", "ĠÃ"], "café", {"name": "gpt_neox.embed_in.weight"}),
        (["Ð´Ð°", "ĠÐ´Ð°", "ĠÑĤ"], "да", {}),
        (["cat", "cat</w>"], "cat", {}),
        (["Ã©", "Ã©</w>"], "é", {"decoder": {"type": "ByteLevel"}}),
    ],
)
def test_a_whole_word_gets_its_own_row(tmp_path, tokens, word, options):
    found = open_vectors(model_in(tmp_path, tokens, **options), {word}, True)
    assert_allclose(found.rows[word], ROWS[1])


def test_quantised_weights_are_refused(tmp_path):
    with pytest.raises(sy.InputError, match="quantised"):
        open_vectors(model_in(tmp_path, ["cat"], np.ones((4, 3), np.uint32)), {"cat"}, True)


def test_a_packed_fasttext_model_gives_the_plain_ones_vectors(tmp_path):
    gensim = pytest.importorskip("gensim")
    model = gensim.models.FastText([["cat"]], min_count=1, vector_size=4, bucket=9, workers=1)
    gensim.models.fasttext.save_facebook_model(model, str(plain := tmp_path / "model.bin"))
    (packed := tmp_path / "model.bin.gz").write_bytes(gzip.compress(plain.read_bytes()))
    assert_allclose(open_vectors(packed, {"cat"}, True).rows["cat"], model.wv["cat"], rtol=1e-6)


class Repository(BaseHTTPRequestHandler):
    content = gzip.compress(b"kala 1 0\ntalo 0 1\n")

    def do_HEAD(self):
        exists = self.path.startswith("/someone/finnish/resolve/") and "v/words.txt.gz" in self.path
        self.send_response(200 if exists else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", '"1"')
        self.send_header("Content-Length", str(len(self.content)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.content)


def test_a_file_is_read_from_a_repository(tmp_path):
    (tmp_path / "words.txt").write_text("kala\ntalo\n")
    with HTTPServer(("127.0.0.1", 0), Repository) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {name: value for name, value in os.environ.items() if name[:3] != "HF_"}
        settings |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": tmp_path}
        command = [sys.executable, "-m", "systematicity", "check", tmp_path / "words.txt"]
        found, absent = (
            subprocess.run(
                [*command, "--vectors", f"hf:someone/finnish/{file}"],
                env=settings | {"NO_PROXY": "127.0.0.1"},
                capture_output=True,
                text=True,
            )
            for file in ("v/words.txt.gz", "absent.txt")
        )
        server.shutdown()
    assert "found for 100.0%" in found.stdout
    assert "error: hf:someone/finnish/absent.txt cannot be downloaded" in absent.stderr


def test_a_sentence_model_is_refused_for_the_words_themselves():
    with pytest.raises(sy.InputError, match=r"sentence model's.*circular"):
        sy.read_lexicon(pd.DataFrame({"word": ["cat", "dog"]}), MINI)


def test_a_sentence_model_embeds_whole_glosses():
    library = pytest.importorskip("sentence_transformers")
    try:
        model = library.SentenceTransformer(MINI.removeprefix("sentence:"), device="cpu")
    except OSError:
        pytest.skip("the model cannot be downloaded")
    glosses = ["older brother (of a man)", "to eat", "fish, trout"]
    frame = pd.DataFrame(
        {"word": ["veli", "syödä", "kala"], "concept": list("abc"), "gloss": glosses}
    )
    lexicon = sy.read_lexicon(frame, MINI)
    assert_allclose(lexicon.vectors, model.encode(glosses), atol=1e-5)
    assert (lexicon.origin.key, lexicon.origin.vectors) == ("gloss", MINI)
    with pytest.raises(sy.InputError, match="circular"):
        sy.read_lexicon(frame.assign(word=["brother", "eat", "fish"]), MINI)
