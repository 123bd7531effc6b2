"""Chooses the words and the two distances that a Mantel analysis compares."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import number_labels
from .._options import Distance
from .._resources import Resources
from .._sources import Meanings, Source
from .._types import Indices
from ..lexicon._costs import EditCosts, check_longest
from ..lexicon._forms import Encoded, encode
from ..lexicon._lexicon import SYNONYM, Lexicon, check_lexicon
from ..lexicon._metric import Metric
from ..lexicon._origin import FromLexicon

LEAST_TO_LEARN = 100
#: Learning holds every pair of its words, and aligns them all at each step.
MOST_FITTED = 2000


@dataclass(frozen=True)
class Comparison:
    #: One word for each distinct vector, less any that the costs were fitted on.
    lexicon: Lexicon
    #: Their rows in the lexicon that was given.
    rows: Indices
    encoded: Encoded
    metric: Metric
    clip: bool

    @classmethod
    def plan(
        cls,
        given: Lexicon,
        distance: Distance | EditCosts,
        clip: bool,
        seed: int,
        granted: Resources,
        least: int = 3,
    ) -> Comparison:
        check_lexicon(given)
        is_distinct = given.is_distinct()
        lexicon, rows = given.select(is_distinct, SYNONYM), np.flatnonzero(is_distinct)
        if distance == "learned":
            from ._learned import learn_costs

            lexicon.require_words(LEAST_TO_LEARN, "Learning edit costs")
            check_longest(lexicon.lengths.max())
            # Homophones stay together, and the split does not look at the meanings.
            forms = number_labels(map(tuple, lexicon.forms))
            draws = np.random.default_rng(seed).random(len(lexicon))[forms]
            fitted = draws <= np.sort(draws)[min(len(lexicon) // 2, MOST_FITTED) - 1]
            metric = Metric("learned", learn_costs(lexicon.select(fitted, "held out"), granted))
            lexicon, rows = lexicon.select(~fitted, "used to learn the costs"), rows[~fitted]
            encoded = encode(lexicon.forms)
        else:
            encoded = encode(lexicon.forms)
            metric = Metric.of(distance, encoded.alphabet)
        lexicon.require_words(least, "A correlation of distances")
        notes = list(metric.notes())
        if metric.name == "features" and lexicon.origin.units in ("letters", "symbols"):
            notes.append(f"The forms' {lexicon.origin.units} were read as IPA.")
        lexicon.origin = lexicon.origin.noting(notes)
        return cls(lexicon, rows, encoded, metric, bool(clip))

    @property
    def settings(self) -> dict[str, Any]:
        """The fields that a result records."""
        return {
            "distance": self.metric.name,
            "costs": self.metric.costs,
            "clip": self.clip,
            "origin": self.lexicon.origin,
        }

    def sources(self, rows: Indices | None = None) -> dict[str, Source]:
        """Named as messages name them. The forms come first, since they are cheaper to permute."""
        forms, vectors = self.encoded, self.lexicon.vectors
        if rows is not None:
            forms, vectors = encode([self.lexicon.forms[row] for row in rows]), vectors[rows]
        return {
            "form distances": self.metric.source(forms),
            "meaning distances": Meanings(vectors, self.clip),
        }


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FromComparison(FromLexicon):
    """The part of a result that describes its distances."""

    distance: str
    #: The edit costs, unless every edit cost 1.
    costs: EditCosts | None
    clip: bool


def learning_share(distance: object) -> float:
    """The share of the progress that planning takes."""
    return 0.9 if distance == "learned" else 0.0
