"""Scores meaning vectors against human judgements."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .._errors import InputError, check_count
from .._result import Result, Summary
from .._types import FilePath, Reals
from ..io import open_vectors, untagged
from ..lexicon import as_vectors, has_direction, unit_vectors
from ..phonology import composed
from ..tables import read_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Score:
    """Spearman's ρ or accuracy, on the items whose words all have vectors."""

    value: float
    covered: int
    items: int


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class EvaluationResult(Result):
    """The result of `evaluate_vectors`. Each score has a `value`, on the `covered` of its `items`.

    Attributes:
        similarity: Spearman's ρ with the ratings, if they were given.
        analogies: The accuracy on the analogies, if they were given.
    """

    title = "Evaluation of vectors"

    similarity: Score | None
    analogies: Score | None

    def _scores(self) -> dict[str, Score]:
        scores = {"similarity (ρ)": self.similarity, "analogies (accuracy)": self.analogies}
        return {label: score for label, score in scores.items() if score}

    def summary(self) -> Summary:
        return [
            (
                label,
                f"{score.value:.3f} on {score.covered:,} of {score.items:,} "
                f"({score.covered / score.items:.1%})",
            )
            for label, score in self._scores().items()
        ]

    def plot(self) -> Figure:
        from .. import plots

        return plots.bars({label: score.value for label, score in self._scores().items()}, "Score")


def evaluate_vectors(
    vectors: Any,
    *,
    similarity: FilePath | None = None,
    analogies: FilePath | None = None,
    vocabulary: int = 300_000,
) -> EvaluationResult:
    """Score vectors, ignoring letter case and part-of-speech tags.

    Args:
        vectors: Anything that `read_lexicon` takes.
        similarity: Lines of two words and a rating, as in SimLex-999.
        analogies: Lines of four words, a is to b as c is to d, as in Mikolov et al.'s questions.
        vocabulary: Only this many first vectors are used.

    Returns:
        A score for `similarity`, for `analogies`, or both, each with its coverage.

    Example:
        >>> import pathlib, tempfile, systematicity as sy
        >>> vectors = {"cat": [1, 0], "kitten": [9, 1], "dog": [2, 1], "tax": [0, 1]}
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     ratings = pathlib.Path(folder, "ratings.txt")
        ...     _ = ratings.write_text("cat,kitten,9\\ncat,dog,6\\ncat,tax,1")
        ...     round(sy.evaluate_vectors(vectors, similarity=ratings).similarity.value, 3)
        1.0

    Source:
        The tests of Hill et al. (2015) and Mikolov et al. (2013), as in Kutuzov (2017).
    """
    if similarity is None and analogies is None:
        raise InputError(
            "Give a file of ratings (--similarity), of analogies (--analogies), or both."
        )
    pairs = None if similarity is None else _rated_pairs(Path(similarity))
    questions = None if analogies is None else _questions(Path(analogies))
    rows: dict[str, Reals] = {}
    for key, vector in open_vectors(
        vectors, None, True, check_count("vocabulary", vocabulary, 1, 10**8)
    ).rows.items():
        rows.setdefault(untagged(key)[0].casefold(), vector)
    matrix = as_vectors(list(rows.values()))
    usable = has_direction(matrix)
    numbers = {word: number for number, word in enumerate(np.array(list(rows), object)[usable])}
    units = unit_vectors(matrix[usable]).astype(np.float32)
    return EvaluationResult(
        similarity=None if pairs is None else _similarity(pairs, numbers, units),
        analogies=None if questions is None else _analogies(questions, numbers, units),
    )


def _lines(path: Path, comments: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, composed(read_text(path)[0]).casefold().split("\n")), 1)
    return ((number, line) for number, line in lines if line and line[0] not in comments)


def _rated_pairs(path: Path) -> list[tuple[str, str, float]]:
    pairs: list[tuple[str, str, float]] = []
    for number, line in _lines(path, "#"):
        separator = next((mark for mark in "\t;," if mark in line), None)
        fields = [field.strip(' "') for field in line.split(separator)]
        # SimLex-999's own file has the part of speech before the rating.
        rating = next((field for field in fields[2:4] if field[-1:].isdecimal()), "")
        try:
            pairs.append((fields[0], fields[1], float(rating.replace(",", "."))))
        except (ValueError, IndexError):
            if pairs and any(fields):
                raise InputError(f"{path}, line {number} is not two words and a rating.") from None
    if not pairs:
        raise InputError(f"{path} has no line of two words and a rating.")
    return pairs


def _questions(path: Path) -> list[list[str]]:
    questions = {number: line.split() for number, line in _lines(path, ":#")}
    if not questions:
        raise InputError(f"{path} has no analogy of four words.")
    if wrong := [number for number, words in questions.items() if len(words) != 4]:
        raise InputError(f"{path}, line {wrong[0]} is not an analogy of four words.")
    return list(questions.values())


def _similarity(
    pairs: Sequence[tuple[str, str, float]], numbers: dict[str, int], units: Reals
) -> Score:
    from scipy.stats import spearmanr

    known = [
        (units[numbers[a]] @ units[numbers[b]], rating)
        for a, b, rating in pairs
        if a in numbers and b in numbers
    ]
    rho = float(spearmanr(*np.transpose(known)).statistic) if len(known) > 2 else math.nan
    return Score(rho, len(known), len(pairs))


def _analogies(questions: Sequence[Sequence[str]], numbers: dict[str, int], units: Reals) -> Score:
    known = np.array(
        [
            [numbers[word] for word in words]
            for words in questions
            if all(word in numbers for word in words)
        ]
    )
    right = 0
    for start in range(0, len(known), 256):
        a, b, c, d = known[start : start + 256].T
        cosines = (units[b] - units[a] + units[c]) @ units.T
        cosines[np.arange(len(a)), [a, b, c]] = -np.inf
        right += int(np.sum(cosines.argmax(axis=1) == d))
    return Score(right / len(known) if len(known) else math.nan, len(known), len(questions))
