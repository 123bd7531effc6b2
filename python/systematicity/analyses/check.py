"""What was read? A word list as the tests will see it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._errors import InputError
from .._result import Result, Summary
from ..lexicon import Lexicon, check_lexicon

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHOWN_WORDS, SHOWN_SEGMENTS, SHOWN_NAMES = 10, 120, 20
#: A segment is rare if only one word has it, or up to this share of them.
RARE_SHARE = 0.002


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CheckResult(Result):
    """The result of `check`.

    Attributes:
        table: Every word that was kept, with its language, its segments, and its vector's key.
        columns: Each column's role, and whether it holds numbers or text.
        form: The column that is compared.
        notation: How it was found to be written.
        inventory: Each segment, the number of words that have it, one of them, and whether it is
            rare.
        languages: The number of words in each language.
        coverage: The share of words that had a vector, if any were looked up.
        left_out: Each word that was dropped and each part that was cut, with the reason.
        notes: Anything else that the reader found.
    """

    title = "A word list as it was read"

    table: pd.DataFrame
    columns: pd.DataFrame
    form: str
    notation: str
    inventory: pd.DataFrame
    languages: dict[str, int]
    coverage: float | None
    left_out: pd.DataFrame
    notes: tuple[str, ...]

    def summary(self) -> Summary:
        common, rare = (self.inventory[self.inventory["rare"] == flag] for flag in (False, True))
        rarest = [f"{_shown(row.segment)} in {row.example}" for row in rare[::-1].itertuples()]
        sizes = [f"{name} ({count:,})" for name, count in self.languages.items() if name]
        rows = [
            ("words", f"{len(self.table):,}"),
            ("languages", f"{len(sizes):,}: {_listed(sizes)}" if sizes else "none is named"),
            ("form", self.form),
            ("notation", self.notation),
            ("inventory", f"{len(self.inventory):,} segments"),
            ("common", _listed(list(map(_shown, common["segment"])), SHOWN_SEGMENTS, " ")),
            ("rare", _listed(rarest)),
        ]
        if self.coverage is not None:
            rows.append(("vectors", f"found for {self.coverage:.1%} of the words"))
        reasons = self.left_out.groupby("reason", sort=False)["word"]
        rows += [
            ("left out", f"{len(words):,} {reason}: {_listed(words.tolist(), 5)}")
            for reason, words in reasons
        ] or [("left out", "none")]
        return rows + [("note", note) for note in self.notes[:SHOWN_NAMES]]

    def preview(self) -> pd.DataFrame:
        """Words from all through the list."""
        places = np.linspace(0, len(self.table) - 1, min(len(self.table), SHOWN_WORDS))
        return self.table.iloc[places.round().astype(int)]

    def _tables(self) -> list[pd.DataFrame]:
        return [self.columns, self.preview()]

    def plot(self) -> Figure:
        from .. import plots

        top = self.inventory.head(60)
        return plots.bars(
            dict(zip(top["segment"], top["words"], strict=True)), "Words that have it"
        )


def check(lexicons: Lexicon | Mapping[str, Lexicon]) -> CheckResult:
    """Show how a word list was read, before any test is run on it.

    Args:
        lexicons: One lexicon, or several by language as `read_lexicons` gives them.

    Returns:
        The role of each of the `columns`, the `notation`, a `table` of the words as segments with
        their keys, the `inventory` of segments, the `languages`, and what was `left_out`.

    Example:
        >>> import pandas as pd, systematicity as sy
        >>> result = sy.check(sy.read_lexicon(pd.DataFrame({"form": ["kw~ata", "5aN3"]})))
        >>> result.notation, result.table.segments.tolist()
        ('ASJP code', ['kw~ a t a', '5 a N 3'])
    """
    if not isinstance(lexicons, Mapping):
        check_lexicon(lexicons)
        lexicons = {lexicons.origin.language or "": lexicons}
    if not lexicons:
        raise InputError("There is no lexicon to check.")
    for lexicon in lexicons.values():
        check_lexicon(lexicon)
    origins = {name: lexicon.origin for name, lexicon in lexicons.items()}
    first, unnamed = next(iter(lexicons.values())), [] if any(lexicons) else ["language"]
    left_out = [(name, one.word, one.reason) for name in origins for one in origins[name].left_out]
    notations = (origin.written_in or origin.units for origin in origins.values())
    coverages = [origin.coverage for origin in origins.values() if origin.key]
    return CheckResult(
        table=_words(lexicons).drop(columns=unnamed),
        columns=_columns(first),
        form=first.origin.form,
        notation="; ".join(dict.fromkeys(notations)),
        inventory=_inventory(lexicons),
        languages={name: len(lexicon) for name, lexicon in lexicons.items()},
        coverage=float(np.mean(coverages)) if coverages else None,
        left_out=pd.DataFrame(left_out, columns=["language", "word", "reason"]).drop(
            columns=unnamed
        ),
        notes=tuple(dict.fromkeys(note for origin in origins.values() for note in origin.notes)),
    )


def _words(lexicons: Mapping[str, Lexicon]) -> pd.DataFrame:
    table: dict[str, list[str]] = {"language": [], "word": [], "segments": []}
    for name, lexicon in lexicons.items():
        table["language"] += [name] * len(lexicon)
        table["word"] += lexicon.words
        table["segments"] += (" ".join(map(_shown, form)) for form in lexicon.forms)
    further = {
        "concept": [lexicon.concepts for lexicon in lexicons.values()],
        "key": [lexicon.columns.get("vector_key") for lexicon in lexicons.values()],
    }
    for name, columns in further.items():
        if any(column is not None for column in columns):
            table[name] = [
                cell
                for column, lexicon in zip(columns, lexicons.values(), strict=True)
                for cell in ([""] * len(lexicon) if column is None else column)
            ]
    return pd.DataFrame(table)


def _columns(lexicon: Lexicon) -> pd.DataFrame:
    roles = lexicon.origin.roles or dict.fromkeys(lexicon.columns, "")
    rows = [
        (name, role or "for filters and controls", _kind(lexicon, name))
        for name, role in roles.items()
    ]
    return pd.DataFrame(rows, columns=["column", "role", "holds"])


def _kind(lexicon: Lexicon, column: str) -> str:
    return "text" if lexicon.columns[column].dtype == object else "numbers"


def _inventory(lexicons: Mapping[str, Lexicon]) -> pd.DataFrame:
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for lexicon in lexicons.values():
        distinct = list(map(dict.fromkeys, lexicon.forms))
        counts.update(segment for segments in distinct for segment in segments)
        if len(examples) < len(counts):
            for word, segments in zip(lexicon.words, distinct, strict=True):
                for segment in segments:
                    examples.setdefault(segment, word)
    most = max(1, RARE_SHARE * sum(map(len, lexicons.values())))
    rows = [(one, count, examples[one], count <= most) for one, count in counts.most_common()]
    return pd.DataFrame(rows, columns=["segment", "words", "example", "rare"])


def _shown(segment: object) -> str:
    return "␣" if segment == " " else str(segment)


def _listed(items: list[str], most: int = SHOWN_NAMES, separator: str = ", ") -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + more or "none"
