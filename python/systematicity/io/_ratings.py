"""Reads people's ratings of words."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from .._errors import InputError, sample
from .._types import FilePath
from ..tables import SPELLING, open_table
from ._join import rows_by_word

if TYPE_CHECKING:
    import pandas as pd

RATING_NAMES = ("rating", "iconicity", "score", "mean", "mean_rating", "rating_mean")


def read_ratings(
    ratings: FilePath | pd.DataFrame | Mapping[str, float], column: str | None = None
) -> dict[str, float]:
    """Each word's mean rating, by its spelling in lower case."""
    import pandas as pd

    if isinstance(ratings, Mapping | pd.Series):
        ratings = pd.DataFrame(list(ratings.items()), columns=["word", "rating"])
    table = open_table(ratings, [*RATING_NAMES, column or "rating"])
    word, rating = table.find(SPELLING), table.find(RATING_NAMES, column)
    if word is None or rating is None:
        raise InputError(
            f"{table.source} needs a 'word' and a 'rating' column, but has "
            f"{sample(table.columns, 20)}. Name the ratings with --ratings-column."
        )
    numbers, means = table.numbers(rating), {}
    for spelling, rows in rows_by_word(table.columns[word]).items():
        if values := [numbers[row] for row in rows if math.isfinite(numbers[row])]:
            means[spelling] = math.fsum(values) / len(values)
    return means
