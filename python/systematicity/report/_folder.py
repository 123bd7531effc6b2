"""An output folder, in which only files that we wrote, and nobody changed, are replaced."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from .._errors import InputError
from .._files import check_writable, file_checksum, write_atomically

MANIFEST = ".systematicity.json"
#: A manifest from elsewhere must not name any other file for removal.
_TABLE_OR_FIGURE = re.compile(r"tables/\w+\.csv|figures/\w+\.svg")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        #: The checksums that each file of ours may have.
        self.written: dict[str, list[str]] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            self.written = dict(json.loads((path / MANIFEST).read_bytes())["files"])

    def check(self, names: Iterable[str]) -> None:
        for name in names:
            check_writable((self.path / name).parent)
            if (self.path / name).exists() and not self._is_ours(name):
                raise InputError(
                    f"{self.path / name} was not written by systematicity, or has been changed "
                    "since. Move it, or choose another folder."
                )

    def write(self, files: Mapping[str, bytes]) -> None:
        """Writes `files`, and removes an earlier run's other tables and figures."""
        self.check(files)
        earlier = filter(_TABLE_OR_FIGURE.fullmatch, self.written.keys() - files.keys())
        stale = list(filter(self._is_ours, earlier))
        new = {name: [hashlib.sha256(content).hexdigest()] for name, content in files.items()}
        # Recorded first, so that a run killed halfway still knows both old and new files as ours.
        self._record(
            self.written | {name: self.written.get(name, []) + sums for name, sums in new.items()}
        )
        for name, content in files.items():
            write_atomically(self.path / name, content)
        for name in stale:
            (self.path / name).unlink()
        self._record(new)

    def _is_ours(self, name: str) -> bool:
        file = self.path / name
        return name in self.written and file.is_file() and file_checksum(file) in self.written[name]

    def _record(self, files: Mapping[str, list[str]]) -> None:
        write_atomically(
            self.path / MANIFEST, json.dumps({"format_version": 1, "files": files}).encode()
        )
