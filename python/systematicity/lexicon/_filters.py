"""Which words each filter keeps."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from .._errors import InputError
from .._types import Mask
from ._forms import composed, spelled
from .wordlists._numbers import why_not_numeric

if TYPE_CHECKING:
    from ._lexicon import Lexicon

#: Shorter entries turn up inside other forms by chance.
SHORTEST_PART = 3
_CONDITION_NODES = (
    *(
        ast.Expression,
        ast.BoolOp,
        ast.BinOp,
        ast.UnaryOp,
        ast.Compare,
        ast.Name,
        ast.Constant,
        ast.List,
    ),
    *(ast.Tuple, ast.Load, ast.boolop, ast.operator, ast.unaryop, ast.cmpop),
)


def meeting(lexicon: Lexicon, condition: str) -> Mask:
    import pandas as pd

    def refuse(cause: object) -> InputError:
        return InputError(
            f"Cannot filter by {condition!r}: {cause}. An example: frequency > 4 and pos == 'NOUN'"
        )

    try:
        nodes = list(ast.walk(ast.parse(condition.strip(), mode="eval")))
    except SyntaxError as error:
        raise refuse(error.msg) from None
    if not all(isinstance(node, _CONDITION_NODES) for node in nodes):
        raise refuse("only columns, values, comparisons and arithmetic are allowed")
    columns = {node.id: lexicon.column(node.id) for node in nodes if isinstance(node, ast.Name)}
    # pandas would find text unequal to every number, and so drop every word.
    for comparison in (node for node in nodes if isinstance(node, ast.Compare)):
        for sides in pairwise([comparison.left, *comparison.comparators]):
            parts = [part for side in sides for part in ast.walk(side)]
            if any(
                isinstance(part, ast.Constant) and not isinstance(part.value, str) for part in parts
            ):
                for name in (side.id for side in sides if isinstance(side, ast.Name)):
                    if columns[name].dtype == object:
                        raise refuse(
                            f"{name} is not numeric, since "
                            f"{why_not_numeric(columns[name].tolist())}"
                        )
    try:
        keep = np.asarray(pd.DataFrame(columns).eval(condition.strip(), engine="python"))
    except (ValueError, TypeError, KeyError, ArithmeticError, NotImplementedError) as error:
        raise refuse(error) from None
    if keep.dtype != bool or keep.shape != (len(lexicon),):
        raise refuse("it is not true or false of each word")
    return keep


def without_endings(lexicon: Lexicon, endings: str | Iterable[str]) -> Mask:
    listed = endings.split(",") if isinstance(endings, str) else endings
    tails = tuple(filter(None, (composed(ending.strip().lstrip("-")) for ending in listed)))
    pairs = zip(lexicon.words, lexicon.forms, strict=True)
    return np.array(
        [
            not (word.lower().endswith(tails) or spelled(form).endswith(tails))
            for word, form in pairs
        ],
        bool,
    )


def in_script(lexicon: Lexicon, script: str) -> Mask:
    import regex

    try:
        if not script.replace("_", "").isalpha():
            raise regex.error("not a name")
        letters = regex.compile(rf"[\p{{Script_Extensions={script}}}\p{{Mark}}\p{{Lm}}\s'’-]+")
    except regex.error:
        raise InputError(
            f"{script!r} is not a Unicode script, such as Latin or Cyrillic."
        ) from None
    return np.array([bool(letters.fullmatch(word)) for word in lexicon.words], bool)


def single(lexicon: Lexicon) -> Mask:
    return np.array(
        [len(word.replace("-", " ").replace("_", " ").split()) < 2 for word in lexicon.words], bool
    )


def simple(lexicon: Lexicon) -> Mask:
    """True for forms that contain no other entry."""
    entries = set(lexicon.forms)
    sizes = sorted({len(form) for form in entries if len(form) >= SHORTEST_PART})
    return np.array(
        [
            not any(
                form[start : start + size] in entries
                for size in sizes
                if size < len(form)
                for start in range(len(form) - size + 1)
            )
            for form in lexicon.forms
        ],
        bool,
    )
