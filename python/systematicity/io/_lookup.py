"""Joins a word list to its vectors: the key column, edited keys, and coverage."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError, sample
from .._files import unprotect, write_new_table
from .._options import ReadOptions
from .._types import Column
from ..lexicon import Origin
from ..phonology import Notation, with_casing
from ..tables import GLOSS, SPELLING, Table, read_table
from ._keys import (
    PLUS,
    Attempt,
    Match,
    Matcher,
    Plan,
    gloss_attempts,
    sentence_attempts,
    wanted_keys,
    word_attempts,
)
from ._roles import Roles, key_columns
from .vector_files import Vectors, embeds_sentences, open_vectors, untagged

_SPELLING = Notation("letters")


@dataclass(frozen=True)
class Lookup:
    column: str
    entries: Sequence[str]
    matches: Sequence[Match]
    matcher: Matcher
    vectors: Vectors
    #: Whether the words themselves were looked up, and not their meanings in another language.
    by_word: bool

    def columns(self) -> dict[str, Column]:
        return {
            "vector_key": np.array([PLUS.join(match.keys) for match in self.matches], object),
            "vector_rule": np.array([match.rule for match in self.matches], object),
        }

    def vectors_at(self, rows: Sequence[int]) -> ArrayLike:
        return [self.matcher.vector(self.matches[row]) for row in rows] or np.empty((0, 1))

    def recorded_in(self, origin: Origin, rows: Sequence[int]) -> Origin:
        name = self.vectors.name
        return replace(
            origin,
            key=self.column,
            coverage=sum(bool(self.matches[row].keys) for row in rows) / len(rows),
            vectors=_shown(name),
        )

    def is_circular(self, words: Sequence[str], rows: Sequence[int]) -> bool:
        """Whether most of these rows got their own spelling's vector, from a source that knows
        spelling. English words do, even by way of their glosses."""
        if not self.vectors.subwords:
            return False
        found = [row for row in rows if self.matches[row].keys]
        spelled_alike = sum(_holds_word(self.matches[row].keys, words[row]) for row in found)
        return self.by_word or self.column in SPELLING or spelled_alike > len(found) / 2

    def check_coverage(self, rows: Sequence[int], source: str, least: float) -> None:
        found = sum(bool(self.matches[row].keys) for row in rows)
        if found and found >= least * len(rows):
            return
        lost = dict.fromkeys(self.entries[row] for row in rows if not self.matches[row].keys)
        reasons = {self.matches[row].rule for row in rows if not self.matches[row].keys}
        raise InputError(
            f"Only {found:,} of the {len(rows):,} words in {source} have a vector in "
            f"{self.vectors.name}. Column {self.column!r} has words "
            f"{' or '.join(sorted(reasons))}: {sample(lost)}."
            + (
                f" The vectors' keys look like {sample(self.vectors.examples)}."
                if self.vectors.examples
                else ""
            )
            + " Check that both are in one language, look up another column with --key, or lower "
            "--min-coverage."
        )


def _shown(name: str) -> str:
    """A model's name, or a file's without the folders that lead to it."""
    scheme, _, rest = name.partition(":")
    if scheme not in ("hf", "sentence"):
        return PurePath(name).name
    return f"{scheme}:{PurePath(rest).name}" if PurePath(rest).is_absolute() else name


def _holds_word(keys: Sequence[str], word: str) -> bool:
    pattern = rf"(?<![^\W_]){re.escape(word.lower())}(?![^\W_])"
    texts = (untagged(key)[0].lower() for key in keys)
    return any(word.lower() in text and re.search(pattern, text) for text in texts)


def look_up(
    table: Table,
    roles: Roles,
    spelling: Notation,
    words: Sequence[str],
    pos: Sequence[str],
    source: Any,
    options: ReadOptions,
) -> Lookup:
    edits = _edited_keys(Path(options.keys), spelling) if options.keys else {}
    listed = table.columns[roles.word]
    columns, is_whole = key_columns(table, roles, options), embeds_sentences(source)
    if is_whole:
        # A sentence model has a vector for anything, so coverage cannot choose among columns.
        columns = [min(columns, key=lambda name: _sentence_rank(name, roles, options))]
    entries, planned = {}, {}
    for name in columns:
        cells = table.columns[name]
        entries[name] = words if name == roles.word else cells
        attempts = (
            partial(word_attempts, spelling=spelling) if name == roles.word else gloss_attempts
        )
        plans = {
            cell: tuple((sentence_attempts if is_whole else attempts)(cell)) for cell in set(cells)
        }
        planned[name] = list(map(plans.__getitem__, cells))
        if edits:
            rows = zip(listed, cells, words, entries[name], planned[name], strict=True)
            planned[name] = [
                edits.get((word, cell), edits.get((bare_word, entry), plan))
                for word, cell, bare_word, entry, plan in rows
            ]
    by_word = all(
        sum(word.lower() == entry.lower() for word, entry in zip(words, cells, strict=True))
        > len(words) / 2
        for cells in entries.values()
    )
    tried = [attempt for plans in planned.values() for plan in set(plans) for attempt in plan]
    wanted = {key for attempt in tried for key in attempt.keys} if is_whole else wanted_keys(tried)
    vectors = open_vectors(source, wanted, options.allow_subwords or not by_word)
    matcher = Matcher(vectors)
    matches = {
        name: matcher.match_all(plans, pos, with_casing(_SPELLING, entries[name]).has_dotless_i)
        for name, plans in planned.items()
    }
    # One column serves all rows. Mixing them would let a stray concept name pass for a gloss.
    column = max(matches, key=lambda name: len({match.keys for match in matches[name]} - {()}))
    pairs = [*zip(words, entries[column], strict=True)] if edits else []
    if edits and edits.keys().isdisjoint(
        [*pairs, *zip(listed, table.columns[column], strict=True)]
    ):
        raise InputError(
            f"No row of {options.keys} is in {table.source}. Make it with --write-keys, and edit "
            "only its keys."
        )
    lookup = Lookup(column, entries[column], matches[column], matcher, vectors, by_word)
    if options.write_keys:
        _write_keys(lookup, listed, table.columns[column], Path(options.write_keys))
    return lookup


def _sentence_rank(column: str, roles: Roles, options: ReadOptions) -> int:
    """A gloss says more than a concept's label, unless the user named that."""
    if options.concept_column is not None and column == roles.concept:
        return -1
    return GLOSS.index(column) if column in GLOSS else len(GLOSS)


def _write_keys(lookup: Lookup, words: Sequence[str], entries: Sequence[str], path: Path) -> None:
    import pandas as pd

    rows = [
        (word, entry, PLUS.join(match.keys), match.rule)
        for word, entry, match in zip(words, entries, lookup.matches, strict=True)
    ]
    write_new_table(pd.DataFrame(rows, columns=["word", "entry", "key", "rule"]), path)


def _edited_keys(path: Path, spelling: Notation) -> dict[tuple[str, str], Plan]:
    """By word and entry, as they are written there and also without their annotation."""
    names = ("word", "entry", "key")
    table = read_table(path, names)
    words, entries, keys = (list(map(unprotect, table.column(name))) for name in names)
    edits: dict[tuple[str, str], set[tuple[str, ...]]] = {}
    for word, entry, key in zip(words, entries, keys, strict=True):
        edits.setdefault((word, entry), set()).add(
            tuple(filter(None, map(str.strip, key.split(PLUS))))
        )
    # Rows that differ only by part of speech may have different keys. Each then finds its own.
    plans = {
        pair: tuple(Attempt("from the table of keys", parts) for parts in sorted(choices))
        for pair, choices in edits.items()
    }
    for (word, entry), plan in list(plans.items()):
        bare = spelling.entry(word).name
        plans.setdefault((bare, bare if entry == word else entry), plan)
    return plans
