"""NorthEuraLex's official layout: forms, with concepts and languages in tables of their own."""

from dataclasses import replace
from pathlib import Path

from ..._errors import InputError
from ..._options import ReadOptions
from ...tables import Table, read_table
from ._languages import with_languages


def is_northeuralex(table: Table) -> bool:
    return {"language_id", "concept_id", "word_form", "ipa"} <= set(table.columns)


def complete(table: Table, folder: Path | None, options: ReadOptions) -> Table:
    """Adds parts of speech, and glosses and languages where their tables are found."""
    concepts = table.columns["concept_id"]
    columns = {"pos": [concept.partition("::")[2] for concept in concepts]} | table.columns
    if path := options.concept_table or _beside(folder, "*concept-data.tsv"):
        glosses = _glosses(Path(path))
        columns.setdefault("gloss", [glosses.get(_spaceless(concept), "") for concept in concepts])
    table = replace(table, columns=columns)
    if options.language_table is None and (path := _beside(folder, "*language-data.tsv")):
        try:
            return with_languages(table, "language_id", path)
        except InputError as error:
            reason = str(error).replace(str(path), "it")
            # Nobody asked for this table, so it does not stop the reading.
            return table.noting(f"{path.name} was not used: {reason}")
    return table


def _beside(folder: Path | None, pattern: str) -> Path | None:
    return None if folder is None else max(folder.glob(pattern), default=None)


def _glosses(path: Path) -> dict[str, str]:
    concepts = read_table(path, ["id_nelex", "gloss_en"])
    identifiers = map(_spaceless, concepts.column("id_nelex"))
    return dict(zip(identifiers, concepts.column("gloss_en"), strict=True))


def _spaceless(identifier: str) -> str:
    return identifier.replace(" ", "_")
