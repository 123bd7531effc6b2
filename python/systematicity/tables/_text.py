"""Reads a text file and divides it into cells."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from .._errors import InputError

MOST_BYTES = 2**30
LONGEST_LINE = 100_000
DELIMITERS = "\t,;|"

Rows = Iterator[tuple[int, list[str]]]


def read_text(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The file's text, with every line ending in a plain line feed, and its encoding."""
    import chardet

    if (size := path.stat().st_size) > MOST_BYTES:
        raise InputError(f"{path} has {size:,} bytes. The limit for a word list is {MOST_BYTES:,}.")
    content = path.read_bytes()
    encoding = encoding or chardet.detect(content, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not a text file. Give a CSV, TSV or .xlsx word list.")
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path}: {error}. Save it as UTF-8, or name its encoding (--encoding)."
        ) from None
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(
                f"{path}, line {number} has {len(line):,} characters. The limit is "
                f"{LONGEST_LINE:,}."
            )
    return text, encoding


def split_rows(text: str, delimiter: str | None, source: str) -> Rows:
    """Each row's line number and cells. With no delimiter, each line is one cell."""
    if delimiter is None:
        lines = enumerate(text.split("\n"), 1)
        return ((number, [_unquoted(line.strip())]) for number, line in lines)
    return _tabbed(text) if delimiter == "\t" else _quoted(text, delimiter, source)


# SAMPA marks stress with a quote, so between tabs only a whole quoted cell counts as one.
_QUOTED_CELL = r'"(?:[^"\t]|"")*+"'
_TABBED_CELL = re.compile(rf"({_QUOTED_CELL}|[^\t\n]*)([\t\n])")


def _unquoted(cell: str) -> str:
    is_quoted = cell.startswith('"') and re.fullmatch(_QUOTED_CELL, cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _tabbed(text: str) -> Rows:
    if '"' not in text:
        yield from enumerate((line.split("\t") for line in text.split("\n")), 1)
        return
    number, cells = 1, []
    for cell, end in map(re.Match.groups, _TABBED_CELL.finditer(text + "\n")):
        cells.append(_unquoted(cell))
        if end == "\n":
            yield number, cells
            number, cells = number + 1 + "".join(cells).count("\n"), []


def _quoted(text: str, delimiter: str, source: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source}, line {number}: a quotation mark is out of place ({error}). "
            "Correct it, or save the file with tabs between the columns."
        ) from None
