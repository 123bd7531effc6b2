"""Each language's row of a survey, kept so that a stopped run resumes."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from ... import __version__
from ..._files import write_atomically
from ._measure import LanguageRow, Settings

SAVED_FORMAT = 2


def saved_path(out: Path, checksum: str, settings: Settings) -> Path:
    """Named by all that decides the row, so that a change never meets an old result."""
    key = json.dumps([SAVED_FORMAT, __version__, checksum, asdict(settings)])
    return out / "languages" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


def saved_row(path: Path) -> LanguageRow | None:
    """None for a row that is missing, damaged or edited, which is then measured again."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        saved = json.loads(path.read_bytes())
        if saved["checksum"] == _checksum(path, saved["row"]):
            return dict(saved["row"])
    return None


def save_row(path: Path, language: str, row: LanguageRow) -> None:
    saved = {"format_version": SAVED_FORMAT, "language": language, "row": row}
    write_atomically(
        path, json.dumps(saved | {"checksum": _checksum(path, row)}, indent=1).encode()
    )


def _checksum(path: Path, row: LanguageRow) -> str:
    return hashlib.sha256(json.dumps([path.name, row]).encode()).hexdigest()
