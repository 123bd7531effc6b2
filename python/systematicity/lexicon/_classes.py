"""The one rule that turns a column into classes of words, for `within`, `by` and `given`."""

from dataclasses import dataclass, replace

import numpy as np

from .._arrays import number_labels
from .._errors import InputError, check_count
from .._types import Column, Indices, Mask
from ..tables import is_missing, mostly_numbers, why_not_numeric
from ._lexicon import Lexicon

DEFAULT_BANDS = 10
MOST_BANDS = 1000
#: Whole numbers with up to this many values, such as syllable counts, are categories.
MOST_CATEGORIES = 40


@dataclass(frozen=True, eq=False)
class Classes:
    """Each word's class, numbered from 0. Words with no value form one class."""

    column: str
    values: Column
    numbers: Indices
    #: How many bands the column was cut into, if it was.
    bands: int | None = None

    @classmethod
    def of(cls, lexicon: Lexicon, name: str, bands: int | None) -> "Classes":
        wanted = DEFAULT_BANDS if bands is None else check_count("bands", bands, 2, MOST_BANDS)
        values, numbers = lexicon.column(name), lexicon.classes(name)
        distinct = len(np.unique(numbers))
        if values.dtype == object:
            if distinct > MOST_CATEGORIES:
                _refuse_mistyped_numbers(name, values)
            return cls(name, values, numbers)
        is_form_length = np.array_equal(values, lexicon.lengths)
        if distinct <= wanted or is_form_length or _are_categories(values, bands is not None):
            return cls(name, values, numbers)
        return cls(name, values, _cut(values, wanted, values), wanted)

    def cut(self, bands: int, rows: Indices) -> "Classes":
        """The column in bands that are of equal size among these rows, whatever its numbers."""
        if self.values.dtype == object:
            raise InputError(f"bands has nothing to cut, since {self.column!r} is text.")
        bands = check_count("bands", bands, 2, MOST_BANDS)
        return replace(self, numbers=_cut(self.values, bands, self.values[rows]), bands=bands)

    @property
    def has_value(self) -> Mask:
        return ~np.array(list(map(is_missing, self.values.tolist())), bool)

    def groups(self, rows: Indices) -> dict[str, Indices]:
        """The places in `rows` of each class, by its name. Words with no value are in none."""
        numbers = self.numbers[rows]
        order = np.argsort(numbers, kind="stable")
        groups = {}
        for places in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
            values = self.values[rows[places]]
            if not is_missing(values[0]):
                name = (
                    " to ".join(map(_short, (values.min(), values.max())))
                    if self.bands
                    else str(values[0])
                )
                groups[name] = places
        return groups


def _short(number: float) -> str:
    """To eight digits, which still tells two bands apart."""
    return str(float(f"{number:.8g}") if isinstance(number, float) else number)


def _refuse_mistyped_numbers(name: str, values: Column) -> None:
    cells = [str(value) for value in values if not is_missing(value)]
    if mostly_numbers(cells) and not all(map(str.isdecimal, cells)):
        raise InputError(f"{name!r} cannot be cut into bands, since {why_not_numeric(cells)}.")


def _are_categories(values: Column, bands_requested: bool) -> bool:
    """A few whole numbers are. So are codes, most of which repeat. Most counts do not."""
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if np.any(distinct % 1):
        return False
    are_codes = 2 * int(np.sum(counts > 1)) > len(distinct)
    return len(distinct) <= MOST_CATEGORIES or (are_codes and not bands_requested)


def _cut(values: Column, bands: int, among: Column) -> Indices:
    edges = np.quantile(among[np.isfinite(among)], np.arange(1, bands) / bands)
    # A value that fills a band by itself, as a frequency of 0 may, stays apart from both sides.
    repeated = edges[1:][edges[1:] == edges[:-1]]
    places = 2 * np.searchsorted(edges, values) + np.isin(values, repeated)
    return number_labels(np.where(np.isnan(values), -1, places).tolist())
