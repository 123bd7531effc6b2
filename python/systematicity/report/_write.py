"""Writes report.html, results.json, the tables and the figures."""

from __future__ import annotations

import io
import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import __version__
from .._errors import InputError
from .._files import file_checksum, table_bytes
from .._result import plain
from .._types import FilePath
from ..analyses import AssociationsResult, Study, SurveyResult
from ._folder import Folder
from ._page import page
from ._sections import REPORTS, figure_file, table_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Reported = Study | SurveyResult | AssociationsResult
FORMAT_VERSION = 2
FILE_NAMES = [
    "report.html",
    "results.json",
    *dict.fromkeys(
        name
        for _, sections in REPORTS.values()
        for section in sections
        for name in section.file_names
    ),
]


def check_folder(out: FilePath) -> None:
    """Refuses, before any long work, a folder where writing would lose someone's file."""
    Folder(Path(out)).check(FILE_NAMES)


def write_report(
    result: Reported,
    out: FilePath,
    *,
    inputs: Iterable[FilePath] = (),
    settings: Mapping[str, Any] | None = None,
) -> Path:
    """Write a result to a folder: report.html, results.json, tables and figures.

    Args:
        result: A result of `analyze`, `survey` or `associations`.
        out: The folder. Only files that an earlier run wrote, and nobody changed, are replaced.
        inputs: Files whose checksums are recorded in results.json.
        settings: Anything else to record there, by name.

    Returns:
        The path of report.html.

    Example:
        >>> import tempfile, systematicity as sy
        >>> study = sy.analyze(sy.example().sampled(60, seed=0), seed=0)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     sy.write_report(study, folder).name
        'report.html'
    """
    if type(result) not in REPORTS:
        raise InputError("write_report takes a result of analyze, survey or associations.")
    kind, sections = REPORTS[type(result)]
    files, figures, parts = {}, {}, {}
    for section in sections:
        if (part := section.part(result)) is None:
            continue
        parts[section.name] = part
        for name, table_of in section.tables.items():
            if (table := table_of(part)) is not None:
                files[table_file(name)] = table_bytes(table)
        for name, draw in section.figures.items():
            if image := _svg(partial(draw, part)):
                files[figure_file(name)] = figures[name] = image
    files["results.json"] = _record(kind, result, inputs, settings or {})
    files["report.html"] = page(kind, result, parts, figures).encode()
    Folder(Path(out)).write(files)
    return Path(out, "report.html")


def _record(
    kind: str, result: Reported, inputs: Iterable[FilePath], settings: Mapping[str, Any]
) -> bytes:
    files = {path.name: file_checksum(path) for path in map(Path, inputs) if path.is_file()}
    lexicons = {"": result.lexicon.checksum()} if isinstance(result, Study) else {}
    if isinstance(result, SurveyResult):
        lexicons = result.checksums
    record = {
        "format_version": FORMAT_VERSION,
        "package_version": __version__,
        "kind": kind,
        "seed": result.seed,
        "settings": plain(_without_folders(settings)),
        "checksums": {"files": files, "lexicons": lexicons},
        "results": result.to_dict(),
    }
    return json.dumps(record, ensure_ascii=False, allow_nan=False).encode()


def _without_folders(setting: Any) -> Any:
    """Where a file lay is of no use to another reader, and may name its owner."""
    if isinstance(setting, Mapping):
        return {name: _without_folders(value) for name, value in setting.items()}
    is_file = isinstance(setting, Path) or (isinstance(setting, str) and os.path.isfile(setting))  # noqa: PTH113
    return Path(setting).name if is_file else setting


def _svg(draw: Callable[[], Figure | None]) -> bytes:
    """Empty if there is nothing to draw."""
    import matplotlib

    image = io.BytesIO()
    # Text stays text, so the reader's fonts supply any letters that Matplotlib's lack.
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "systematicity"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        if figure := draw():
            figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()
