"""Comparative word lists with a column for each language."""

from dataclasses import replace

from ..._errors import InputError, sample
from ..._options import ReadOptions
from ...tables import CONCEPT, GLOSS, IPA, SPELLING, SYMBOLS, USUAL, Table, is_ipa, is_missing

#: Parts of the names of columns that hold text, but no language's words.
_NOT_LANGUAGES = frozenset(
    [
        *("number", "code", "note", "notes", "comment", "comments", "remarks"),
        *("source", "reference", "definition", "description", "example", "category", "field"),
        *("gloss", "root", "stem", "base", "plural", "singular", "past", "morphemes", "value"),
        *("etymology", "origin", "synonym", "antonym", "label", "name", "key", "file", "url"),
    ]
)


def one_row_a_word(table: Table, options: ReadOptions) -> tuple[Table, ReadOptions]:
    """A table of concepts that has no column of forms has a language in each column of words."""
    named = options.form or options.word_column or options.language_column is not None
    ipa = [name for name in table.columns if is_ipa(name) and any(table.columns[name])]
    if len(ipa) > 1 and not options.form and not set(ipa) & set(IPA):
        raise InputError(
            f"{table.source} has IPA under {sample(_headings(table, ipa), 12)}. Choose one with "
            "--form. To read each as a language, take IPA out of the names and pass --notation ipa."
        )
    if named or table.find([*IPA, *ipa, *SYMBOLS, "value"]):
        return table, options
    meanings = table.find(CONCEPT + GLOSS, options.concept_column)
    others = {meanings, *(table.find((), name) for name in (options.key, options.pos_column))}
    spelling = table.find(name for name in SPELLING if name not in others)
    if spelling and (options.key or (meanings and not _are_alike(table, spelling, meanings))):
        return table, options
    languages = [name for name in table.columns if name not in others and _has_words(table, name)]
    if spelling:
        _refuse_if_glosses(table, spelling, languages)
    if spelling or not meanings or len(languages) < 2:
        return table, options
    shared = {name: cells for name, cells in table.columns.items() if name not in languages}
    if options.concept_column is not None:
        # Under its own name, a column such as "word" would pass for the forms.
        shared["concept"], options = shared.pop(meanings), replace(options, concept_column=None)
    headings = _headings(table, languages)
    columns = {name: cells * len(languages) for name, cells in shared.items()} | {
        "language": [heading for heading in headings for _ in table.lines],
        "form": [cell for name in languages for cell in table.columns[name]],
    }
    long = replace(table, columns=columns, lines=[*table.lines] * len(languages))
    note = f"Each of these columns was read as a language: {sample(headings, 20)}."
    return long.noting(note), options


def _are_alike(table: Table, first: str, second: str) -> bool:
    pairs = zip(table.columns[first], table.columns[second], strict=True)
    return sum(a.lower() == b.lower() for a, b in pairs) > len(table.lines) / 2


def _headings(table: Table, names: list[str]) -> list[str]:
    return [table.headings.get(name) or name for name in names]


def _has_words(table: Table, name: str) -> bool:
    """Words are short, hold letters, and mostly differ from row to row."""
    if (name in USUAL and name != "english") or _NOT_LANGUAGES & set(name.split("_")):
        return False
    cells = [cell for cell in table.columns[name][:1000] if not is_missing(cell)]
    words = {cell for cell in cells if len(cell) < 40 and any(map(str.isalpha, cell))}
    # These two are Indonesian and Norwegian only if they hold no numbers.
    is_counter = name in ("id", "no") and any(map(str.isdecimal, "".join(cells)))
    return len(words) > len(cells) / 2 and not is_counter and not name.endswith("_id")


def _refuse_if_glosses(table: Table, spelling: str, candidates: list[str]) -> None:
    words = [word.lower() for word in table.columns[spelling][:1000]]

    def is_another_word(name: str) -> bool:
        pairs = zip(words, map(str.lower, table.columns[name]), strict=False)
        # Inflections hold the word, and codes hold digits.
        unlike = sum(a not in b and b not in a and not b[-1].isdecimal() for a, b in pairs)
        return unlike > len(words) / 2

    if len(languages := list(filter(is_another_word, candidates))) > 1:
        raise InputError(
            f"{table.source}: the columns {sample(_headings(table, languages), 12)} may be "
            f"languages, with their meanings under {spelling!r}. If so, pass --concept-column "
            f"{spelling}. If {spelling!r} holds the forms, pass --form {spelling}."
        )
