"""Finds the ratings that a study predicts from sounds."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

import pandas as pd

from ..._errors import InputError
from ..._types import FilePath
from ...io import with_columns
from ...lexicon import Lexicon, listed_columns, name_and_kind

#: The names of columns, or a table whose columns they all are.
Ratings = Sequence[str] | FilePath | pd.DataFrame
MOST_RATINGS = 40
_ROW_NUMBERS = re.compile(r"(?:.*_)?id|(?:joined_)?(?:no|nr|index|row|unnamed_0|column_1|)")


def rated(lexicon: Lexicon, ratings: Ratings) -> tuple[Lexicon, dict[str, str]]:
    """The lexicon with the ratings, and for each column how `symbolism` is to name it."""
    if isinstance(ratings, str) and not _is_file(ratings):
        ratings = listed_columns(lexicon, ratings)
    if isinstance(ratings, str | os.PathLike | pd.DataFrame):
        lexicon = with_columns(lexicon, ratings)
        ratings = [name for name in lexicon.origin.joined if not _ROW_NUMBERS.fullmatch(name)]
    if len(ratings) > MOST_RATINGS:
        raise InputError(
            f"There are {len(ratings):,} ratings, and the limit is {MOST_RATINGS}. Join the table "
            "with --columns, and name some of its columns in --ratings."
        )
    named = {}
    for text in ratings:
        name, kind = name_and_kind(lexicon, text)
        # A rating is an amount, even on a scale of a few whole numbers.
        is_amount = lexicon.column(name).dtype != object and kind is None
        named[name] = f"{name}:number" if is_amount else text
    return lexicon, named


def _is_file(text: str) -> bool:
    return text.lower().endswith((".csv", ".tsv", ".txt", ".xlsx")) or os.path.isfile(text)  # noqa: PTH113
