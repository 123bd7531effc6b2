"""Tables of text, from delimited files, workbooks and DataFrames, and their usual columns."""

from ._grid import LongRow, read_grid
from ._names import (
    CONCEPT,
    GLOSS,
    IPA,
    LANGUAGE,
    LANGUAGE_FACTS,
    MOST_DEGREES,
    NO_ENTRY,
    NO_FORM,
    POS,
    SPELLING,
    SYMBOLS,
    USUAL,
    column_name,
    find_name,
    is_ipa,
    is_missing,
)
from ._numbers import is_number, mostly_numbers, numeric_or_text, why_not_numeric
from ._plain import from_frame, open_table, read_table
from ._rows import MOST_ROWS
from ._table import Table
from ._text import read_text
from ._workbook import WORKBOOKS

__all__ = [
    "CONCEPT",
    "GLOSS",
    "IPA",
    "LANGUAGE",
    "LANGUAGE_FACTS",
    "MOST_DEGREES",
    "MOST_ROWS",
    "NO_ENTRY",
    "NO_FORM",
    "POS",
    "SPELLING",
    "SYMBOLS",
    "USUAL",
    "WORKBOOKS",
    "LongRow",
    "Table",
    "column_name",
    "find_name",
    "from_frame",
    "is_ipa",
    "is_missing",
    "is_number",
    "mostly_numbers",
    "numeric_or_text",
    "open_table",
    "read_grid",
    "read_table",
    "read_text",
    "why_not_numeric",
]
