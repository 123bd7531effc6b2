"""Divides words into strata by their columns."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._arrays import number_labels
from .._errors import InputError, check_count
from .._types import Indices
from ..lexicon._lexicon import Lexicon
from ..lexicon._names import column_name
from ..lexicon.wordlists._numbers import mostly_numbers, why_not_numeric

#: Whole numbers with up to this many values, such as syllable counts, are categories.
MOST_CATEGORIES = 40


def strata_of(
    lexicon: Lexicon, names: Sequence[str], bands: int
) -> tuple[NDArray[np.uint32] | None, tuple[str, ...]]:
    """Each word's stratum, and the names of the columns that were cut into bands."""
    bands = check_count("bands", bands, 2, 1000)
    parts = {name: _bands(lexicon, name, bands) for name in names}
    levels = [lexicon.classes(name) if cut is None else cut for name, cut in parts.items()]
    # A file's own length may count letters where the forms are phones. Both are then held.
    levels += [lexicon.lengths for name in names if column_name(name) == "length"]
    strata = (
        number_labels(zip(*(level.tolist() for level in levels), strict=True)).astype(np.uint32)
        if levels
        else None
    )
    return strata, tuple(name for name, cut in parts.items() if cut is not None)


def _bands(lexicon: Lexicon, name: str, bands: int) -> Indices | None:
    """None for a column of categories."""
    values, count = lexicon.column(name), lexicon.classes(name).max() + 1
    if count <= bands or column_name(name) == "length":
        return None
    if values.dtype == object:
        if count > MOST_CATEGORIES and mostly_numbers(values.tolist()):
            raise InputError(
                f"{name!r} cannot be cut into bands, since {why_not_numeric(values.tolist())}."
            )
        return None
    finite = values[np.isfinite(values)]
    if count <= MOST_CATEGORIES and np.all(finite % 1 == 0):
        return None
    edges = np.quantile(finite, np.arange(1, bands) / bands)
    # A value that fills a band by itself, as a frequency of 0 may, stays apart from both sides.
    repeated = edges[1:][edges[1:] == edges[:-1]]
    return np.where(
        np.isnan(values), -1, 2 * np.searchsorted(edges, values) + np.isin(values, repeated)
    )
