"""Shows words with their glosses, for a reader who does not know the language."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from .._types import Column
from ..tables import is_missing

LONGEST_GLOSS = 40


class Glossed(Protocol):
    """What is needed of a `Lexicon`, which itself lists glosses with the words that it drops."""

    words: tuple[str, ...]

    @property
    def glosses(self) -> Column | None: ...


def glosses_at(lexicon: Glossed, rows: Sequence[int]) -> list[str]:
    """Empty where a word has none, or only a number or itself."""
    if (column := lexicon.glosses) is None:
        return [""] * len(rows)
    return [telling_gloss(lexicon.words[row], column[row]) for row in rows]


def telling_gloss(word: str, gloss: object) -> str:
    is_text = isinstance(gloss, str) and not is_missing(gloss) and any(map(str.isalpha, gloss))
    return str(gloss) if is_text and str(gloss).casefold() != word.casefold() else ""


def glossed(lexicon: Glossed, rows: Iterable[int]) -> list[str]:
    """Names such as kala ‘fish’, which can stand in a list with commas."""
    rows, names = list(rows), []
    for row, gloss in zip(rows, glosses_at(lexicon, rows), strict=True):
        short = gloss if len(gloss) <= LONGEST_GLOSS else f"{gloss[: LONGEST_GLOSS - 1]}…"
        word = lexicon.words[row]
        names.append(f"{word} ‘{short.replace(',', ';')}’" if gloss else word)
    return names


def word_columns(lexicon: Glossed, rows: Iterable[int]) -> dict[str, list[str]]:
    """A table's first columns: the words, and their glosses if they have any."""
    rows = list(rows)
    columns, glosses = {"word": [lexicon.words[row] for row in rows]}, glosses_at(lexicon, rows)
    return columns | {"gloss": glosses} if any(glosses) else columns
