"""Writes files without losing any, and tables that a spreadsheet shows as text."""

from __future__ import annotations

import hashlib
import os
import re
import secrets
from pathlib import Path
from typing import TYPE_CHECKING

from ._errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"'*\s*[=+\-@]")


def protect(cell: object) -> object:
    """An apostrophe stops a spreadsheet from running `=1+1` or `-mp` as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unprotect(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def table_bytes(table: pd.DataFrame, separator: str = ",") -> bytes:
    texts = table.select_dtypes(exclude=["number", "bool"]).columns
    safe = table.assign(**{name: table[name].map(protect) for name in texts})
    # Excel reads UTF-8 only after a byte-order mark.
    return safe.to_csv(index=False, sep=separator, lineterminator="\n").encode("utf-8-sig")


def write_new_table(table: pd.DataFrame, path: Path) -> None:
    """Writing the same table again is allowed, so that a command can be repeated."""
    content = table_bytes(table, "\t" if path.suffix.lower() == ".tsv" else ",")
    if path.is_file() and path.read_bytes() == content:
        return
    refuse_existing(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)


def refuse_existing(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists already. Remove it, or choose another name.")


def write_atomically(path: Path, content: bytes) -> None:
    """A run that is killed leaves the old file or the new one, and never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
