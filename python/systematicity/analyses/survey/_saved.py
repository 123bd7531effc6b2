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

SAVED_FORMAT = 1


def saved_path(out: Path, checksum: str, settings: Settings) -> Path:
    """Named by all that decides the row, so that a change never meets an old result."""
    key = json.dumps([SAVED_FORMAT, __version__, checksum, asdict(settings)])
    return out / "languages" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


def saved_row(path: Path) -> LanguageRow | None:
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        return dict(json.loads(path.read_bytes())["row"])
    return None


def save_row(path: Path, language: str, row: LanguageRow) -> None:
    saved = {"format_version": SAVED_FORMAT, "language": language, "row": row}
    write_atomically(path, json.dumps(saved, indent=1).encode())
