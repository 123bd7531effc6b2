"""Unpacks compressed vector files as they are read, within limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast

from ..._errors import InputError, sample

#: Vectors pack to between a half and a tenth of their size.
MOST_EXPANSION = 200
MOST_UNPACKED = 2**36
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
FASTTEXT_NAMES = re.compile(
    r"^(cc\.[\w-]+\.\d+|wiki\.[\w.-]+|(wiki-news|crawl)-300d-[\w-]+)\.vec|fasttext", re.I
)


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
def unpacked(path: Path) -> Iterator[tuple[io.BufferedReader, bool]]:
    """The vectors' bytes, and whether the archive says that they are fastText's."""
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        magic, subwords = file.peek(6), False
        if magic.startswith(b"PK\x03\x04"):
            archive = stack.enter_context(zipfile.ZipFile(file))
            member = _member(archive, path)
            stream = _Bounded(stack.enter_context(archive.open(member)), path)
            stream.check(member.file_size)
            subwords = bool(FASTTEXT_NAMES.search(member.filename))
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
