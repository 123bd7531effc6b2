"""Chooses the reader for a word list."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..._errors import InputError
from ..._options import ReadOptions
from ..._types import FilePath
from . import _celex, _cldf, _northeuralex
from ._plain import from_frame, read_table
from ._table import Table

if TYPE_CHECKING:
    import pandas as pd


def open_word_list(source: FilePath | pd.DataFrame, options: ReadOptions) -> Table:
    folder = None
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if metadata := _cldf.find_metadata(path):
            return _cldf.read_cldf(metadata)
        if phonology := _celex.find_phonology(path):
            return _celex.read_celex(phonology)
        if path.is_dir():
            raise InputError(
                f"{path} is a folder, but not a CLDF Wordlist or one CELEX language. Name a file."
            )
        if not path.exists():
            raise InputError(f"The word list {path} does not exist.")
        named = filter(None, [options.form, options.key, options.word_column, options.pos_column])
        table, folder = read_table(path, list(named), options.sheet, options.encoding), path.parent
    elif hasattr(source, "columns"):
        table = from_frame(source)
    else:
        raise InputError(f"A word list is a path or a DataFrame, not a {type(source).__name__}.")
    return (
        _northeuralex.complete(table, folder, options)
        if _northeuralex.is_northeuralex(table)
        else table
    )
