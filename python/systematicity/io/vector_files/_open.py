"""Opens any source of vectors: a file, an archive, a model or an object."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._errors import InputError
from . import _models
from ._archives import FASTTEXT_NAMES, unpacked
from ._found import Vectors
from ._word2vec import read_word2vec

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def open_vectors(
    source: Any, wanted: Collection[str] | None, allow_subwords: bool, limit: int | None = None
) -> Vectors:
    """The rows for the `wanted` keys, or all for None."""
    if hasattr(source, "wv") or hasattr(source, "key_to_index") or isinstance(source, Mapping):
        return _checked(
            _models.from_object(source, "the given vectors", wanted, limit), allow_subwords
        )
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"vectors must be a path, a KeyedVectors or a dict, not a {type(source).__name__}."
        )
    scheme, _, rest = os.fspath(source).partition(":")
    if scheme == "hf":
        _checked(Vectors(os.fspath(source), subwords=True), allow_subwords)
        return _models.from_hugging_face(rest, wanted, limit)
    path = Path(rest if scheme == "gensim" else source).expanduser()
    if not path.exists() or path.is_dir():
        raise InputError(f"The vector file {path} does not exist.")
    if scheme == "gensim":
        return _checked(_models.from_gensim(path, wanted, limit), allow_subwords)
    try:
        with unpacked(path) as (file, subwords):
            magic = file.peek(4)[:4]
            subwords |= magic == _FASTTEXT_MAGIC or bool(FASTTEXT_NAMES.search(path.name))
            _checked(Vectors(str(path), subwords=subwords), allow_subwords)
            if magic == _FASTTEXT_MAGIC:
                return _models.from_fasttext(path, wanted, limit)
            if re.match(b"\x80[\x02-\x05]", magic):
                raise InputError(
                    f"{path} is a pickle, as gensim's own files are, and opening one can run any "
                    f"code. If you trust it, give the vectors as gensim:{path}"
                )
            return replace(read_word2vec(file, str(path), wanted, limit), subwords=subwords)
    except (
        EOFError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
        OSError,
        RuntimeError,
    ) as error:
        raise InputError(
            f"{path} cannot be read ({error}). If it is damaged, download it again."
        ) from None


def circular(vectors: Vectors) -> InputError:
    kind = "a subword model's rows" if vectors.name.startswith("hf:") else "fastText vectors"
    return InputError(
        f"{vectors.name}: {kind} are built from spelling, so testing them against the same words' "
        "forms is circular. Use whole-word vectors, look up a gloss in another language with "
        "--key, or pass --allow-subwords."
    )


def _checked(vectors: Vectors, allow_subwords: bool) -> Vectors:
    if vectors.subwords and not allow_subwords:
        raise circular(vectors)
    return vectors
