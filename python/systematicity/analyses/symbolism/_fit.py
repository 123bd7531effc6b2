"""Fits a rating to the words' cues, and predicts each word without it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._arrays import less_means, number_labels, stratum_means
from ..._errors import InputError
from ..._types import Floats, Indices
from ...lexicon import Design
from ._cues import Cues
from ._model import RatingModel
from ._ridge import Ridge


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    design: Design
    ridge: Ridge
    model: RatingModel
    #: The words that have each cue.
    counts: Indices
    #: [word, column], less their stratum's means.
    ratings: Floats
    #: The penalty that did best, and its held-out errors.
    penalty: int
    errors: Floats

    @classmethod
    def of(
        cls, design: Design, values: Floats, categories: Sequence[Any] | None, has_features: bool
    ) -> Fit:
        """`values` has the rating of each word that counts, or its category's number."""
        words = design.words
        strata = number_labels(design.classes[design.rows])
        given = values[:, None]
        if categories is not None and len(categories) > 2:
            given = (given == np.arange(len(categories))).astype(float)
        ratings = less_means(given, strata)
        cues = Cues.of(words.forms, has_features)
        matrix = cues.matrix(words.forms)
        ridge = Ridge.of(matrix, strata)
        if abs(ratings).max() <= 1e-12 * abs(given).max() or not len(ridge.sizes):
            what = "The rating does" if len(ridge.sizes) else "The sounds do"
            raise InputError(f"{what} not vary within any stratum, so there is nothing to test.")
        errors = ridge.held_out_errors(ratings)
        penalty = int((errors**2).sum(axis=(1, 2)).argmin())
        weights, means = ridge.solved(penalty, ridge.centred.T @ ratings), matrix.mean(axis=0)
        model = RatingModel(
            cues=cues,
            weights=weights,
            means=means,
            levels=given - (matrix - means) @ weights,
            lengths=words.lengths if design.holds_length else None,
            categories=categories,
            notation=words.origin.notation,
        )
        return cls(
            design=design,
            ridge=ridge,
            model=model,
            counts=np.count_nonzero(matrix, axis=0),
            ratings=ratings,
            penalty=penalty,
            errors=errors[penalty],
        )

    @property
    def gain(self) -> float:
        return 1 - float((self.errors**2).sum()) / self.ridge.baseline_squares(self.ratings)

    def held_out(self, rated: Indices, groups: Indices) -> Floats:
        """These words' predictions, each without the word that counts for its group."""
        design, model, ridge = self.design, self.model, self.ridge
        lexicon, rows, strata = design.lexicon, design.rows, ridge.strata
        cues = model.cues.matrix([lexicon.forms[row] for row in rated]) - model.means
        counted_cues = cues[np.searchsorted(rated, rows)]
        # A word whose stratum has no counted word takes the last row, the mean of them all.
        stratum_of = np.full(design.classes.max() + 1, -1)
        stratum_of[design.classes[rows]] = strata
        own = stratum_of[design.classes[rated]]
        cue_means, levels = (
            np.vstack([stratum_means(part, strata), part.mean(axis=0)])[own]
            for part in (counted_cues, model.levels)
        )
        place_of = np.full(groups.max() + 1, -1)
        place_of[groups[rows]] = range(len(rows))
        absent = place_of[groups[rated]]
        # Leaving out a word moves a prediction by its error times their joint leverage.
        leverage = ((cues - cue_means) * ridge.solved(self.penalty, ridge.centred.T).T[absent]).sum(
            axis=1
        )
        leverage += np.where(
            own < 0, 1 / len(rows), (own == strata[absent]) * ridge.leverage_of_strata[absent]
        )
        predictions: Floats = (
            levels
            + cues @ model.weights
            - ((absent >= 0) * leverage)[:, None] * self.errors[absent]
        )
        return predictions
