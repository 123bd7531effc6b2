"""Chooses the reader for a word list."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..._errors import InputError, refuse_together
from ..._options import ReadOptions
from ..._types import FilePath
from ...tables import Table, from_frame, read_table
from . import _celex, _cldf, _headless, _northeuralex, _wide

if TYPE_CHECKING:
    import pandas as pd


def open_word_list(
    source: FilePath | pd.DataFrame, options: ReadOptions
) -> tuple[Table, ReadOptions]:
    """A row for each word, and the options as they apply to that table."""
    return _wide.one_row_a_word(_opened(source, options), options)


def _opened(source: FilePath | pd.DataFrame, options: ReadOptions) -> Table:
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "columns"):
            raise InputError(
                f"A word list is a path or a DataFrame, not a {type(source).__name__}."
            )
        _refuse_file_options("a DataFrame", options)
        return _completed(from_frame(source), None, options)
    path = Path(source).expanduser()
    if metadata := _cldf.find_metadata(path):
        _refuse_file_options("a CLDF Wordlist", options)
        return _completed(_cldf.read_cldf(metadata), None, options)
    if phonology := _celex.find_phonology(path):
        _refuse_file_options("CELEX", options)
        return _completed(_celex.read_celex(phonology), None, options)
    if path.is_dir() and (path := _cldf.find_forms(path) or path).is_dir():
        raise InputError(
            f"{path} is a folder, but not a CLDF Wordlist or one CELEX language. Name a file."
        )
    if not path.exists():
        raise InputError(f"The word list {path} does not exist.")
    named = (
        options.form,
        options.key,
        options.word_column,
        options.pos_column,
        options.concept_column,
        options.language_column,
    )
    table = read_table(
        path, list(filter(None, named)), options.sheet, options.encoding, _headless.name_columns
    )
    if path.name == "forms.csv" and _cldf.has_cldf_columns(table):
        table = _cldf.complete(table, path.parent)
    return _completed(_headless.without_later_pronunciations(table), path.parent, options)


def _refuse_file_options(kind: str, options: ReadOptions) -> None:
    reason = "It is not a workbook or a plain text file."
    refuse_together(kind, reason, sheet=options.sheet, encoding=options.encoding)


def _completed(table: Table, folder: Path | None, options: ReadOptions) -> Table:
    if _northeuralex.is_northeuralex(table):
        return _northeuralex.complete(table, folder, options)
    refuse_together(
        table.source,
        "It is not in NorthEuraLex's official layout.",
        concept_table=options.concept_table,
    )
    return table
