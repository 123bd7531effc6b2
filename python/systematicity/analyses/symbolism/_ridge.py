"""Ridge regression beyond strata, with each word's held-out error in closed form."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..._arrays import less_means
from ..._types import Floats, Indices

#: The shares of the rating's variance that sounds might explain. Each gives a penalty.
PRIOR_SHARES = (0.01, 0.1, 0.5, 0.95)


@dataclass(frozen=True, eq=False)
class Ridge:
    """All that does not depend on the rating. Every stratum has at least two words."""

    strata: Indices
    #: The cues less their stratum's means are `basis * sizes @ axes`.
    centred: Floats
    basis: Floats
    sizes: Floats
    axes: Floats

    @classmethod
    def of(cls, cues: Floats, strata: Indices) -> Ridge:
        centred = less_means(cues, strata)
        squares, axes = np.linalg.eigh(centred.T @ centred)
        kept = squares > 1e-9
        sizes, axes = np.sqrt(squares[kept]), axes[:, kept].T
        return cls(strata, centred, centred @ axes.T / sizes, sizes, axes)

    @cached_property
    def shrinkages(self) -> Floats:
        """[penalty, axis]"""
        shares, squares = np.array(PRIOR_SHARES)[:, None], self.sizes**2
        penalties = squares.sum() / len(self.basis) * (1 - shares) / shares
        shrinkages: Floats = squares / (squares + penalties)
        return shrinkages

    @cached_property
    def leverage_of_strata(self) -> Floats:
        return 1 / np.bincount(self.strata)[self.strata]

    @cached_property
    def stretches(self) -> Floats:
        """[penalty, word]: a word's error when it is held out, over its error when it is not."""
        stretches: Floats = 1 / (1 - self.leverage_of_strata - self.shrinkages @ self.basis.T**2)
        return stretches

    def held_out_errors(self, ratings: Floats) -> Floats:
        """[penalty, word, column], for ratings that are centred within strata."""
        fitted = self.basis @ (self.shrinkages[..., None] * (self.basis.T @ ratings))
        errors: Floats = (ratings - fitted) * self.stretches[..., None]
        return errors

    def baseline_squares(self, ratings: Floats) -> float:
        """The held-out squared error of the strata alone, which no shuffle changes."""
        return float(((ratings / (1 - self.leverage_of_strata[:, None])) ** 2).sum())

    def solved(self, penalty: int, sums: Floats) -> Floats:
        """The penalised inverse of the cues' products, times `sums`, within the cues' span."""
        factors = self.shrinkages[penalty] / self.sizes**2
        solved: Floats = self.axes.T @ (factors[:, None] * (self.axes @ sums))
        return solved


class ShuffleScorer:
    """The held-out squared errors of many ratings at once, from one matrix product."""

    def __init__(self, ridge: Ridge) -> None:
        weights = ridge.stretches**2
        weighted = [own[:, None] * ridge.basis for own in weights]
        self.shrinkages, self.weights = ridge.shrinkages, weights.T.astype(np.float32)
        self.bases = np.hstack([ridge.basis, *weighted], dtype=np.float32)
        self.grams = np.array([ridge.basis.T @ own for own in weighted])

    def __call__(self, ratings: NDArray[np.float32]) -> tuple[Floats, Floats]:
        """For [row, word]: each row's squared errors by penalty, and its place on the basis."""
        products = (
            (ratings @ self.bases).astype(float).reshape(len(ratings), len(self.grams) + 1, -1)
        )
        plain, weighted = products[:, 0], products[:, 1:].swapaxes(0, 1)
        fitted = plain * self.shrinkages[:, None]
        gained = ((2 * weighted - fitted @ self.grams) * fitted).sum(axis=2)
        return np.square(ratings) @ self.weights - gained.T, plain
