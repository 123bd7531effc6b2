"""Unpacks compressed files as they are read, within limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast

from ._errors import InputError, sample

#: Vectors and word lists pack to between a half and a tenth of their size.
MOST_EXPANSION = 200
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


class _Bounded(io.RawIOBase):
    """Stops an archive that unpacks without end."""

    def __init__(self, stream: Any, path: Path, most: int) -> None:
        self.stream, self.path, self.count = stream, path, 0
        self.limit = most
        self.most = min(most, 2**22 + MOST_EXPANSION * path.stat().st_size)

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
                f"times an archive's size, and {self.limit:,} at most. Unpack it yourself."
            )


@contextmanager
def unpacked(path: Path, most: int) -> Iterator[tuple[io.BufferedReader, str | None]]:
    """A file's bytes, up to `most` if it is packed, and then what the archive says of them."""
    try:
        with ExitStack() as stack:
            yield _opened(path, most, stack)
    # A password, or a method of packing that Python lacks, gives a RuntimeError.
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


def _opened(path: Path, most: int, stack: ExitStack) -> tuple[io.BufferedReader, str | None]:
    file = stack.enter_context(path.open("rb"))
    magic, description = file.peek(6), ""
    if magic.startswith(b"PK\x03\x04"):
        archive = stack.enter_context(zipfile.ZipFile(file))
        member = _member(archive, path)
        stream = _Bounded(stack.enter_context(archive.open(member)), path, most)
        stream.check(member.file_size)
        description = member.filename
        if "meta.json" in archive.namelist():
            with archive.open("meta.json") as metadata:
                description += "\n" + metadata.read(2**20).decode(errors="replace")
    elif opener := next(
        (o for start, o in _DECOMPRESSORS.items() if magic.startswith(start)), None
    ):
        stream = _Bounded(stack.enter_context(opener(file)), path, most)
    else:
        return file, None
    return cast(io.BufferedReader, io.BufferedReader(stream)), description


def _member(archive: zipfile.ZipFile, path: Path) -> zipfile.ZipInfo:
    """An NLPL archive's model, or any archive's only file. NumPy's arrays count as one."""
    paths = {Path(member.filename): member for member in archive.infolist() if not member.is_dir()}
    for name in ("model.bin", "model.txt"):
        if found := [member for inner, member in paths.items() if inner.name == name]:
            return found[0]
    members = [
        member
        for inner, member in paths.items()
        if not re.match(r"\.|readme|licen[cs]e|meta\.json", inner.name, re.I)
    ]
    if len(members) != 1 and not (members and all(inner.suffix == ".npy" for inner in paths)):
        raise InputError(
            f"{path} holds {sample(member.filename for member in members) or 'no data'}. Unpack "
            "the one that you want."
        )
    return members[0]
