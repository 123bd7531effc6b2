"""Writes report.html, results.json, the tables and the figures."""

from __future__ import annotations

import io
import json
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import __version__
from .._errors import InputError
from .._files import file_checksum, table_bytes
from .._result import plain
from .._types import FilePath
from ..analyses import Study, SurveyResult
from ._folder import Folder
from ._page import page
from ._sections import STUDY, SURVEY, Section, figure_file, table_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 2
FILE_NAMES = [
    "report.html",
    "results.json",
    *dict.fromkeys(name for section in STUDY + SURVEY for name in section.file_names),
]


def check_folder(out: FilePath) -> None:
    """Refuses, before any long work, a folder where writing would lose someone's file."""
    Folder(Path(out)).check(FILE_NAMES)


def write_report(
    result: Study | SurveyResult,
    out: FilePath,
    *,
    inputs: Iterable[FilePath] = (),
    settings: Mapping[str, Any] | None = None,
) -> Path:
    """Write a study or a survey to a folder: report.html, results.json, tables and figures.

    Args:
        result: A result of `analyze` or `survey`.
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
    if not isinstance(result, Study | SurveyResult):
        raise InputError("write_report takes a result of analyze or survey.")
    kind = "study" if isinstance(result, Study) else "survey"
    sections: Sequence[Section[Any, Any]] = STUDY if isinstance(result, Study) else SURVEY
    files, figures, parts = {}, {}, {}
    for section in sections:
        if (part := section.part(result)) is None:
            continue
        parts[section.name] = part
        for name, table_of in section.tables.items():
            files[table_file(name)] = table_bytes(table_of(part))
        for name, draw in section.figures.items():
            files[figure_file(name)] = figures[name] = _svg(partial(draw, part))
    files["results.json"] = _record(kind, result, inputs, settings or {})
    files["report.html"] = page(kind, result, parts, figures).encode()
    Folder(Path(out)).write(files, FILE_NAMES)
    return Path(out, "report.html")


def _record(
    kind: str, result: Study | SurveyResult, inputs: Iterable[FilePath], settings: Mapping[str, Any]
) -> bytes:
    files = {path.name: file_checksum(path) for path in map(Path, inputs) if path.is_file()}
    lexicons = {"": result.lexicon.checksum()} if isinstance(result, Study) else result.checksums
    record = {
        "format_version": FORMAT_VERSION,
        "package_version": __version__,
        "kind": kind,
        "seed": result.seed,
        "settings": {
            name: plain(value.name if isinstance(value, Path) else value)
            for name, value in settings.items()
        },
        "checksums": {"files": files, "lexicons": lexicons},
        "results": result.to_dict(),
    }
    return json.dumps(record, ensure_ascii=False, allow_nan=False).encode()


def _svg(draw: Callable[[], Figure]) -> bytes:
    import matplotlib

    image = io.BytesIO()
    # Text stays text, so the reader's fonts supply any letters that Matplotlib's lack.
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "systematicity"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        draw().savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()
