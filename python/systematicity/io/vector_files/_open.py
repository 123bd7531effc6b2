"""Opens any source of vectors: a file, an archive, a model or an object."""

import io
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._archives import unpacked
from ..._errors import InputError, sample
from . import _hub, _models
from ._found import Vectors
from ._tabular import frame_rows, read_vector_table, table_layout
from ._word2vec import CHUNK, read_word2vec

MOST_UNPACKED = 2**36
#: Of fastText's English vectors, only those named -subword were trained with subwords.
_FASTTEXT_NAMES = re.compile(
    r"(^|/)(cc\.[\w-]+\.\d+|wiki\.[\w.-]+|[\w-]+-subword)\.vec|fasttext", re.I | re.M
)
_WITHOUT_SUBWORDS = re.compile(r"(wiki-news-300d-1M|crawl-300d-2M)\.vec")
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_AS_DICT = (
    "In Python, give dict(zip(words, array)). Or save a CSV with each word before its numbers."
)


def open_vectors(
    source: Any, wanted: Collection[str] | None, allow_subwords: bool, limit: int | None = None
) -> Vectors:
    """The rows for the `wanted` keys, or all for None."""
    if hasattr(source, "select_dtypes"):
        source = frame_rows(source)
    if hasattr(source, "wv") or hasattr(source, "key_to_index") or isinstance(source, Mapping):
        given = _models.from_object(source, "the given vectors", wanted, limit)
        return _checked(given, allow_subwords)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            "vectors must be a path, a KeyedVectors, a DataFrame or a dict, not a "
            f"{type(source).__name__}. {_AS_DICT}"
        )
    name = os.fspath(source)
    scheme, _, rest = name.partition(":")
    if scheme == "hf" and _hub.names_a_file(rest):
        _checked(Vectors(name, subwords=_is_fasttext(name)), allow_subwords)
        return _from_file(_hub.download(rest), name, wanted, allow_subwords, limit)
    if scheme in ("hf", "sentence"):
        _checked(Vectors(name, subwords=True), allow_subwords)
        if scheme == "sentence":
            return _hub.from_sentence_model(rest, wanted)
        return _hub.from_embeddings(rest, wanted, limit)
    path = Path(rest if scheme == "gensim" else source).expanduser()
    if path.is_dir():
        held = sample(sorted(inner.name for inner in path.iterdir()), 8) or "nothing"
        raise InputError(
            f"{path} is a folder, which holds {held}. Name the file of vectors in it. For a "
            f"Hugging Face model, give hf:{path} or sentence:{path}"
        )
    if not path.exists():
        raise InputError(f"The vector file {path} does not exist.")
    if scheme == "gensim":
        return _checked(_models.from_gensim(path, wanted, limit), allow_subwords)
    return _from_file(path, str(path), wanted, allow_subwords, limit)


def embeds_sentences(source: Any) -> bool:
    return isinstance(source, str) and source.startswith("sentence:")


def _from_file(
    path: Path, name: str, wanted: Collection[str] | None, allow_subwords: bool, limit: int | None
) -> Vectors:
    with unpacked(path, MOST_UNPACKED) as (stream, description):
        file = io.BufferedReader(stream, CHUNK)
        start = file.peek(CHUNK)
        is_model = start.startswith(_FASTTEXT_MAGIC)
        names = [name if name.startswith("hf:") else path.name, description or ""]
        subwords = is_model or _is_fasttext("\n".join(names))
        _checked(Vectors(name, subwords=subwords), allow_subwords)
        _refuse_other_formats(start, name)
        if is_model:
            vectors = _from_fasttext(path, None if description is None else file, wanted, limit)
        elif layout := table_layout(start):
            with io.TextIOWrapper(file, "utf-8-sig") as lines:
                vectors = read_vector_table(lines, layout, name, wanted, limit)
        else:
            vectors = read_word2vec(file, name, wanted, limit)
    return replace(vectors, name=name, subwords=subwords)


def _from_fasttext(
    path: Path, packed: io.BufferedIOBase | None, wanted: Collection[str] | None, limit: int | None
) -> Vectors:
    if packed is None:
        return _models.from_fasttext(path, wanted, limit)
    # gensim reads the matrices straight from the file, so it must be a plain one.
    with tempfile.TemporaryDirectory() as folder:
        with (plain := Path(folder, "model.bin")).open("wb") as file:
            shutil.copyfileobj(packed, file)
        return _models.from_fasttext(plain, wanted, limit)


def _is_fasttext(names: str) -> bool:
    return bool(_FASTTEXT_NAMES.search(names)) and not _WITHOUT_SUBWORDS.search(names)


def _refuse_other_formats(start: bytes, name: str) -> None:
    if re.match(b"\x80[\x02-\x05]", start):
        raise InputError(
            f"{name} is a pickle, as gensim's own files are, and opening one can run any code. If "
            f"you trust it, give the vectors as gensim:{name}"
        )
    if start.startswith(b"\x93NUMPY"):
        raise InputError(
            f"{name} is a NumPy file, which does not say which word each row is. Open it with "
            f"numpy.load. {_AS_DICT}"
        )
    if re.match(rb'\s*\[?\s*\{\s*"[^"\n]*"\s*:', start):
        raise InputError(f"{name} is JSON or JSON Lines, which is not read. {_AS_DICT}")


def circular(vectors: Vectors) -> InputError:
    kind = "fastText vectors"
    if embeds_sentences(vectors.name):
        kind = "a sentence model's vectors"
    elif vectors.name.startswith("hf:") and not _hub.names_a_file(vectors.name[3:]):
        kind = "a subword model's rows"
    return InputError(
        f"{vectors.name}: {kind} are built from spelling, so testing them against the same words' "
        "forms is circular. Use whole-word vectors, look up a gloss in another language with "
        "--key, or pass --allow-subwords."
    )


def _checked(vectors: Vectors, allow_subwords: bool) -> Vectors:
    if vectors.subwords and not allow_subwords:
        raise circular(vectors)
    return vectors
