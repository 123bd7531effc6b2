"""Opens any source of vectors: a file, an archive, a model or an object."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast

from ..._errors import InputError, sample
from . import _models
from ._word2vec import Vectors, read_word2vec

#: Vectors pack to between a half and a tenth of their size.
MOST_EXPANSION = 200
MOST_UNPACKED = 2**36

_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_FASTTEXT_NAMES = re.compile(
    r"^(cc\.[\w-]+\.\d+|wiki\.[\w.-]+|(wiki-news|crawl)-300d-[\w-]+)\.vec|fasttext", re.I
)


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
        return _models.from_hugging_face(rest, wanted, limit)
    path = Path(rest if scheme == "gensim" else source).expanduser()
    if not path.exists() or path.is_dir():
        raise InputError(f"The vector file {path} does not exist.")
    if scheme == "gensim":
        return _checked(_models.from_gensim(path, wanted, limit), allow_subwords)
    try:
        with _unpacked(path) as (file, subwords):
            magic = file.peek(4)[:4]
            subwords |= magic == _FASTTEXT_MAGIC or bool(_FASTTEXT_NAMES.search(path.name))
            _checked(Vectors(str(path), subwords=subwords), allow_subwords)
            if magic == _FASTTEXT_MAGIC:
                return _models.from_fasttext(path, wanted, limit)
            if re.match(b"\x80[\x02-\x05]", magic):
                raise InputError(
                    f"{path} is a pickle, as gensim's own files are, and opening one can run any "
                    f"code. If you trust it, give the vectors as gensim:{path}"
                )
            return read_word2vec(file, str(path), wanted, limit)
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


def _checked(vectors: Vectors, allow_subwords: bool) -> Vectors:
    if vectors.subwords and not allow_subwords:
        raise InputError(
            f"{vectors.name}: fastText vectors are built from spelling, so testing them against "
            "the "
            "same words' forms is circular. Use whole-word vectors, look up a gloss with --key, or "
            "pass --allow-subwords."
        )
    return vectors


class _Bounded(io.RawIOBase):
    """Stops an archive that unpacks without end."""

    def __init__(self, stream: Any, path: Path) -> None:
        self.stream, self.path, self.count = stream, path, 0
        self.most = min(MOST_UNPACKED, 2**22 + MOST_EXPANSION * path.stat().st_size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self.stream.readinto(buffer)
        self.count += count
        self.check(self.count)
        return count

    def check(self, size: int) -> None:
        if size > self.most:
            raise InputError(
                f"{self.path} unpacks to over {self.most:,} bytes. The limit is {MOST_EXPANSION} "
                f"times an archive's size, and {MOST_UNPACKED:,} at most. Unpack it yourself."
            )


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[io.BufferedReader, bool]]:
    """The vectors' bytes, and whether the archive says that they are fastText's."""
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        magic, subwords = file.peek(6), False
        if magic.startswith(b"PK\x03\x04"):
            archive = stack.enter_context(zipfile.ZipFile(file))
            member = _member(archive, path)
            stream = _Bounded(stack.enter_context(archive.open(member)), path)
            stream.check(member.file_size)
            subwords = bool(_FASTTEXT_NAMES.search(member.filename))
            if "meta.json" in archive.namelist():
                with archive.open("meta.json") as description:
                    subwords |= b"fasttext" in description.read(2**20).lower()
        elif opener := next(
            (opener for start, opener in _DECOMPRESSORS.items() if magic.startswith(start)), None
        ):
            stream = _Bounded(stack.enter_context(opener(file)), path)
        else:
            yield file, False
            return
        yield cast(io.BufferedReader, io.BufferedReader(stream)), subwords


def _member(archive: zipfile.ZipFile, path: Path) -> zipfile.ZipInfo:
    """An NLPL archive's model, or any archive's only file of vectors."""
    paths = {Path(member.filename): member for member in archive.infolist() if not member.is_dir()}
    for name in ("model.bin", "model.txt"):
        if found := [member for inner, member in paths.items() if inner.name == name]:
            return found[0]
    members = [
        member
        for inner, member in paths.items()
        if not re.match(r"\.|readme|licen[cs]e|meta\.json", inner.name, re.I)
    ]
    if len(members) != 1:
        raise InputError(
            f"{path} holds {sample(member.filename for member in members) or 'no vectors'}. Unpack "
            "the one that you want."
        )
    return members[0]
