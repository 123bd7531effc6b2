"""Finds what divides a text's lines into cells, and divides them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Sequence
from itertools import islice, repeat

from .._errors import InputError
from ._numbers import is_number
from ._rows import HEADER_ROWS, Rows, header_score

DELIMITERS = "\t,;|"
#: The CMU Pronouncing Dictionary opens with a licence in such lines.
_PREAMBLE = re.compile(r"(?:;;;(?: .*)?\n)+")
# SAMPA marks stress with a quote, so between tabs only a whole quoted cell counts as one.
_QUOTED_CELL = r'"(?:[^"\t]|"")*+"'
_TABBED_CELL = re.compile(rf"({_QUOTED_CELL}|[^\t\n]*)([\t\n])")


def split_rows(text: str, known: Collection[str], source: str) -> tuple[Rows, str | None]:
    """Each row's line number and cells, and the delimiter if it is one of `DELIMITERS`."""
    if preamble := _PREAMBLE.match(text):
        text = "\n" * preamble[0].count("\n") + text[preamble.end() :]
    lines = filter(str.strip, text.split("\n", 10_000))
    opening = list(islice((line for line in lines if line.strip() != "#"), HEADER_ROWS))
    delimiter = _delimiter(opening, known)
    if delimiter == "\t":
        return _tabbed(text), delimiter
    if delimiter:
        return _quoted(text, delimiter, source), delimiter
    return _spaced(text, [line.split() for line in opening], known, source), None


def _delimiter(opening: Sequence[str], known: Collection[str]) -> str | None:
    def merit(delimiter: str) -> tuple[int, int]:
        lines = [line.split(delimiter) for line in opening if delimiter in line]
        score = max((header_score(cells, known) for cells in lines), default=0)
        # In a bare list, a few lines may hold a comma. A tab is always meant.
        if len(lines) <= len(opening) / 2 and score < 2:
            return 0, len(lines) if delimiter == "\t" else 0
        return score, len(lines)

    best = max(DELIMITERS, key=merit)
    return best if any(merit(best)) else None


def _spaced(text: str, opening: Sequence[list[str]], known: Collection[str], source: str) -> Rows:
    """A table with spaces between its columns, words with their counts or phones, or a list."""

    def mostly(test: Callable[[list[str]], bool]) -> bool:
        return sum(len(parts) > 1 and test(parts) for parts in opening) > 0.8 * len(opening)

    header = opening[0] if opening else []
    if header_score(header, known) and mostly(lambda parts: len(parts) == len(header)):
        return _quoted(re.sub(" +$", "", text, flags=re.MULTILINE), " ", source)
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    if mostly(lambda parts: is_number(parts[-1]) and not is_number(parts[0])):
        # The digits that end a list of phones are tones.
        if not _are_short([part for parts in opening for part in parts[:-1]]) or mostly(
            lambda parts: len(parts) == 2
        ):
            return ((number, line.rsplit(None, 1)) for number, line in lines)
    elif mostly(lambda parts: is_number(parts[0]) and not is_number(parts[1])) or (
        not _are_short([parts[0] for parts in opening])
        and mostly(bool)
        and _are_short([part for parts in opening for part in parts[1:]], 1.7)
        and sum(map(len, opening)) >= 3 * len(opening)
    ):
        return ((number, line.split(None, 1)) for number, line in lines)
    return ((number, [_unquoted(line)]) for number, line in lines)


def _are_short(parts: Sequence[str], most: float = 2.2) -> bool:
    """As phones are, and words are not."""
    return sum(len(part.rstrip("012")) for part in parts) <= most * len(parts)


def _unquoted(cell: str) -> str:
    is_quoted = cell.startswith('"') and re.fullmatch(_QUOTED_CELL, cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _tabbed(text: str) -> Rows:
    # Only a quotation mark that opens a cell can hide a line's end.
    if not text.startswith('"') and '\t"' not in text and '\n"' not in text:
        return enumerate(map(str.split, text.split("\n"), repeat("\t")), 1)
    return _tabbed_with_quotes(text)


def _tabbed_with_quotes(text: str) -> Rows:
    number, cells = 1, []
    for cell, end in map(re.Match.groups, _TABBED_CELL.finditer(text + "\n")):
        cells.append(_unquoted(cell))
        if end == "\n":
            yield number, cells
            number, cells = number + 1 + "".join(cells).count("\n"), []


def _quoted(text: str, delimiter: str, source: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            # A lone quotation mark, as for ditto, would hide the rows up to the next.
            if reader.line_num > number and any(re.match(f"\n.*[{delimiter}]", c) for c in cells):
                raise csv.Error("it ends the line")
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source}, line {number}: a quotation mark is out of place ({error}). "
            "Correct it, or save the file with tabs between the columns."
        ) from None
