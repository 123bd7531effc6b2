"""NorthEuraLex's official layout: forms, with concepts and languages in tables of their own."""

from dataclasses import replace
from pathlib import Path

from ..._options import ReadOptions
from ._plain import read_table
from ._table import Table


def is_northeuralex(table: Table) -> bool:
    return {"language_id", "concept_id", "word_form", "ipa"} <= set(table.columns)


def complete(table: Table, folder: Path | None, options: ReadOptions) -> Table:
    """Adds parts of speech, and glosses and families where their tables are found."""
    pos = [concept.partition("::")[2] for concept in table.columns["concept_id"]]
    columns = {"pos": pos} | table.columns
    sides = [
        (
            options.concept_table,
            "*concept-data.tsv",
            "concept_id",
            "id_nelex",
            {"gloss_en": "gloss"},
        ),
        (
            options.language_table,
            "*language-data.tsv",
            "language_id",
            "iso_code",
            {"name": "language_name", "family": "family"},
        ),
    ]
    for named, pattern, reference, identifier, wanted in sides:
        if path := named or (folder and max(folder.glob(pattern), default=None)):
            side = read_table(Path(path), [identifier, *wanted])
            identifiers, *values = (
                side.columns[str(side.find((), name))] for name in (identifier, *wanted)
            )
            for name, cells in zip(wanted.values(), values, strict=True):
                by_id = dict(zip(map(_spaceless, identifiers), cells, strict=True))
                columns.setdefault(
                    name, [by_id.get(_spaceless(cell), "") for cell in columns[reference]]
                )
    return replace(table, columns=columns)


def _spaceless(identifier: str) -> str:
    return identifier.replace(" ", "_")
