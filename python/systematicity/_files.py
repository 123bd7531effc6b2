"""Writes files without losing any, and tables that a spreadsheet shows as text."""

from __future__ import annotations

import codecs
import hashlib
import io
import itertools
import os
import re
import secrets
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from ._errors import InputError
from ._types import FilePath

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_FORMULA = re.compile(r"'*\s*[=+\-@]")
#: Endings that promise something other than a table of text.
_OTHER_FORMATS = re.compile(
    r"\.(xls[xmb]?|ods|numbers|docx?|jsonl?|html?|xml|tex|md|pdf|svg|png|parquet|feather|rds"
    r"|pkl|np[yz]|gz|bz2|xz|zip)",
    re.IGNORECASE,
)


def protect(cell: object) -> object:
    """An apostrophe stops a spreadsheet from running `=1+1` or `-mp` as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unprotect(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def table_bytes(table: pd.DataFrame, separator: str = ",") -> bytes:
    texts = table.select_dtypes(exclude=["number", "bool"]).columns
    safe = table.assign(**{name: table[name].map(protect) for name in texts})
    safe = safe.rename(columns=protect)
    # Excel reads UTF-8 only after a byte-order mark.
    return safe.to_csv(index=False, sep=separator, lineterminator="\n").encode("utf-8-sig")


def check_new_table(place: FilePath) -> None:
    """Refuses, before any work, a path that `write_new_table` could not use."""
    path = Path(place)
    if _OTHER_FORMATS.fullmatch(path.suffix):
        raise InputError(f"{path} would hold a table of text. End its name in .csv or .tsv.")
    if path.is_file():
        with path.open("rb") as file:
            first_line = file.readline(2**16)
        # Only an earlier run's table can turn out to be the same, as when a command is repeated.
        if re.fullmatch(re.escape(codecs.BOM_UTF8) + rb"[a-z_]+(?:[,\t]\w+)+\n", first_line):
            return
    check_new_file(path)


def check_new_file(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if os.path.lexists(path):
        raise InputError(f"{path} exists already. Remove it, or choose another name.")
    check_writable(path.parent)


def check_writable(folder: Path) -> None:
    """The folder need not exist yet."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as trial:
            trial.write(b"\n")
    except OSError as error:
        raise InputError(f"Nothing can be written in {folder}: {error.strerror}.") from None


def write_new_table(table: pd.DataFrame, path: Path) -> None:
    write_new_file(path, table_bytes(table, "\t" if path.suffix.lower() == ".tsv" else ","))


def check_new_figure(path: Path) -> None:
    if path.suffix not in (".svg", ".pdf", ".png"):
        raise InputError(f"{path} must end in .svg, .pdf or .png.")
    check_new_file(path)


def write_new_figure(figure: Figure, path: Path) -> None:
    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:])
    write_new_file(path, image.getvalue())


def write_new_file(path: Path, content: bytes) -> None:
    """Writing the same content again is allowed. Any other is kept beside the file in its way."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    for place in itertools.chain([path], others):
        if not os.path.lexists(place):
            write_atomically(place, content)
            break
        if place.is_file() and place.read_bytes() == content:
            break
    if place != path:
        raise InputError(f"{path} exists already, with other content. The new one is {place}")


def write_atomically(path: Path, content: bytes) -> None:
    """A run that is killed, or a full disk, leaves the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
