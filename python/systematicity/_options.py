"""The values that options take. The command line reads them without importing NumPy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Method = Literal["spearman", "pearson"]
Alternative = Literal["greater", "less", "two-sided"]
Side = Literal["prefix", "suffix"]
Protocol = Literal["default", "paper", "paper-folds"]
MantelProtocol = Literal["default", "paper"]
ColumnKind = Literal["number", "category", "angle"]
SurveyMeasure = Literal["information", "mantel", "shared_sounds"]
SoundKind = Literal["asjp", "phones", "features"]
StudyMeasure = Literal[
    "mantel", "shared_sounds", "cohesion", "local", "information", "phonesthemes", "words"
]
#: "auto", the names of columns, or None.
Within = str | Sequence[str] | None
Distance = Literal["levenshtein", "normalized", "features", "learned"]
NotationName = Literal["auto", "letters", "ipa", "arpabet", "asjp", "symbols"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How a word list is read. These are keywords of `read_lexicon`, and options of commands.

    Attributes:
        form: The column to compare. By default phones, else spelling.
        key: The column to look up in the vectors. By default a concept or gloss, else the word.
        word_column: The column of spellings, if it has no usual name.
        pos_column: The column of parts of speech, if it has no usual name.
        concept_column: The column of concepts, if it has no usual name.
        language_column: The column of languages, if it has no usual name. An empty name means that
            there is none.
        notation: Whether forms are letters, IPA, ARPAbet, ASJP code, or other symbols such as
            SAMPA. By default, the cells decide.
        drop_tone: Remove tone from IPA.
        keep_stress: Keep IPA's stress marks, as segments, or ARPAbet's digits.
        sheet: The sheet of a workbook.
        encoding: The word list's encoding. By default it is detected.
        concept_table: NorthEuraLex's concept table, if it is not beside the forms.
        language_table: A table of the languages' families, areas, latitudes and longitudes.
        columns: A table of ratings or other columns, which is joined to the list by word.
        write_keys: Write each word's vector key, and the rule that found it, to this new file.
        keys: Take vector keys from such a file, after editing it.
        min_coverage: The least share of words that must have a vector.
        allow_subwords: Accept vectors built from spelling, which make the test circular.
    """

    form: str | None = None
    key: str | None = None
    word_column: str | None = None
    pos_column: str | None = None
    concept_column: str | None = None
    language_column: str | None = None
    notation: NotationName = "auto"
    drop_tone: bool = False
    keep_stress: bool = False
    sheet: str | None = None
    encoding: str | None = None
    concept_table: Path | None = None
    language_table: Path | None = None
    columns: Path | None = None
    write_keys: Path | None = None
    keys: Path | None = None
    min_coverage: float = 0.5
    allow_subwords: bool = False


def listed(names: str | Iterable[str] | None) -> list[str]:
    """Several names, which an option may give in one text with commas between them."""
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")] if names else []
    return [] if names is None else list(names)
