"""Excel and OpenDocument workbooks."""

from __future__ import annotations

import zipfile
from collections.abc import Collection
from pathlib import Path

from .._errors import InputError, sample
from ._rows import Rows, as_text, header_score, opening_rows
from ._text import MOST_BYTES

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def workbook_rows(path: Path, known: Collection[str], sheet: str | None) -> Rows:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if (size := sum(member.file_size for member in archive.infolist())) > MOST_BYTES:
                    raise InputError(
                        f"{path} unpacks to {size:,} bytes. The limit is {MOST_BYTES:,}."
                    )
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise InputError(
                    f"{path} has no sheet {sheet!r}. It has {sample(book.sheet_names, 30)}."
                )
            sheets = {}
            for name in book.sheet_names if sheet is None else [sheet]:
                cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                sheets[name] = [
                    (number, list(map(as_text, row))) for number, row in enumerate(cells, 1)
                ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). Save it again, or as CSV."
        ) from None
    openings = {name: opening_rows(rows) for name, rows in sheets.items()}
    headed = [
        name
        for name, rows in openings.items()
        if any(header_score(cells, known) for _, cells in rows)
    ]
    names = headed or [name for name, rows in openings.items() if rows]
    if len(names) > 1:
        raise InputError(
            f"{path} has several sheets: {sample(names, 30)}. Choose one with --sheet."
        )
    return iter(sheets[names[0]] if names else [])
