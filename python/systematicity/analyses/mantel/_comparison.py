"""Chooses the two distances that a Mantel analysis compares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from ..._arrays import number_labels
from ..._errors import InputError, check_choice, refuse_together
from ..._options import Distance, MantelProtocol, Within
from ..._resources import Resources
from ..._result import Summary
from ..._types import Floats, Indices, Reals
from ...lexicon import (
    Described,
    Design,
    FromDesign,
    Lexicon,
    Meaning,
    Origin,
    mean_direction,
    require_vectors,
    require_words,
)
from ...phonology import EditCosts, Encoded, Metric, check_longest, encode, read_as_ipa
from ...stats import ConstantDistancesError, Meanings, Source

LEAST_TO_LEARN = 100
#: Learning holds every pair of its words, and aligns them all at each step.
MOST_FITTED = 2000


def design_under(
    protocol: MantelProtocol,
    lexicon: Lexicon,
    within: Within,
    bands: int | None,
    unit: str | None,
    by: str | None = None,
    meaning: Meaning | None = None,
    item: str | None = None,
) -> Design:
    check_choice("protocol", protocol, get_args(MantelProtocol))
    if meaning is None:
        refuse_together("vectors as the meaning", "It names the rows of a matrix.", item=item)
    described = None if meaning is None else Described.of(lexicon, meaning, item)
    if protocol == "default":
        return Design.of(lexicon, within=within, bands=bands, unit=unit, by=by, described=described)
    refuse_together(
        'protocol="paper"',
        "Kutuzov's test has no controls. To keep them and not centre, pass center=False "
        "(--no-center) in its place.",
        within=None if isinstance(within, str) and within == "auto" else within,
        unit=unit,
    )
    return Design.of(
        lexicon, within=None, bands=bands, by=by, first_listed=True, described=described
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison:
    #: Any words that the costs were fitted on do not count.
    design: Design
    encoded: Encoded
    metric: Metric
    #: The mean direction that centring takes away, if the vectors are centred.
    mean: Floats | None
    clip: bool
    #: What there is to say of the distances.
    notes: Sequence[str]

    def __post_init__(self) -> None:
        self.design.check_shuffles()

    @classmethod
    def plan(
        cls,
        design: Design,
        distance: Distance | EditCosts,
        clip: bool,
        center: bool,
        seed: int,
        resources: Resources,
        least: int = 3,
    ) -> Comparison:
        if design.described:
            refuse_together(
                "meaning",
                "That is for vectors.",
                **{"clip=False": None if clip else True, "center=False": None if center else True},
                **{'distance="learned"': distance == "learned" or None},
            )
            clip = center = False
        if distance == "learned":
            design, metric = _learn_on_half(design, seed, resources)
            encoded = encode(design.words.forms)
        else:
            encoded = encode(design.words.forms)
            metric = Metric.of(distance, encoded.alphabet)
        words = design.words
        require_words(words, least, "A correlation of distances")
        notes = list(metric.notes())
        if metric.name == "features":
            notes += read_as_ipa(words.origin.units)
        return cls(
            design=design,
            encoded=encoded,
            metric=metric,
            notes=notes,
            mean=mean_direction(require_vectors(words)) if center else None,
            clip=bool(clip),
        )

    def holding(self, within: Within) -> Comparison:
        """The same words and distances, within other strata."""
        return replace(self, design=self.design.holding(within))

    @property
    def origin(self) -> Origin:
        return self.design.check_shuffles().noting(self.notes)

    @property
    def vectors(self) -> Reals:
        return require_vectors(self.design.words)

    @property
    def settings(self) -> dict[str, Any]:
        """The fields of `FromComparison`."""
        return self.design.settings | {
            "meaning": self.design.described and str(self.design.described),
            "distance": self.metric.name,
            "costs": self.metric.costs,
            "clip": self.clip,
            "center": self.mean is not None,
            "origin": self.origin,
        }

    def sources(self, rows: Indices | None = None) -> tuple[Source, Source]:
        """The forms and the meanings, of these words or of all that count."""
        design, forms = self.design, self.encoded
        if rows is not None:
            forms = encode([design.words.forms[row] for row in rows])
        if design.described:
            chosen = design.rows if rows is None else design.rows[rows]
            return self.metric.source(forms), design.described.source(chosen)
        vectors = self.vectors if rows is None else self.vectors[rows]
        return self.metric.source(forms), Meanings(vectors, self.clip, self.mean)

    @contextmanager
    def explaining_clip(self) -> Iterator[None]:
        """A few centred vectors often have only negative cosines."""
        try:
            yield
        except ConstantDistancesError as error:
            if self.clip and error.name == Meanings.name:
                raise InputError(
                    f"{error} Negative cosines count as zero, unless clip=False (--no-clip)."
                ) from None
            raise


def _learn_on_half(design: Design, seed: int, resources: Resources) -> tuple[Design, Metric]:
    from ._learned import learn_costs

    words = design.words
    require_words(words, LEAST_TO_LEARN, "Learning edit costs")
    check_longest(words.lengths.max())
    # Homophones stay together, and the split does not look at the meanings.
    forms = number_labels(map(tuple, words.forms))
    draws = np.random.default_rng(seed).random(len(words))[forms]
    fitted = draws <= np.sort(draws)[min(len(words) // 2, MOST_FITTED) - 1]
    metric = Metric("learned", learn_costs(words.select(fitted, "held out"), resources))
    return design.without(design.rows[fitted], "used to learn the costs"), metric


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FromComparison(FromDesign):
    """The part of a result that describes its distances.

    Attributes:
        meaning: The columns or the matrix that gave the meanings, or None for vectors.
        distance: How forms were compared.
        costs: The `EditCosts`, unless every edit cost 1.
        clip: Whether negative cosines counted as zero.
        center: Whether the vectors were centred.
    """

    meaning: str | None
    distance: str
    costs: EditCosts | None
    clip: bool
    center: bool

    def comparison_summary(self) -> Summary:
        meaning = "1 − max(cosine, 0)" if self.clip else "1 − cosine"
        vectors = "centred" if self.center else "uncentred"
        meaning = self.meaning or f"{meaning} of {vectors} vectors"
        distances = ("distances", f"{self.distance} against {meaning}")
        return [*self.design_summary(), distances, *self.origin.summary()]


def learning_share(distance: object) -> float:
    """The share of the progress that planning takes."""
    return 0.9 if distance == "learned" else 0.0
