"""Writes report.html, results.json, the tables and the figures."""

from __future__ import annotations

import io
import json
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from .. import _core
from .._errors import InputError
from .._files import file_checksum, table_bytes
from .._result import plain
from .._types import FilePath
from ..analyses._study import Study
from ..analyses._survey import SurveyResult
from ._folder import Folder
from ._page import page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 2
#: Each file's source, as a path of attributes from the result.
TABLES = {
    Study: {
        "controls": "table",
        "distances": "profile.table",
        "groups": "local.table",
        "information": "information.table",
        "information_given_pos": "information_given_pos.table",
        "positions": "information.positions",
        "phonesthemes": "phonesthemes.table",
        "words": "words.table",
        "left_out": "left_out",
    },
    SurveyResult: {"languages": "table", "left_out": "left_out"},
}
FIGURES = {
    Study: {
        "null_distribution": "mantel.plot",
        "meaning_distances": "profile.plot_histogram",
        "meaning_by_edit_distance": "profile.plot",
        "controls": "plot",
        "positions": "information.plot",
        "phonesthemes": "phonesthemes.plot",
        "groups": "local.plot",
        "words": "words.plot",
    },
    SurveyResult: {"languages": "plot", "families": "plot_families"},
}
FILE_NAMES = [
    *("report.html", "results.json"),
    *dict.fromkeys(f"tables/{name}.csv" for names in TABLES.values() for name in names),
    *dict.fromkeys(f"figures/{name}.svg" for names in FIGURES.values() for name in names),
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
    """Write a result of `analyze` or `survey` to a folder, and return the page's path.

    The checksums of the `inputs` files, and any `settings`, are recorded in results.json.
    """
    if type(result) not in TABLES:
        raise InputError("write_report takes a result of analyze or survey.")
    tables: dict[str, pd.DataFrame] = _parts(result, TABLES[type(result)])
    figures = {name: _svg(draw) for name, draw in _parts(result, FIGURES[type(result)]).items()}
    checksums = {path.name: file_checksum(path) for path in map(Path, inputs) if path.is_file()}
    record = {
        "format_version": FORMAT_VERSION,
        "package_version": _core.__version__,
        "kind": "study" if isinstance(result, Study) else "survey",
        "seed": result.seed,
        "settings": plain(
            {
                name: value.name if isinstance(value, Path) else value
                for name, value in (settings or {}).items()
            }
        ),
        "checksums": {
            "files": checksums,
            "lexicons": {"": result.lexicon.checksum()}
            if isinstance(result, Study)
            else result.checksums,
        },
        "results": result.to_dict(),
    }
    files = {f"tables/{name}.csv": table_bytes(table) for name, table in tables.items()}
    files |= {f"figures/{name}.svg": image for name, image in figures.items()}
    files["results.json"] = json.dumps(record, ensure_ascii=False, allow_nan=False).encode()
    files["report.html"] = page(f"{record['kind']}.html", result, figures).encode()
    Folder(Path(out)).write(files, FILE_NAMES)
    return Path(out, "report.html")


def _parts(result: object, paths: Mapping[str, str]) -> dict[str, Any]:
    """Those that the result has."""
    owners = {name: path.rpartition(".") for name, path in paths.items()}
    found = {
        name: (getattr(result, owner) if owner else result, part)
        for name, (owner, _, part) in owners.items()
    }
    return {
        name: getattr(owner, part) for name, (owner, part) in found.items() if owner is not None
    }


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
