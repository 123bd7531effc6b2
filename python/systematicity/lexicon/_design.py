"""Which words of a lexicon count in a test, and which of them may trade meanings."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .._arrays import crossed, number_labels
from .._errors import InputError
from .._options import Within
from .._result import Summary
from .._types import Column, Indices, Mask
from ..phonology import spelled
from ..stats import Strata
from ..tables import column_name, is_missing
from ._classes import Classes
from ._described import Described
from ._lexicon import SYNONYM, Lexicon, require_vectors, select_all
from ._meanings import check_varied, first_with_vector
from ._origin import FromLexicon, Origin
from ._representatives import lot, representatives

#: With fewer arrangements than this, a result says how small its p can be.
FEW_ARRANGEMENTS = 200
LITTLE_TO_SHUFFLE = "Holding"
_HOLD_LESS = "Use more words, or hold less, as mantel does with within=None (--within none)."


@dataclass(frozen=True, eq=False, kw_only=True)
class Design:
    """The arrays here have an entry for every word of `lexicon`, whether it counts or not."""

    lexicon: Lexicon
    #: The words that pass each rule, by the reason that the others are left out.
    passing: dict[str, Mask]
    #: Words of one class are alike in every column of `within`.
    classes: Indices
    #: Related words have one number.
    units: Indices
    #: The classes of the column that words are grouped by.
    grouping: Classes | None
    within: tuple[str, ...]
    #: The columns that were cut into bands, and into how many.
    bands: dict[str, int]
    unit: str | None
    #: The meanings, where they are not vectors.
    described: Described | None

    @classmethod
    def of(
        cls,
        lexicon: Lexicon,
        *,
        within: Within = "auto",
        bands: int | None = None,
        unit: str | None = None,
        by: str | None = None,
        first_listed: bool = False,
        described: Described | None = None,
        counts_repeats: bool = False,
    ) -> Design:
        """With `first_listed`, the first word with each vector counts, whatever its key. With
        `counts_repeats`, a word counts again each time that it is listed."""
        if described is None:
            check_varied(require_vectors(lexicon))
        # What is itself the meaning cannot also be held.
        rated = described.names[0] if described and described.kinds == ("category",) else None
        names = _held_columns(lexicon, within, by or rated)
        columns = {name: Classes.of(lexicon, name, bands) for name in (*names, *filter(None, [by]))}
        banded = {name: column.bands for name, column in columns.items() if column.bands}
        if bands is not None and not banded:
            raise InputError(
                "bands has nothing to cut. Name a numeric column with more values, such as "
                "frequency, in within, or leave bands out."
            )
        levels = [columns[name].numbers for name in names]
        # A file's own length may count letters where the forms are phones. Both are then held.
        if "length" in map(column_name, names):
            levels.append(lexicon.lengths)
        units = np.arange(len(lexicon))
        if unit is not None:
            units = related_by(lexicon.column(_with_values(lexicon, unit)))
        if described is None:
            passing = _independent_words(lexicon, units, unit, first_listed)
        else:
            passing = described.passing(lexicon, counts_repeats)
        design = cls(
            lexicon=lexicon,
            passing=passing,
            described=described,
            classes=crossed(levels, len(lexicon)),
            units=units,
            grouping=columns[by] if by else None,
            within=names,
            bands=banded,
            unit=unit,
        )
        if described:
            return design.one_of_each(units, unit) if unit else design
        # Synonyms can hide that all the distinct vectors are equally far apart.
        if len(design.rows) < len(lexicon):
            check_varied(require_vectors(design.words))
        return design

    def holding(self, within: Within) -> Design:
        """The same words, with other columns held."""
        other = Design.of(self.lexicon, within=within, described=self.described)
        return replace(self, classes=other.classes, within=other.within, bands=other.bands)

    def without(self, rows: Indices, reason: str) -> Design:
        """The same, with these rows of `lexicon` left out too."""
        keep = self.passing.get(reason, np.ones(len(self.lexicon), bool)).copy()
        keep[rows] = False
        return replace(self, passing=self.passing | {reason: keep})

    def one_of_each(self, groups: Indices, shared: str = "group") -> Design:
        """The same, with one word counted for each of these groups of linked words."""
        if self.described is None:
            return replace(self, passing=_independent_words(self.lexicon, groups, shared, False))
        forms, rows = self.lexicon.forms, self.rows

        def rank(place: int) -> tuple[int, bytes]:
            form = forms[rows[place]]
            return len(form), lot((self.lexicon.words[rows[place]], spelled(form)))

        others = representatives(groups[rows], rank) != np.arange(len(rows))
        return self.without(rows[others], f"sharing another word's {shared}")

    @cached_property
    def rows(self) -> Indices:
        """Where the words that count stand in `lexicon`."""
        return np.flatnonzero(np.logical_and.reduce(list(self.passing.values())))

    @cached_property
    def words(self) -> Lexicon:
        """The words that count."""
        return select_all(self.lexicon, self.passing)

    @cached_property
    def strata(self) -> Strata:
        """The stratum of each word that counts, unless all are in one."""
        return as_strata(self.classes[self.rows])

    def check_shuffles(self) -> Origin:
        """Refuses strata that allow no shuffle. The origin says so if they allow few."""
        if self.strata is None:
            return self.words.origin
        sizes, held = np.bincount(self.strata), " and ".join(self.within)
        movable = sizes[sizes > 1]
        if not len(movable):
            raise InputError(
                f"No two words are alike in {held}: every stratum has one member, so nothing can "
                f"be shuffled. {_HOLD_LESS}"
            )
        # The caps keep the product small, and leave it exact wherever it is few.
        arrangements = math.prod(map(math.factorial, movable[:20].clip(max=20).tolist()))
        if arrangements >= FEW_ARRANGEMENTS and 2 * movable.sum() >= len(self.rows):
            return self.words.origin
        note = (
            f"{LITTLE_TO_SHUFFLE} {held} leaves little to shuffle: {movable.sum():,} of the "
            f"{len(self.rows):,} words can trade meanings"
        )
        if arrangements < FEW_ARRANGEMENTS:
            note += f", in {arrangements} arrangements, so p is at least 1/{arrangements}"
        return self.words.origin.noting([f"{note}. {_HOLD_LESS}"])

    @property
    def settings(self) -> dict[str, Any]:
        """The fields of `FromDesign` that the design decides."""
        return {"within": self.within, "bands": self.bands, "unit": self.unit}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FromDesign(FromLexicon):
    """The part of a result that describes its controls.

    Attributes:
        within: The columns that were held.
        bands: The columns that were cut into bands, and into how many.
        unit: The column of related words, if any.
    """

    within: tuple[str, ...]
    bands: dict[str, int]
    unit: str | None

    def described(self, column: str) -> str:
        return f"{self.bands[column]} bands of {column}" if column in self.bands else column

    def design_summary(self) -> Summary:
        rows = [("within", ", ".join(map(self.described, self.within)) or "nothing is held")]
        if self.unit:
            rows.append(("unit", f"one word for each {self.unit}"))
        return rows


def as_strata(classes: Indices) -> Strata:
    """Numbered from 0 without gaps, or None if all are alike."""
    numbers = number_labels(classes)
    return numbers.astype(np.uint32) if numbers.any() else None


def part_of_speech(lexicon: Lexicon) -> str | None:
    """The column to control for, if the lexicon has more than one part of speech."""
    return "pos" if lexicon.pos is not None and lexicon.classes("pos").any() else None


def _held_columns(lexicon: Lexicon, within: Within, by: str | None) -> tuple[str, ...]:
    if within is None:
        return ()
    held: list[str] = []
    for name in [within] if isinstance(within, str) or not np.iterable(within) else within:
        held += _usual_controls(lexicon, by) if name == "auto" else [_with_values(lexicon, name)]
    return tuple(dict.fromkeys(held))


def _with_values(lexicon: Lexicon, name: str) -> str:
    if len(lexicon) and all(map(is_missing, lexicon.column(name))):
        raise InputError(f"The column {name!r} is empty, so it would control for nothing.")
    return name


def _usual_controls(lexicon: Lexicon, by: str | None) -> list[str]:
    """Length and part of speech, less the one that `by` is, under whatever name."""
    usual = list(filter(None, ["length", part_of_speech(lexicon)]))
    if by is None:
        return usual
    grouping = lexicon.classes(by)
    return [name for name in usual if not np.array_equal(lexicon.classes(name), grouping)]


def related_by(values: Column) -> Indices:
    """Numbers words with equal values alike. A word with no value is related to no other."""
    return number_labels(object() if is_missing(value) else value for value in values.tolist())


def _independent_words(
    lexicon: Lexicon, units: Indices, unit: str | None, first_listed: bool
) -> dict[str, Mask]:
    rows, vectors = np.arange(len(lexicon)), require_vectors(lexicon)
    if unit is None:
        return {
            SYNONYM: first_with_vector(vectors) == rows if first_listed else lexicon.is_distinct()
        }

    def rank(row: int) -> tuple[int, bytes]:
        # The shortest word has the fewest affixes, which would tie it to other roots' words.
        form = lexicon.forms[row]
        return len(form), lot((lexicon.words[row], spelled(form), vectors[row].tobytes()))

    stands_for_unit = representatives(units, rank) == rows
    is_distinct = np.ones(len(lexicon), bool)
    is_distinct[stands_for_unit] = lexicon.select(stands_for_unit, "related").is_distinct()
    return {f"sharing another word's {unit}": stands_for_unit, SYNONYM: is_distinct}
