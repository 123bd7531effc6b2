"""Which words of a lexicon count in a test, and which of them may trade meanings."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from .._arrays import number_labels
from .._errors import InputError
from .._options import Within
from .._result import Summary
from .._types import Column, Indices, Mask
from ..phonology import spelled
from ..stats import Strata
from ..tables import is_missing
from ._described import Described
from ._held import Held, with_values
from ._lexicon import SYNONYM, Lexicon, concepts_or_keys, require_vectors, select_all
from ._meanings import check_varied, first_with_vector
from ._origin import FromLexicon, Origin
from ._representatives import lot, representatives

#: With fewer arrangements than this, a result says how small its p can be.
FEW_ARRANGEMENTS = 200
_HOLD_LESS = "Use more words, or hold less, as mantel does with within=None (--within none)."


@dataclass(frozen=True, eq=False, kw_only=True)
class Design(Held):
    """The arrays here have an entry for every word of `lexicon`, whether it counts or not."""

    lexicon: Lexicon
    #: The words that pass each rule, by the reason that the others are left out.
    passing: dict[str, Mask]
    #: Related words have one number.
    units: Indices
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
        """With `first_listed`, the first word with each vector counts, and no other rule applies.
        With `counts_repeats`, so does a described word each time that it is listed."""
        if described is None:
            check_varied(require_vectors(lexicon))
        held = Held.of_columns(lexicon, within, described, bands, by)
        units = np.arange(len(lexicon))
        if unit is not None:
            units = related_by(lexicon.column(with_values(lexicon, unit)))
        design = cls(
            **vars(held),
            lexicon=lexicon,
            passing=described.passing(lexicon, counts_repeats) if described else {},
            units=units,
            unit=unit,
            described=described,
        )
        if unit is not None:
            design = design.one_of_each(units, f"sharing another word's {unit}")
        if described:
            return design
        design = design._without_synonyms(first_listed)
        if not first_listed:
            # A word's senses are close in meaning and the same in form, whatever its sounds are.
            design = design.one_of_each(number_labels(lexicon.words), "listed for another meaning")
        # Synonyms can hide that all the distinct vectors are equally far apart.
        if len(design.rows) < len(lexicon):
            check_varied(require_vectors(design.words))
        return design

    def holding(self, within: Within) -> Design:
        """The same words, with other columns held."""
        return replace(self, **vars(Held.of_columns(self.lexicon, within, self.described)))

    def without(self, rows: Indices, reason: str) -> Design:
        """The same, with these rows of `lexicon` left out too."""
        keep = self.passing.get(reason, np.ones(len(self.lexicon), bool)).copy()
        keep[rows] = False
        return replace(self, passing=self.passing | {reason: keep})

    def one_of_each(self, groups: Indices, reason: str) -> Design:
        """The same, with one word still counted for each of these groups of linked words."""
        lexicon, rows = self.lexicon, self.rows
        concepts = concepts_or_keys(lexicon)

        def rank(place: int) -> tuple[int, bytes, bytes]:
            row = rows[place]
            name = (lexicon.words[row], spelled(lexicon.forms[row]))
            meaning = None if concepts is None else concepts[row]
            if meaning is None and lexicon.vectors is not None:
                meaning = lexicon.vectors[row].tobytes()
            # The shortest word has the fewest affixes, which would tie it to other roots' words.
            return len(lexicon.forms[row]), lot(name), lot((name, meaning))

        others = representatives(groups[rows], rank) != np.arange(len(rows))
        return self.without(rows[others], reason)

    def _without_synonyms(self, first_listed: bool) -> Design:
        if first_listed:
            stands = first_with_vector(require_vectors(self.words)) == np.arange(len(self.rows))
        else:
            stands = self.words.is_distinct()
        return self.without(self.rows[~stands], SYNONYM)

    @cached_property
    def rows(self) -> Indices:
        """Where the words that count stand in `lexicon`."""
        everyone = np.ones(len(self.lexicon), bool)
        return np.flatnonzero(reduce(np.logical_and, self.passing.values(), everyone))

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
            f"Holding {held} leaves little to shuffle: {movable.sum():,} of the "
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


def related_by(values: Column) -> Indices:
    """Numbers words with equal values alike. A word with no value is related to no other."""
    return number_labels(object() if is_missing(value) else value for value in values.tolist())
