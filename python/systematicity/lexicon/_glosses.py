"""Shows words with their glosses, for a reader who does not know the language."""

from collections.abc import Iterable

from ._lexicon import Lexicon, glosses_at

LONGEST_GLOSS = 40


def glossed(lexicon: Lexicon, rows: Iterable[int]) -> list[str]:
    """Names such as kala ‘fish’, which can stand in a list with commas."""
    rows, names = list(rows), []
    for row, gloss in zip(rows, glosses_at(lexicon, rows), strict=True):
        short = gloss if len(gloss) <= LONGEST_GLOSS else f"{gloss[: LONGEST_GLOSS - 1]}…"
        word = lexicon.words[row]
        names.append(f"{word} ‘{short.replace(',', ';')}’" if gloss else word)
    return names


def word_columns(lexicon: Lexicon, rows: Iterable[int]) -> dict[str, list[str]]:
    """A table's first columns: the words, and their glosses if they have any."""
    rows = list(rows)
    columns, glosses = {"word": [lexicon.words[row] for row in rows]}, glosses_at(lexicon, rows)
    return columns | {"gloss": glosses} if any(glosses) else columns
