"""Streams word2vec and GloVe files, text or binary, and keeps only the rows that are wanted."""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, islice

import numpy as np

from ..._errors import InputError
from ...lexicon import MOST_DIMENSIONS
from ...phonology import composed, decomposed
from ._found import Vectors, is_wanted

LONGEST_VECTOR_LINE = 2**22
LONGEST_KEY = 2**12
CHUNK = 2**20
#: No real vector holds a number this large, but bytes read out of step do.
IMPLAUSIBLE = 1e15

#: ConceptNet Numberbatch's keys start with their language.
_CONCEPTNET = re.compile(rb"^/c/([\w-]+)/", re.MULTILINE)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


class _Collector:
    def __init__(self, name: str, wanted: Collection[str] | None, limit: int | None) -> None:
        self.vectors, self.wanted, self.limit = Vectors(name), wanted, limit
        # A key's start is enough to pass over nearly all rows, however it is tagged or composed.
        keys = "\n".join(wanted or ())
        spellings = f"{keys}\n{decomposed(keys)}".encode(errors="replace")
        self.starts = set(re.sub(rb"[ \t_].*", b"", spellings).split(b"\n"))
        self.sees_all = True

    def key(self, raw: bytes) -> str | None:
        """The key as text, if its row is to be kept."""
        try:
            key = composed(raw.decode())
        except UnicodeDecodeError:
            return None  # word2vec cuts long keys in the middle of a character.
        if len(self.vectors.examples) < 8:
            self.vectors.examples.append(key)
        elif self.wanted is not None:
            self.sees_all = False
        return key if is_wanted(key, self.wanted) and key not in self.vectors.rows else None


def read_word2vec(
    file: io.BufferedIOBase, name: str, wanted: Collection[str] | None, limit: int | None = None
) -> Vectors:
    """The `wanted` keys, tagged or not, or all for None, among the first `limit` rows."""
    collector = _Collector(name, wanted, limit)
    start = file.read(CHUNK).removeprefix(b"\xef\xbb\xbf")
    chunks = iter(lambda: file.read(CHUNK), b"")
    if _CONCEPTNET.search(start, 0, 100) and not any(key[:3] == "/c/" for key in wanted or ()):
        chunks = _without_language(start, file, name)
        start = next(chunks)
    header = re.match(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t]*\r?\n", start)
    if header is None:
        if b"\r" in start.strip() and b"\n" not in start:
            raise InputError(f"{name} ends its lines with a bare CR. Save it with LF or CRLF.")
        if not _is_text(start):
            raise InputError(
                f"{name} is not a word2vec or GloVe file. A text one must be in UTF-8, with a key "
                "and then its numbers on each line."
            )
        _read_text(chain([start], chunks), None, _common_width(start, name), 0, collector)
        return collector.vectors
    count, width, body = int(header[1]), _checked_width(int(header[2]), name), start[header.end() :]
    if _is_text(body):
        _read_text(chain([body], chunks), count, width, header[0].count(b"\n"), collector)
    else:
        _read_binary(body, chunks, count, width, collector)
    return collector.vectors


def _without_language(chunk: bytes, file: io.BufferedIOBase, name: str) -> Iterator[bytes]:
    languages: set[bytes] = set()
    while chunk:
        chunk += file.readline(LONGEST_VECTOR_LINE)
        languages.update(_CONCEPTNET.findall(chunk))
        if len(languages) > 1:
            raise InputError(
                f"{name} has Numberbatch's vectors for several languages. Keep the lines of one, "
                "as with: zgrep '^/c/en/' FILE > english.txt"
            )
        yield _CONCEPTNET.sub(b"", chunk)
        chunk = file.read(CHUNK)


def _is_number(text: bytes) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _is_text(body: bytes) -> bool:
    """Floats soon hold a control byte. In a tiny file they may not, so its line must end well."""
    last_field = body.lstrip().partition(b"\n")[0].split()[-1:]
    return not _CONTROL.search(body, 0, 512) and (
        len(body) >= 256 or all(map(_is_number, last_field))
    )


def _checked_width(width: int, name: str) -> int:
    if not 1 <= width <= MOST_DIMENSIONS:
        raise InputError(
            f"{name} has vectors of {width:,} numbers, and the limits are 1 and "
            f"{MOST_DIMENSIONS:,}. Each line must be a key and then only plain numbers, with "
            "spaces, tabs or commas between them."
        )
    return width


def _common_width(start: bytes, name: str) -> int:
    def width(line: bytes) -> int:
        values = line.split()[:0:-1]
        return next((at for at, value in enumerate(values) if not _is_number(value)), len(values))

    widths = Counter(map(width, islice(filter(bytes.strip, start.split(b"\n")), 20)))
    return _checked_width(widths.most_common(1)[0][0] if widths else 0, name)


def _read_text(
    chunks: Iterator[bytes], count: int | None, width: int, number: int, collector: _Collector
) -> None:
    name, starts, rest, rows = collector.vectors.name, collector.starts, b"", 0
    for chunk in chain(chunks, [None]):
        if chunk is None:
            _check_last_line(rest, width, f"{name}, line {number + 1}")
        *lines, rest = (rest + (b"\n" if chunk is None else chunk)).split(b"\n")
        for line in lines:
            number += 1
            # gensim writes an empty key as a line that starts with a space.
            has_no_key = line[:1] == b" " and len(line.split()) == width
            line = line.strip()
            if not line:
                continue
            rows += 1
            if not has_no_key and (
                collector.sees_all
                or line.count(b" ") < width
                or line[: line.find(b" ")].partition(b"_")[0] in starts
            ):
                _read_line(line, width, f"{name}, line {number}", collector)
            if rows == collector.limit:
                return
        if len(rest) > LONGEST_VECTOR_LINE:
            raise InputError(
                f"{name}, line {number + 1} is over the limit of {LONGEST_VECTOR_LINE:,} bytes."
            )
    if count not in (None, rows):
        raise InputError(
            f"{name} ends at line {number - 1} after {rows:,} vectors, but its first line promises "
            f"{count:,}. Download it again, or delete that line if you cut the file yourself."
        )


def _check_last_line(line: bytes, width: int, place: str) -> None:
    """A file cut inside its last number would otherwise look whole."""
    sizes = [len(value.lstrip(b"-")) for value in line.split()[-width:]]
    if len(sizes) == width >= 4 and not line[-1:].isspace() and sizes[-1] < min(sizes[:-1]):
        raise InputError(
            f"{place} seems cut short. Download the file again, or end the line if it is whole."
        )


def _read_line(line: bytes, width: int, place: str, collector: _Collector) -> None:
    raw, *values = line.rsplit(None, width)
    try:
        if len(values) < width:
            raise ValueError(f"it has {len(values)} values, not {width}")
        if (key := collector.key(raw)) is not None:
            with np.errstate(over="ignore"):
                collector.vectors.rows[key] = np.array(values, np.float32)
    except ValueError as error:
        raise InputError(
            f"{place} is damaged: {str(error)[:100]}. Correct it, or download the file again."
        ) from None


def _read_binary(
    buffer: bytes, chunks: Iterator[bytes], count: int, width: int, collector: _Collector
) -> None:
    def damaged(row: int, cause: str) -> InputError:
        return InputError(
            f"{collector.vectors.name}, vector {row + 1:,} of {count:,}: {cause}. Download the "
            "file again."
        )

    size, position, starts = 4 * width, 0, collector.starts
    # Some writers end each vector with a line feed. Then its absence shows a shift.
    gap = int(buffer[buffer.find(b" ") + 1 + size :][:1] == b"\n")
    for row in range(min(count, collector.limit or count)):
        if len(buffer) - position < LONGEST_KEY + size + 2:
            buffer, position = buffer[position:] + next(chunks, b""), 0
        space = buffer.find(b" ", position, position + LONGEST_KEY)
        end = space + 1 + size
        if space < 0 or end > len(buffer):
            raise damaged(row, "the file is cut short or damaged here")
        if gap and end < len(buffer) and buffer[end] != 10:
            raise damaged(row, f"it is not {width} numbers long")
        raw, position = buffer[position:space], end + gap
        if (collector.sees_all or raw.partition(b"_")[0] in starts) and (key := collector.key(raw)):
            vector = collector.vectors.rows[key] = np.frombuffer(buffer[space + 1 : end], "<f4")
            if IMPLAUSIBLE < np.abs(vector).max() < np.inf:
                raise damaged(row, "its numbers are damaged")
    if count <= (collector.limit or count) and (buffer[position:] + next(chunks, b"")).strip():
        raise damaged(count, "there is more than the first line promises")
