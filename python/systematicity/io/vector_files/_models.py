"""Vectors that another library holds: gensim's, and Hugging Face models' input embeddings."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ..._errors import InputError, require_extra
from ...phonology import composed
from ._found import Vectors, is_wanted

_EMBEDDINGS = (
    "word_embeddings.weight",
    "wte.weight",
    "embed_tokens.weight",
    "shared.weight",
    "tok_embeddings.weight",
)


def from_object(
    source: Any, name: str, wanted: Collection[str] | None, limit: int | None
) -> Vectors:
    source = getattr(source, "wv", source)
    keys = source if isinstance(source, Mapping) else source.key_to_index
    vectors = Vectors(
        name, examples=list(map(str, islice(keys, 8))), subwords=hasattr(source, "vectors_ngrams")
    )
    for raw in islice(keys, limit):
        key = composed(str(raw))
        if is_wanted(key, wanted):
            vectors.rows.setdefault(key, source[raw])
    return vectors


def from_gensim(path: Path, wanted: Collection[str] | None, limit: int | None) -> Vectors:
    require_extra("vectors", "Reading gensim's files", "gensim")
    from gensim.utils import SaveLoad

    try:
        return from_object(SaveLoad.load(str(path.resolve())), str(path), wanted, limit)
    except Exception as error:  # Unpickling can raise anything.
        raise InputError(f"{path} is not a gensim model: {error}") from None


def from_fasttext(path: Path, wanted: Collection[str] | None, limit: int | None) -> Vectors:
    require_extra("vectors", "Reading a fastText model", "gensim")
    from gensim.models.fasttext import load_facebook_vectors

    try:
        return from_object(load_facebook_vectors(str(path.resolve())), str(path), wanted, limit)
    except Exception as error:  # gensim has no error of its own for a damaged model.
        raise InputError(
            f"{path} is a damaged fastText model ({error}). Download it again."
        ) from None


def from_hugging_face(model: str, wanted: Collection[str] | None, limit: int | None) -> Vectors:
    """The rows of words that the model reads as one token. `model` is a name or a folder."""
    require_extra(
        "vectors", "Reading a Hugging Face model", "huggingface_hub", "ml_dtypes", "safetensors"
    )
    import ml_dtypes  # noqa: F401  It lets NumPy hold bfloat16.
    from safetensors import safe_open

    try:
        words = _whole_words(json.loads(Path(_fetch(model, "tokenizer.json")).read_bytes()))
        with safe_open(_weights(model), "numpy") as weights:
            table = weights.get_tensor(_embedding_name(weights.keys()))
    except Exception as error:  # These libraries share no base class for their errors.
        raise InputError(
            f"hf:{model} cannot be loaded. It needs tokenizer.json and safetensors weights. {error}"
        ) from None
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
    # SentencePiece and byte-level tokens mark the start of a word. WordPiece marks the other parts.
    marks = Counter(token[:1] for token in vocabulary)
    mark = next((mark for mark in "▁Ġ" if marks[mark] > len(vocabulary) / 10), "")
    words = {
        token.removeprefix(mark): row for token, row in vocabulary.items() if token.startswith(mark)
    }
    return {
        word: row
        for word, row in words.items()
        if word.isalpha() and (mark != "Ġ" or word.isascii())
    }


def _fetch(model: str, file: str) -> str:
    from huggingface_hub import hf_hub_download

    return (
        str(Path(model, file).resolve(strict=True))
        if Path(model).is_dir()
        else hf_hub_download(model, file)
    )


def _weights(model: str) -> str:
    from huggingface_hub.errors import EntryNotFoundError

    try:
        return _fetch(model, "model.safetensors")
    except (FileNotFoundError, EntryNotFoundError):
        shards = json.loads(Path(_fetch(model, "model.safetensors.index.json")).read_bytes())[
            "weight_map"
        ]
        return _fetch(model, shards[_embedding_name(shards)])


def _embedding_name(names: Collection[str]) -> str:
    if found := [name for name in names if name.endswith(_EMBEDDINGS)]:
        return found[0]
    raise LookupError("It has no table of input embeddings.")
