"""Which column of a word list is which. Where that is in doubt, the user is asked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from .._errors import InputError, sample
from .._options import ReadOptions
from ..tables import (
    CONCEPT,
    GLOSS,
    IPA,
    LANGUAGE,
    POS,
    SPELLING,
    SYMBOLS,
    USUAL,
    Table,
    is_ipa,
    is_missing,
    mostly_numbers,
)

#: Numbers such as 12, 5a and 1.210, which would get the vectors of numerals.
_NUMBERING = re.compile(r"\d[\d.,\-_]*[a-z]?")


@dataclass(frozen=True)
class Roles:
    word: str
    form: str
    concept: str | None
    pos: str | None
    language: str | None
    notes: tuple[str, ...]

    @classmethod
    def of(cls, table: Table, options: ReadOptions) -> Roles:
        spellings = [name for name in (*SPELLING, "value") if _holds_forms(table, name)]
        word = table.find(spellings, options.word_column)
        phones = [*IPA, *filter(is_ipa, table.columns), *SYMBOLS]
        phones = [name for name in dict.fromkeys(phones) if _holds_forms(table, name)]
        labels = [name for name in phones if word and _holds_labels(table, name, word)]
        form = table.find((name for name in phones if name not in labels), options.form) or word
        if form is None:
            raise InputError(
                f"{table.source} has no column of words among {sample(table.columns, 30)}. "
                "Name one with --word-column."
            )
        notes = []
        if labels and options.form is None and form == word:
            notes.append(f"{labels[0]!r} holds a few labels, so the forms are under {word!r}.")
        concept = table.find(CONCEPT + GLOSS, options.concept_column)
        language = table.find(LANGUAGE, options.language_column or None)
        pos = table.find(POS, options.pos_column)
        suspect = language or _dividing_column(table, concept, {word, form, pos})
        if options.language_column == "":
            language = None
            if suspect and len(names := dict.fromkeys(table.columns[suspect])) > 1:
                notes.append(f"The words of every {suspect!r} are pooled: {sample(names)}.")
        elif suspect and not language:
            raise InputError(
                f"{table.source} gives its concepts again for each {suspect!r}: "
                f"{sample(dict.fromkeys(table.columns[suspect]))}. If those are languages, pass "
                f"--language-column {suspect}. To pool them, pass --language-column ''."
            )
        elif language and "" in table.columns[language]:
            notes.append(f"Rows with no {language!r} were read with the others.")
        if language:
            notes += _pooled_varieties(table, language)
        return cls(word or form, form, concept, pos, language, tuple(notes))

    def described(self, columns: Iterable[str], key: str | None) -> dict[str, str]:
        """What each column was used as, if anything."""
        roles = {
            "form": self.form,
            "word": self.word,
            "key": key,
            "concept": self.concept,
            "part of speech": self.pos,
            "language": self.language,
        }
        return {
            column: ", ".join(role for role, other in roles.items() if other == column)
            for column in columns
        }


def key_columns(table: Table, roles: Roles, options: ReadOptions) -> list[str]:
    """The columns that may be looked up."""
    if options.key is not None:
        return [str(table.find((), options.key))]
    candidates = dict.fromkeys([roles.concept, *CONCEPT, *GLOSS])
    present = [name for name in candidates if name and any(table.columns.get(name, ()))]
    worded = [name for name in present if not _is_numbering(table.columns[name])]
    if present and not worded:
        raise InputError(
            f"{table.source}: {present[0]!r} holds numbers, not meanings. Add a gloss column, or "
            "name the column to look up with --key."
        )
    return worded or [roles.word]


def _pooled_varieties(table: Table, language: str) -> Iterator[str]:
    """Notes the columns, such as dialect, that divide a language further."""
    languages = table.columns[language]
    for name in LANGUAGE:
        if name != language and name in table.columns:
            pairs = set(zip(languages, table.columns[name], strict=True))
            if len(pairs) > len(set(languages)):
                yield f"Each {language!r} pools every {name!r}. Try --language-column {name}."


def _is_numbering(cells: Sequence[str]) -> bool:
    distinct = set(cells) - {""}
    return sum(bool(_NUMBERING.fullmatch(cell)) for cell in distinct) > len(distinct) / 2


def _holds_forms(table: Table, name: str) -> bool:
    """A column of numbers named "phonemes" or "tokens" is a count."""
    filled = (cell for cell in table.columns.get(name, ()) if not is_missing(cell))
    first = [cell for cell, _ in zip(filled, range(1000), strict=False)]
    if name in SPELLING and not first:
        return any(table.columns.get(name, ()))
    return bool(first) and (name in table.segmented or not mostly_numbers(first))


def _holds_labels(table: Table, name: str, word: str) -> bool:
    """A column named "transcription" may only say which kind each form has."""
    if len(distinct := set(table.columns[name]) - {""}) > 20:
        return False
    pairs = zip(table.columns[name], table.columns[word], strict=True)
    return 3 * len(distinct) <= len({spelling for cell, spelling in pairs if cell})


def _dividing_column(table: Table, concept: str | None, used: set[str | None]) -> str | None:
    """A column under each of whose values most concepts come once, as under each language."""
    if concept is None:
        return None
    concepts = table.columns[concept]
    count = len(set(concepts))
    if len(concepts) < 1.6 * count or count < 3:
        return None
    for name, cells in table.columns.items():
        is_measure = mostly_numbers(cells[:1000]) and not name.endswith("_id")
        if name in USUAL or name in used or name == concept or is_measure:
            continue
        pairs = len(set(zip(cells, concepts, strict=True)))
        if pairs >= max(1.6 * count, 2 / 3 * len(cells), len(set(cells)) * count / 2):
            return name
    return None
