"""CLDF Wordlists, with their metadata or without."""

import warnings
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import Any

from ..._errors import InputError
from ...tables import CONCEPT, GLOSS, POS, USUAL, Table, column_name, read_table

#: For each table, the CLDF properties that are read, and their names here.
FORM_PROPERTIES = {
    "form": "word",
    "segments": "segments",
    "languageReference": "language_id",
    "parameterReference": "concept",
}
LANGUAGE_PROPERTIES = {
    "name": "language_name",
    "glottocode": "glottocode",
    "Family": "family",
    "macroarea": "area",
    "latitude": "latitude",
    "longitude": "longitude",
}
CONCEPT_PROPERTIES = {"name": "gloss", "Concepticon_Gloss": "concepticon_gloss"}
Columns = dict[str, list[str]]


def find_metadata(path: Path) -> Path | None:
    """The description of the Wordlist at `path`: a metadata file, a folder, or its forms.csv."""
    if path.suffix.lower() == ".json":
        return path
    if not path.is_dir() and path.name != "forms.csv":
        return None
    folders = [path, path / "cldf"] if path.is_dir() else [path.parent]
    candidates = (file for folder in folders for file in sorted(folder.glob("*metadata.json")))
    return next((file for file in candidates if b"terms.rdf#Wordlist" in file.read_bytes()), None)


def find_forms(folder: Path) -> Path | None:
    """The forms of a Wordlist that has no metadata."""
    return next(filter(Path.is_file, [folder / "forms.csv", folder / "cldf/forms.csv"]), None)


def read_cldf(metadata: Path) -> Table:
    import pycldf

    try:
        with warnings.catch_warnings(action="ignore"):
            dataset = pycldf.Dataset.from_metadata(metadata.resolve(strict=True))
            forms = _columns(dataset, "FormTable", FORM_PROPERTIES, metadata)
            languages, concepts = (
                _columns(dataset, name, {"id": "id", **properties}, metadata)
                if name in dataset
                else {}
                for name, properties in [
                    ("LanguageTable", LANGUAGE_PROPERTIES),
                    ("ParameterTable", CONCEPT_PROPERTIES),
                ]
            )
            if forms and "BorrowingTable" in dataset:
                forms["loan"] = _loans(dataset, forms, metadata)
            lines = range(2, len(forms["word"]) + 2) if forms else range(0)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{metadata} is not a readable CLDF Wordlist: {error}. Other JSON must be made into a "
            "table first, as by pandas.read_json."
        ) from None
    if not forms:
        raise InputError(f"{metadata} has no forms.")
    table = Table(str(metadata), forms, lines, segmented=frozenset(["segments"]))
    return _joined(table, "concept", languages, concepts)


def _loans(dataset: Any, forms: Columns, metadata: Path) -> list[str]:
    """Marks the forms that the table of borrowings lists, beside any that are marked already."""
    borrowings = _columns(dataset, "BorrowingTable", {"targetFormReference": "target"}, metadata)
    targets, marks = set(borrowings.get("target", ())), forms.get("loan") or repeat("")
    identifiers = forms[column_name(dataset["FormTable", "id"].header)]
    return [
        "yes" if one in targets else mark for one, mark in zip(identifiers, marks, strict=False)
    ]


def has_cldf_columns(table: Table) -> bool:
    return {"id", "language_id", "parameter_id", "form"} <= set(table.columns)


def complete(table: Table, folder: Path) -> Table:
    """Joins the tables that lie beside the forms under their standard names."""

    def beside(name: str, properties: dict[str, str]) -> Columns:
        if not (folder / name).is_file():
            return {}
        renamed = {column_name(term): name for term, name in properties.items()}
        columns = read_table(folder / name, ["id", "name"]).columns
        return {renamed.get(name, name): cells for name, cells in columns.items()}

    languages = beside("languages.csv", LANGUAGE_PROPERTIES)
    return _joined(table, "parameter_id", languages, beside("parameters.csv", CONCEPT_PROPERTIES))


def _joined(forms: Table, concept: str, languages: Columns, concepts: Columns) -> Table:
    """A form of several concepts gets a row for each, and every column of the concepts' table."""
    known = set(concepts.get("id", ()))
    meanings = [
        [cell] if cell in known else cell.split(";") for cell in forms.columns.get(concept, ())
    ]
    if any(len(several) > 1 for several in meanings):
        forms = forms.take([row for row, several in enumerate(meanings) for _ in several])
        forms.columns[concept] = [one.strip() for several in meanings for one in several]
    columns = dict(forms.columns)
    for name in LANGUAGE_PROPERTIES.values():
        if name in languages and not any(columns.get(name, ())):
            columns[name] = _looked_up(languages, name, columns, "language_id")
    for name, cells in concepts.items():
        if name != "id" and any(cells):
            is_taken = any(columns.get(name, ())) or name in USUAL - {*CONCEPT, *GLOSS, *POS}
            columns[f"concept_{name}" if is_taken else name] = _looked_up(
                concepts, name, columns, concept
            )
    return replace(forms, columns=columns)


def _looked_up(table: Columns, name: str, forms: Columns, reference: str) -> list[str]:
    by_id = dict(zip(table.get("id", ()), table[name], strict=False))
    references = forms.get(reference) or [""] * len(next(iter(forms.values())))
    return [by_id.get(cell, "") for cell in references]


def _columns(dataset: Any, table: str, properties: dict[str, str], metadata: Path) -> Columns:
    # A data set from elsewhere must not make us fetch an address or read an unrelated file.
    link, folder = dataset[table].url.string, metadata.resolve().parent
    if "://" in link or not (folder / link).resolve().is_relative_to(folder):
        raise ValueError(f"its {table}, {link}, is outside its folder")
    rows = list(dataset[table])
    if not rows:
        return {}
    found = {name: dataset.get((table, term)) for term, name in properties.items()}
    standard = {name: column.header for name, column in found.items() if column}
    headers = {column_name(header): header for header in rows[0] if header not in standard.values()}
    return {
        name: [_text(row.get(header), ";" if name == "concept" else " ") for row in rows]
        for name, header in (headers | standard).items()
    }


def _text(cell: object, separator: str = " ") -> str:
    if isinstance(cell, list):
        return separator.join(map(_text, cell))
    return "" if cell is None else str(cell).strip()
