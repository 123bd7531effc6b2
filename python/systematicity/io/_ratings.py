"""Reads people's ratings of words."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING

from .._errors import InputError, sample
from .._types import FilePath
from ..phonology import composed
from ..tables import SPELLING, open_table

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
    gathered = defaultdict(list)
    for spelling, value in zip(table.columns[word], table.numbers(rating), strict=True):
        if math.isfinite(value):
            gathered[composed(spelling).lower()].append(value)
    return {spelling: math.fsum(values) / len(values) for spelling, values in gathered.items()}
