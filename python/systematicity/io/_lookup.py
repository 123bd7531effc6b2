"""Joins a word list to its vectors: the key column, edited keys, and coverage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError, sample
from .._files import unprotect, write_new_table
from .._options import ReadOptions
from .._types import Column
from ..lexicon import Origin
from ..tables import CONCEPT, GLOSS, SPELLING, Table, read_table
from ._keys import PLUS, Attempt, Match, Matcher, Plan, attempts, wanted_keys
from .vector_files import Vectors, open_vectors, untagged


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
            vectors=name if name.startswith("hf:") else PurePath(name).name,
        )

    def is_circular(self, words: Sequence[str], rows: Sequence[int]) -> bool:
        """Whether most of these rows got their own spelling's vector, from a source that knows
        spelling. English words do, even by way of their glosses."""
        if not self.vectors.subwords:
            return False
        found = [row for row in rows if self.matches[row].keys]
        spelled_alike = sum(
            words[row].lower() in (untagged(key)[0].lower() for key in self.matches[row].keys)
            for row in found
        )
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


def look_up(
    table: Table,
    word_column: str,
    words: Sequence[str],
    pos: Sequence[str],
    source: Any,
    options: ReadOptions,
) -> Lookup:
    edits = _edited_keys(Path(options.keys)) if options.keys else {}
    entries, planned = {}, {}
    for name in _key_columns(table, word_column, options):
        entries[name] = words if name == word_column else table.columns[name]
        distinct = {
            entry: tuple(attempts(entry, name != word_column)) for entry in set(entries[name])
        }
        planned[name] = [
            edits.get(pair, distinct[pair[1]]) for pair in zip(words, entries[name], strict=True)
        ]
    by_word = all(
        sum(word.lower() == entry.lower() for word, entry in zip(words, cells, strict=True))
        > len(words) / 2
        for cells in entries.values()
    )
    wanted = wanted_keys(
        attempt for plans in planned.values() for plan in set(plans) for attempt in plan
    )
    vectors = open_vectors(source, wanted, options.allow_subwords or not by_word)
    matcher = Matcher(vectors)
    matches = {name: matcher.match_all(plans, pos) for name, plans in planned.items()}
    # One column serves all rows. Mixing them would let a stray concept name pass for a gloss.
    column = max(matches, key=lambda name: len({match.keys for match in matches[name]} - {()}))
    if edits and not edits.keys() & set(zip(words, entries[column], strict=True)):
        raise InputError(
            f"No row of {options.keys} is in {table.source}. Make it with --write-keys, and edit "
            "only its keys."
        )
    lookup = Lookup(column, entries[column], matches[column], matcher, vectors, by_word)
    if options.write_keys:
        _write_keys(lookup, words, Path(options.write_keys))
    return lookup


def _key_columns(table: Table, word_column: str, options: ReadOptions) -> list[str]:
    if options.key is not None:
        return [str(table.find((), options.key))]
    candidates = dict.fromkeys([table.find((), options.concept_column), *CONCEPT, *GLOSS])
    present = [name for name in candidates if name and any(table.columns.get(name, ()))]
    # Numbered concepts would get the vectors of numerals.
    worded = [
        name
        for name in present
        if not all(cell.isdecimal() for cell in table.columns[name] if cell)
    ]
    if present and not worded:
        raise InputError(
            f"{table.source}: {present[0]!r} holds numbers, not meanings. Add a gloss column, or "
            "name the column to look up with --key."
        )
    return worded or [word_column]


def _write_keys(lookup: Lookup, words: Sequence[str], path: Path) -> None:
    import pandas as pd

    rows = [
        (word, entry, PLUS.join(match.keys), match.rule)
        for word, entry, match in zip(words, lookup.entries, lookup.matches, strict=True)
    ]
    write_new_table(pd.DataFrame(rows, columns=["word", "entry", "key", "rule"]), path)


def _edited_keys(path: Path) -> dict[tuple[str, str], Plan]:
    names = ("word", "entry", "key")
    table = read_table(path, names)
    words, entries, keys = (list(map(unprotect, table.column(name))) for name in names)
    edits: dict[tuple[str, str], set[tuple[str, ...]]] = {}
    for word, entry, key in zip(words, entries, keys, strict=True):
        edits.setdefault((word, entry), set()).add(
            tuple(filter(None, map(str.strip, key.split(PLUS))))
        )
    # Rows that differ only by part of speech may have different keys. Each then finds its own.
    return {
        pair: tuple(Attempt("from the table of keys", parts) for parts in sorted(choices))
        for pair, choices in edits.items()
    }
