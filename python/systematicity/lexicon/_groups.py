"""Groups of words that share an affix, a sequence or a column's value."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import get_args

import numpy as np

from .._errors import InputError, check_choice, check_count, refuse_together
from .._options import Side
from .._types import Floats, Form, Indices
from ..phonology import MOST_SEGMENTS, Notation, composed, spelled
from ._design import Design
from ._glosses import glossed
from ._lexicon import Lexicon

Groups = dict[str, Indices]
EXAMPLES = 5


def by_affix(forms: Sequence[Form], length: int, side: Side, spaced: bool = False) -> Groups:
    """With `spaced`, a label has spaces between its segments even where it needs none."""
    check_choice("side", side, get_args(Side))
    length = check_count("length", length, 1, MOST_SEGMENTS)
    rows = defaultdict(list)
    for row, form in enumerate(forms):
        if len(form) >= length:
            rows[tuple(form[:length] if side == "prefix" else form[-length:])].append(row)
    # t + s + a and ts + a would otherwise get one name.
    glue = " " if spaced or len(set(map(spelled, rows))) < len(rows) else ""
    label = "{}-" if side == "prefix" else "-{}"
    return {label.format(glue.join(affix)): np.array(members) for affix, members in rows.items()}


def grouped(design: Design, length: int | None, side: Side | None) -> tuple[Groups, str]:
    """The groups among the words that count, and what they are grouped by."""
    if design.grouping is None:
        length, side = 2 if length is None else length, "prefix" if side is None else side
        return by_affix(design.words.forms, length, side), f"{side} of {length}"
    refuse_together("by", "Words are grouped by a column or by an affix.", length=length, side=side)
    return design.grouping.groups(design.rows), design.grouping.column


def by_patterns(lexicon: Lexicon, patterns: Iterable[str]) -> Groups:
    """`gl-` starts a form, `-mp` ends one, and `-str-` or `str` stands anywhere."""
    marked = ["\0" + "\0".join(form) + "\0" for form in lexicon.forms]
    alphabet = set("".join(marked))
    name = lexicon.origin.notation or "letters"
    groups, typed = {}, Notation(name)
    for pattern in map(str.strip, patterns):
        text = composed(pattern.strip("-–"))
        if not text.strip():
            raise InputError(f"{pattern!r} is not a pattern. Write one like gl-, -mp or -str-.")
        if not set(text.replace(" ", "")) <= alphabet:
            text = " ".join(spelled(typed.form(part)) for part in text.split())
        if lacking := [symbol for symbol in text.replace(" ", "") if symbol not in alphabet]:
            segments = sorted(set(chain.from_iterable(lexicon.forms)))
            raise InputError(
                f"No word has {lacking[0]!r}, as the pattern {pattern!r} does. The forms are "
                f"written with {' '.join(segments[:150])}"
            )
        # Segments may be written together. Spaces say where they divide.
        body = (
            "\0".join(map(re.escape, text.split()))
            if " " in text
            else "\0?".join(map(re.escape, text))
        )
        opens, closes = pattern[0] in "-–", pattern[-1] in "-–"
        start, end = "^" if closes and not opens else "", "$" if opens and not closes else ""
        search = re.compile(f"{start}\0{body}\0{end}").search
        groups[pattern] = np.flatnonzero([search(form) is not None for form in marked])
    return groups


def examples(lexicon: Lexicon, rows: Indices, merits: Floats) -> str:
    if len(rows) > EXAMPLES:
        # Sorting only those that can be among the best is much quicker for a whole lexicon.
        is_likely = merits >= np.partition(merits, -EXAMPLES)[-EXAMPLES]
        rows, merits = rows[is_likely], merits[is_likely]
    best = rows[np.argsort(-merits, kind="stable")[:EXAMPLES]]
    return ", ".join(glossed(lexicon, best))


def neighbours(lexicon: Lexicon, members: Indices, nearness: Floats, among: Indices) -> str:
    """The words outside a group that are nearest to its meaning, and so hint at it."""
    others = np.setdiff1d(among, members, assume_unique=True)
    return examples(lexicon, others, nearness[others])
