"""Vectors from Hugging Face: a model's input embeddings, a sentence model's, or a file's."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..._errors import InputError, require_extra
from ._found import Vectors
from ._models import from_object

_EMBEDDINGS = (
    *("word_embeddings.weight", "wte.weight", "embed_tokens.weight", "shared.weight"),
    *("tok_embeddings.weight", "embed_in.weight", "token_embedding.weight", "tokens_embed.weight"),
)
_HUB_FILE = re.compile(r"(datasets/)?([\w.-]+/[\w.-]+)/(.+)")
_WORD_END = "</w>"


def names_a_file(name: str) -> bool:
    """Whether `name` is OWNER/REPOSITORY/FILE, and not a model's name or folder."""
    return bool(_HUB_FILE.fullmatch(name)) and not Path(name).expanduser().is_dir()


def download(name: str) -> Path:
    require_extra("vectors", "Downloading vectors", "huggingface_hub")
    from huggingface_hub import hf_hub_download

    found = _HUB_FILE.fullmatch(name)
    assert found is not None
    kind, repository, file = found.groups()
    try:
        return Path(hf_hub_download(repository, file, repo_type="dataset" if kind else None))
    except Exception as error:  # The hub's errors share no base class.
        raise InputError(f"hf:{name} cannot be downloaded. {error}") from None


def from_sentence_model(model: str, wanted: Collection[str] | None) -> Vectors:
    """The vector of each wanted text, whole."""
    if wanted is None:
        raise InputError(f"sentence:{model} has no list of words. It embeds a lexicon's glosses.")
    require_extra("sentence", "Embedding glosses", "sentence_transformers")
    from sentence_transformers import SentenceTransformer

    texts = sorted(wanted)
    try:
        # A GPU rounds differently, and a word list takes a CPU only seconds.
        rows = SentenceTransformer(model, device="cpu").encode(texts, show_progress_bar=False)
    except Exception as error:  # Neither do these.
        raise InputError(f"sentence:{model} cannot be loaded. {error}") from None
    return Vectors(f"sentence:{model}", dict(zip(texts, rows, strict=True)), subwords=True)


def from_embeddings(model: str, wanted: Collection[str] | None, limit: int | None) -> Vectors:
    """The rows of words that the model reads as one token. `model` is a name or a folder."""
    require_extra(
        "vectors", "Reading a Hugging Face model", "huggingface_hub", "ml_dtypes", "safetensors"
    )
    import ml_dtypes  # noqa: F401  It lets NumPy hold bfloat16.
    from safetensors import safe_open

    try:
        words = _whole_words(json.loads(Path(_fetch(model, "tokenizer.json")).read_bytes()))
        with safe_open(_weights(model), "numpy") as weights:
            name = _embedding_name(weights.keys())
            kind = weights.get_slice(name).get_dtype()
            table = weights.get_tensor(name) if kind in ("F64", "F32", "F16", "BF16") else None
    except Exception as error:  # Nor these.
        raise InputError(
            f"hf:{model} cannot be loaded. It needs tokenizer.json and safetensors weights. {error}"
        ) from None
    if table is None:
        raise InputError(
            f"hf:{model} has quantised weights ({kind}), which are not vectors until they are "
            "unpacked. Name the model that it was made from."
        )
    rows = {word: table[row] for word, row in words.items() if row < len(table)}
    vectors = from_object(rows, f"hf:{model}", wanted, limit)
    vectors.subwords = True
    vectors.rows = {word: row.astype(np.float32) for word, row in vectors.rows.items()}
    return vectors


def _whole_words(tokenizer: Any) -> dict[str, int]:
    """The row of each token that is a word as it stands in running text."""
    vocabulary = tokenizer["model"]["vocab"]
    if isinstance(vocabulary, list):
        vocabulary = {token: row for row, (token, _) in enumerate(vocabulary)}
    # Most tokenizers mark a word's start, and a few its end. WordPiece marks the other parts.
    marks = Counter(token[:1] for token in vocabulary)
    start = next((mark for mark in "▁Ġ" if marks[mark] > len(vocabulary) / 10), "")
    ends = sum(token.endswith(_WORD_END) for token in vocabulary) > len(vocabulary) / 10
    end = tokenizer["model"].get("end_of_word_suffix") or (_WORD_END if ends else "")
    steps = json.dumps([tokenizer.get("pre_tokenizer"), tokenizer.get("decoder")])
    in_bytes = start == "Ġ" or "ByteLevel" in steps
    words = {}
    for token, row in vocabulary.items():
        if token.startswith(start) and token.endswith(end):
            word = token.removeprefix(start).removesuffix(end)
            words[_from_bytes(word) if in_bytes else word] = row
    return {word: row for word, row in words.items() if _is_word(word)}


def _is_word(text: str) -> bool:
    """Vowel signs and accents are marks, which `isalpha` refuses."""
    return text[:1].isalpha() and all(
        unicodedata.category(character).startswith(("L", "M", "Cf")) for character in text
    )


@cache
def _byte_values() -> dict[int, int]:
    """A byte-level token shows a printable byte as itself, and the others in turn from U+0100."""
    hidden = [byte for byte in range(256) if not chr(byte).isprintable() or byte == 32]
    return {256 + place: byte for place, byte in enumerate(hidden)}


def _from_bytes(token: str) -> str:
    """Empty for a token that is only part of a character."""
    try:
        return token.translate(_byte_values()).encode("latin-1").decode()
    except UnicodeError:
        return ""


def _fetch(model: str, file: str) -> str:
    from huggingface_hub import hf_hub_download

    folder = Path(model).expanduser()
    return (
        str((folder / file).resolve(strict=True))
        if folder.is_dir()
        else hf_hub_download(model, file)
    )


def _weights(model: str) -> str:
    from huggingface_hub.errors import EntryNotFoundError

    try:
        return _fetch(model, "model.safetensors")
    except (FileNotFoundError, EntryNotFoundError):
        index = json.loads(Path(_fetch(model, "model.safetensors.index.json")).read_bytes())
        return _fetch(model, index["weight_map"][_embedding_name(index["weight_map"])])


def _embedding_name(names: Collection[str]) -> str:
    if found := [name for name in names if name.endswith(_EMBEDDINGS)]:
        return found[0]
    raise LookupError("It has no table of input embeddings.")
