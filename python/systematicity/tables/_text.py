"""Reads a text file, packed or not."""

import io
from pathlib import Path

from .._archives import unpacked
from .._errors import InputError
from ._foreign import refuse_foreign

MOST_BYTES = 2**30
LONGEST_LINE = 100_000


def read_text(
    path: Path, encoding: str | None = None, longest_line: int = LONGEST_LINE
) -> tuple[str, str]:
    """The file's text, with every line ending in a plain line feed, and its encoding."""
    import chardet

    if (size := path.stat().st_size) > MOST_BYTES:
        raise InputError(f"{path} has {size:,} bytes. The limit is {MOST_BYTES:,}.")
    with unpacked(path, MOST_BYTES) as (file, _):
        refuse_foreign(file.peek(4096), str(path))
        content = file.read()
    encoding = encoding or chardet.detect(content, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not a text file. Give a CSV, TSV or .xlsx word list.")
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path}: {error}. Save it as UTF-8, or name its encoding (--encoding)."
        ) from None
    lengths = list(map(len, text.split("\n")))
    if (longest := max(lengths)) > longest_line:
        raise InputError(
            f"{path}, line {lengths.index(longest) + 1} has {longest:,} characters. The limit is "
            f"{longest_line:,}."
        )
    return text, encoding
