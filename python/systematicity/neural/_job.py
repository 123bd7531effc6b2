"""One model to train, described without torch."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._types import Indices, Reals
from ._recipe import Recipe

#: The symbol that starts and ends every word. Phones are numbered from 1.
BOUNDARY = 0
#: When steering, the standard deviation of the first principal component.
LEADING_SPREAD = 0.3


@dataclass(frozen=True, eq=False)
class Corpus:
    """Word `i` reads `stream[starts[i] + t]` at step `t`, and must predict the symbol after it."""

    stream: Indices
    starts: Indices
    steps: Indices
    vocabulary: int

    @classmethod
    def of(cls, symbols: NDArray[np.uint32], offsets: NDArray[np.uint32]) -> "Corpus":
        bounds = offsets.astype(np.intp)
        stream = np.insert(symbols.astype(np.intp) + 1, bounds, BOUNDARY)
        starts = bounds[:-1] + np.arange(len(bounds) - 1)
        return cls(stream, starts, np.diff(bounds) + 1, int(stream.max()) + 1)

    def onset(self, word: int, length: int) -> tuple[int, ...]:
        """The first symbols of a word."""
        first = self.starts[word] + 1
        return tuple(self.stream[first : first + length].tolist())


@dataclass(frozen=True, eq=False)
class Split:
    train: Indices
    valid: Indices
    test: Indices


@dataclass(frozen=True, eq=False)
class Projection:
    """Principal components of `vectors[rows]`, fitted on the training words alone."""

    vectors: Reals
    rows: Indices
    train: Indices

    def components(self, recipe: Recipe) -> Reals:
        training = self.vectors[self.rows[self.train]].astype(np.float64)
        mean = training.mean(axis=0)
        training -= mean
        wide = training.shape[1] > len(training)
        variances, axes = np.linalg.eigh(training @ training.T if wide else training.T @ training)
        kept = np.flatnonzero(variances > 1e-12 * variances[-1])[::-1][: recipe.components]
        axes = training.T @ axes[:, kept] / np.sqrt(variances[kept]) if wide else axes[:, kept]
        # An axis has no sign of its own, and libraries differ in the one they give.
        axes *= np.sign(axes.sum(axis=0))
        if recipe.steering and len(kept):
            axes *= LEADING_SPREAD / np.sqrt(variances[-1] / len(training))
        projected: Reals = (self.vectors[self.rows] - mean) @ axes
        return projected


@dataclass(frozen=True, eq=False)
class Job:
    """Jobs with one seed start alike and see the same batches, so they differ by their inputs."""

    corpus: Corpus
    split: Split
    recipe: Recipe
    seed: tuple[int, ...]
    meanings: Projection | None = None
    #: Each word's class, numbered from 0.
    classes: Indices | None = None

    @property
    def class_count(self) -> int:
        return 0 if self.classes is None else int(self.classes.max()) + 1

    @property
    def batches(self) -> int:
        return -(-len(self.split.train) // self.recipe.batch)

    def context(self) -> NDArray[np.float32]:
        """What the model knows of each word: its components, a 1 if it has any, and its class."""
        words, components = len(self.corpus.steps), self.recipe.components
        context = np.zeros((words, components + 1 + self.class_count), np.float32)
        if self.meanings is not None:
            projected = self.meanings.components(self.recipe)
            context[:, : projected.shape[1]] = projected
            context[:, components] = not self.recipe.steering
        if self.classes is not None:
            context[np.arange(words), components + 1 + self.classes] = 1
        return context
