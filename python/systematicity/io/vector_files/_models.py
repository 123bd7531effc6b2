"""Vectors that gensim or a dict holds."""

from collections.abc import Collection, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from ..._errors import InputError, require_extra
from ...phonology import composed
from ._found import Vectors, is_wanted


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
