"""Parts a form from what is written around it: comments, variants, marks and homograph numbers."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..tables import NO_ENTRY, NO_FORM

#: Every annotation has one of these, and most cells have none.
_PUNCTUATION_OR_NUMBER = re.compile(r"[^\w\s\u0300-\u036f]|[\d₀-₉⁰¹²³⁴-⁹]$")
_ROUND = r"\((?:[^()]|\([^()]*\))*\)|\(.*|\)"
#: Square brackets around a whole variant enclose the form itself.
_SQUARE = r"(?<=[^\s,;~/\]])\s*\[[^\]]*\]|\[[^\]]*\](?=\s*\w)"
_CURLY = r"\{[^{}]*\}"
#: A # that only single phones follow is a boundary between words.
_REMARK = r"\s#(?=.*[^\W\d_]{3}).*"
_SPACED_VARIANTS = r"[,;]\s|\s~|\s/\s"
_SUBSCRIPT = "[₀-₉]+$"
_DOUBT_AND_AFFIX = r"^[-*†?=]+|[-?!=]+$"
_HOMOGRAPH_NUMBER = r"(?<=[^\W\d_⁰¹²³⁴-⁹])(?:\s?\d{1,2}|[⁰¹²³⁴-⁹]{1,2})$"


class Entry(NamedTuple):
    """What one cell holds."""

    #: The first variant without its comments, which names the word.
    name: str
    #: The same without the marks at its edges. It is empty where the cell has no form.
    text: str
    variants: tuple[str, ...] = ()
    cuts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Annotation:
    missing: frozenset[str]
    comments: re.Pattern[str]
    dividers: re.Pattern[str]
    edges: re.Pattern[str]
    #: Any of those, or a bracket around the form.
    anything: re.Pattern[str]

    def entry(self, cell: str) -> Entry:
        if cell in self.missing:
            return Entry("", "")
        if cell.isalpha() or not (
            _PUNCTUATION_OR_NUMBER.search(cell) and self.anything.search(cell)
        ):
            return Entry(cell, cell)
        parts = map(_unwrapped, self.dividers.split(self.comments.sub("", cell)))
        name, *variants = [part for part in parts if part and part not in self.missing] or [""]
        text = self.edges.sub("", name).strip()
        cuts = [*self.comments.findall(cell), *self.edges.findall(name)]
        return Entry(name, text, tuple(variants), tuple(map(str.strip, cuts)))


@cache
def annotation_in(notation: str, has_aliases: bool = False, has_digits: bool = False) -> Annotation:
    """The same rules serve every notation, but for the characters that are its own symbols.

    With `has_aliases`, `u/w` is one segment. With `has_digits`, a last digit is a letter.
    """
    comments, edges = [_ROUND, _SQUARE, _CURLY, _REMARK], [_SUBSCRIPT, _DOUBT_AND_AFFIX]
    dividers = [_SPACED_VARIANTS, r"[,;]|(?<=\])\s+(?=\[)"]
    dividers.append(r"^/|/$|/\s+(?=[/\[])|/(?=[,;])" if has_aliases else "/")
    missing = NO_ENTRY
    if notation == "letters":
        missing = NO_FORM
        if not has_digits:
            edges.append(_HOMOGRAPH_NUMBER)
    elif notation == "arpabet":
        comments.append(r"\s#.*")
    elif notation == "asjp":
        # NaN is a good word in this code, and % marks a loan.
        missing, edges = missing - {"NaN"}, [_SUBSCRIPT, r"^[-*%]+|[-?]+$"]
    elif notation == "symbols":
        comments, edges = [_ROUND, _SQUARE, _REMARK], [_SUBSCRIPT, r"^\*+"]
        dividers[1] = ";"
    elif notation == "disc":
        comments, dividers, edges = [r"\s\([^()]*\)"], [_SPACED_VARIANTS], [_SUBSCRIPT]
    kinds = (comments, dividers, edges, [*comments, *dividers, *edges, r"^\["])
    return Annotation(missing, *(re.compile("|".join(patterns)) for patterns in kinds))


def _unwrapped(variant: str) -> str:
    variant = " ".join(variant.split())
    return variant[1:-1].strip() if variant[:1] + variant[-1:] == "[]" else variant
