"""Divides words into strata by their columns."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._arrays import number_labels
from .._errors import InputError, check_count
from .._types import Indices
from ..lexicon._lexicon import Lexicon
from ..lexicon.wordlists._numbers import why_not_numeric

#: Whole numbers with up to this many values, such as syllable counts, are categories.
MOST_CATEGORIES = 40


def strata_of(lexicon: Lexicon, names: Sequence[str], bands: int) -> NDArray[np.uint32] | None:
    bands = check_count("bands", bands, 2, 1000)
    parts = [_levels(lexicon, name, bands).tolist() for name in names]
    return number_labels(zip(*parts, strict=True)).astype(np.uint32) if parts else None


def _levels(lexicon: Lexicon, name: str, bands: int) -> Indices:
    classes = lexicon.classes(name)
    if classes.max() < bands or name == "length":
        return classes
    values = lexicon.column(name)
    if values.dtype == object:
        if (
            sum(str(value)[-1:].isdecimal() and not str(value)[0].isalpha() for value in values)
            > len(values) / 2
        ):
            raise InputError(
                f"{name!r} cannot be cut into bands, since {why_not_numeric(values.tolist())}."
            )
        return classes
    known = np.isfinite(values)
    if classes.max() < MOST_CATEGORIES and np.all(values[known] % 1 == 0):
        return classes
    edges = np.quantile(values[known], np.arange(1, bands) / bands)
    # A value that fills a band by itself, as a frequency of 0 may, stays apart from both sides.
    repeated = edges[1:][edges[1:] == edges[:-1]]
    return np.where(known, 2 * np.searchsorted(edges, values) + np.isin(values, repeated), -1)
