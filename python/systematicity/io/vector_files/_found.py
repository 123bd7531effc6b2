"""The vectors that a source had for the wanted keys."""

from collections.abc import Collection
from dataclasses import dataclass, field

from ..._types import Reals

TAGS = frozenset(
    [
        *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
        *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
    ]
)


@dataclass
class Vectors:
    """The rows that were found, by key."""

    name: str
    rows: dict[str, Reals] = field(default_factory=dict)
    #: A few of the source's keys, for messages.
    examples: list[str] = field(default_factory=list)
    #: Whether the vectors were built from spelling, as fastText's and a subword model's are.
    subwords: bool = False


def untagged(key: str) -> tuple[str, str | None]:
    """`печь_NOUN` is `печь` and `NOUN`."""
    word, _, tag = key.rpartition("_")
    return (word, tag) if word and tag in TAGS else (key, None)


def is_wanted(key: str, wanted: Collection[str] | None) -> bool:
    """With or without its tag. None wants every key."""
    return wanted is None or key in wanted or untagged(key)[0] in wanted
