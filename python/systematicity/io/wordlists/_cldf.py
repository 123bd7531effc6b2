"""CLDF Wordlists."""

import warnings
from pathlib import Path
from typing import Any

from ..._errors import InputError
from ...tables import Table, column_name

#: For each table, the CLDF properties that are read, and their names here.
FORM_PROPERTIES = {
    "form": "word",
    "segments": "segments",
    "languageReference": "language_id",
    "parameterReference": "concept",
}
JOINED = {
    "LanguageTable": (
        "language_id",
        {
            "name": "language_name",
            "glottocode": "glottocode",
            "Family": "family",
            "macroarea": "area",
            "latitude": "latitude",
            "longitude": "longitude",
        },
    ),
    "ParameterTable": ("concept", {"name": "gloss", "Concepticon_Gloss": "concepticon_gloss"}),
}


def find_metadata(path: Path) -> Path | None:
    """The description of the Wordlist at `path`: a metadata file, a folder, or its forms.csv."""
    if path.suffix.lower() == ".json":
        return path
    if not path.is_dir() and path.name != "forms.csv":
        return None
    folders = [path, path / "cldf"] if path.is_dir() else [path.parent]
    candidates = (file for folder in folders for file in sorted(folder.glob("*metadata.json")))
    return next((file for file in candidates if b"terms.rdf#Wordlist" in file.read_bytes()), None)


def read_cldf(metadata: Path) -> Table:
    import pycldf

    try:
        with warnings.catch_warnings(action="ignore"):
            dataset = pycldf.Dataset.from_metadata(metadata.resolve(strict=True))
            forms = _rows(dataset, "FormTable", FORM_PROPERTIES, metadata)
            for table, (reference, properties) in JOINED.items():
                if table in dataset:
                    by_id = {
                        row["id"]: row
                        for row in _rows(dataset, table, {"id": "id", **properties}, metadata)
                    }
                    for form in forms:
                        joined = by_id.get(form[reference], {})
                        form.update({name: joined.get(name, "") for name in properties.values()})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{metadata} is not a readable CLDF Wordlist: {error}") from None
    if not forms:
        raise InputError(f"{metadata} has no forms.")
    columns = {name: [form.get(name, "") for form in forms] for name in forms[0]}
    return Table(
        str(metadata), columns, range(2, len(forms) + 2), segmented=frozenset(["segments"])
    )


def _rows(
    dataset: Any, table: str, properties: dict[str, str], metadata: Path
) -> list[dict[str, str]]:
    # A data set from elsewhere must not make us fetch an address or read an unrelated file.
    link, folder = dataset[table].url.string, metadata.resolve().parent
    if "://" in link or not (folder / link).resolve().is_relative_to(folder):
        raise ValueError(f"its {table}, {link}, is outside its folder.")
    columns = {name: dataset.get((table, term)) for term, name in properties.items()}
    renamed = {column.header: name for name, column in columns.items() if column}
    return [
        {column_name(header): _text(cell) for header, cell in row.items() if header not in renamed}
        | {name: _text(row.get(header)) for header, name in renamed.items()}
        for row in dataset[table]
    ]


def _text(cell: object) -> str:
    if isinstance(cell, list):
        return " ".join(map(_text, cell))
    return "" if cell is None else str(cell).strip()
