"""Formats that are not read, each with the way in."""

import re

from .._errors import InputError

_WORD_LISTS = {
    rb"(?ms)\A.{0,2000}?^\\lx\b": (
        "a Toolbox (MDF) dictionary",
        "Export its \\lx, \\ps and \\ge fields to a table, as FieldWorks can",
    ),
    rb"(?s)\A\W*(?:\?xml.*?)?<lift\b": (
        "a LIFT dictionary",
        "Open it in FieldWorks, and copy its lexemes and glosses to a table",
    ),
    rb'\A\W{0,4}\{\s*"[^"\n]*"\s*:.*\}\s*?(?:\n|\Z)|\A\{"[^"\n]*": ?[^\n]{2000}': (
        "JSON Lines",
        "Load it with pandas.read_json(path, lines=True), and make a table of it",
    ),
    rb"\A\x93NUMPY": ("a NumPy array", "Load it with numpy.load, and make a table of it"),
    rb"\A\W{0,4}<\?xml": ("XML", "Export it as a table"),
}


def refuse_foreign(start: bytes, source: str) -> None:
    for signature, (name, way_in) in _WORD_LISTS.items():
        if re.search(signature, start[:4096]):
            raise InputError(
                f"{source} is {name}, which is not read. {way_in}, with columns such as word, "
                "pos and gloss. Give that as a CSV file or a DataFrame."
            )
