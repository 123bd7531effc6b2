"""Finds each word's vector, and records the rule that found it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from .._arrays import as_reals
from .._types import Reals
from ..phonology import Notation, composed, lower_case
from ..tables import NO_ENTRY
from .vector_files import TAGS, Vectors, untagged

#: Joins the keys of a mean in the table of keys.
PLUS = " + "
_FUNCTION_WORDS = re.compile(
    r"an?|and|as|at|be|by|e\.g|esp|etc|for|from|in|into|is|its?|k\.o|kind|of|on|one's|oneself|or"
    r"|s\.[ot]|sb|someone|something|sp|sth|that|the|to|with",
    re.IGNORECASE,
)
_TAG_NAMES = {
    "N": "NOUN",
    "S": "NOUN",
    "V": "VERB",
    "A": "ADJ",
    "ADJECTIVE": "ADJ",
    "ADVERB": "ADV",
    "PRN": "PRON",
    "PRP": "ADP",
}


class Attempt(NamedTuple):
    """Keys to look up. Several give the mean of those that are found."""

    rule: str
    keys: tuple[str, ...]


#: A word's attempts, best first.
Plan = tuple[Attempt, ...]


class Match(NamedTuple):
    """With no keys, `rule` is the reason."""

    rule: str
    keys: tuple[str, ...] = ()


NOT_FOUND = Match("with no vector")
AMBIGUOUS = Match("with vectors for several parts of speech")


def word_attempts(cell: str, spelling: Notation) -> Iterator[Attempt]:
    yield Attempt("exact", (_tidy(cell),))
    if not cell.isalpha():
        entry = spelling.entry(cell)
        for text in dict.fromkeys([entry.name, entry.text]):
            if text != cell:
                yield Attempt("without annotation", (text,))


def sentence_attempts(entry: str) -> Iterator[Attempt]:
    if entry and entry not in NO_ENTRY:
        text = _tidy(entry.replace("_", " "))
        # Concepticon writes its glosses in capitals, which a model would read as shouting.
        yield Attempt("whole gloss", (text.lower() if text.isupper() and len(text) > 1 else text,))


def _tidy(entry: str) -> str:
    return composed(re.sub(" +", " ", entry) if "  " in entry else entry)


def gloss_attempts(entry: str) -> Iterator[Attempt]:
    entry = _tidy(entry)
    if entry in NO_ENTRY:
        return
    yield Attempt("exact", (entry,))
    if entry.isalpha() or "::" in entry:
        return
    unbracketed = " ".join(re.sub(r"\(.*?\)|\[.*?\]|\{.*?\}|[‘’“”\"!?]|^'|'$", " ", entry).split())
    alternatives = re.split(r"\s*[,;/]\s*|\s+or\s+", unbracketed, flags=re.I)
    simplified, first = (
        re.sub(r"^(?:(?:to|an?|the) )+", "", text, flags=re.I)
        for text in (unbracketed, alternatives[0])
    )
    yield Attempt("simplified", (simplified,))
    yield Attempt("first alternative", (first,))
    for text in (first, simplified):
        words = re.findall(r"\b[^\W\d_]+(?:['.][^\W\d_]+)*\b", re.sub(r"_(?!\d)", " ", text))
        content = [word for word in words if not _FUNCTION_WORDS.fullmatch(word)]
        yield Attempt("mean of content words", tuple(dict.fromkeys(content)))


def _spellings(key: str, has_dotless_i: bool) -> list[str]:
    cased = [key, lower_case(key, has_dotless_i), key.capitalize()]
    if has_dotless_i:
        # Vectors are often lowered by a program that knows no Turkish.
        cased.append(composed(key.lower()))
    return (
        cased
        if " " not in key and "_" not in key
        else [
            spelling
            for text in cased
            for spelling in (text, text.replace(" ", "_"), text.replace("_", " "))
        ]
    )


def wanted_keys(planned: Iterable[Attempt]) -> set[str]:
    keys = {key for attempt in planned for key in attempt.keys if key}
    return {
        spelling
        for key in keys
        for dotless in (False, True)
        for spelling in _spellings(key, dotless)
    }


class Matcher:
    def __init__(self, vectors: Vectors) -> None:
        self.rows = vectors.rows
        self.tagged: dict[str, dict[str, str]] = defaultdict(dict)
        for key in self.rows:
            word, tag = untagged(key)
            if tag:
                self.tagged[word][tag] = key

    def match_all(
        self, planned: Sequence[Plan], pos: Sequence[str], has_dotless_i: bool
    ) -> list[Match]:
        lower = partial(lower_case, has_dotless_i=has_dotless_i)
        keys = [plan[0].keys[0] for plan in planned if plan and plan[0].keys]
        # Where every entry has a capital, the capital is the typist's, unless the vectors agree.
        lower_first = False
        if keys and not any(key[:1].islower() for key in keys):
            as_typed, lowered = (
                sum(case(key) in self.rows or case(key) in self.tagged for key in keys)
                for case in (str, lower)
            )
            lower_first = lowered >= as_typed

        @cache
        def find(key: str, tag: str) -> Match:
            found = self._find(lower(key) if lower_first else key, tag, has_dotless_i)
            return self._find(key, tag, has_dotless_i) if found == NOT_FOUND else found

        @cache
        def match(plan: Plan, tag: str) -> Match:
            failure = NOT_FOUND
            for attempt in plan:
                found = [find(key, tag if len(attempt.keys) == 1 else "") for key in attempt.keys]
                if keys := tuple(key for one in found for key in one.keys):
                    detail = found[0].rule if len(found) == 1 else ""
                    return Match(
                        f"{attempt.rule}, {detail}".removeprefix("exact, ")
                        if detail
                        else attempt.rule,
                        keys,
                    )
                failure = AMBIGUOUS if AMBIGUOUS in found else failure
            return failure

        return list(map(match, planned, pos))

    def _find(self, key: str, pos: str, has_dotless_i: bool) -> Match:
        tag = _TAG_NAMES.get(pos, pos)
        for spelling in _spellings(key, has_dotless_i):
            if spelling in self.rows:
                return Match(
                    ""
                    if spelling.replace("_", " ") == key.replace("_", " ")
                    else "other letter case",
                    (spelling,),
                )
            tags = self.tagged.get(spelling, {})
            if tag in tags:
                return Match("with part of speech", (tags[tag],))
            if tags and tag not in TAGS:
                return (
                    Match("only part of speech", tuple(tags.values()))
                    if len(tags) == 1
                    else AMBIGUOUS
                )
        return NOT_FOUND

    def vector(self, match: Match) -> Reals:
        if len(match.keys) == 1:
            return self.rows[match.keys[0]]
        # Sorted, so that the same words in another order give the very same vector.
        mean: Reals = np.mean(
            as_reals([self.rows[key] for key in sorted(match.keys)], "vectors"), axis=0
        )
        return mean
