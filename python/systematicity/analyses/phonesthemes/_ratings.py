"""Do the models agree with people's ratings of how well words sound like their meanings?"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..._errors import InputError, sample
from ..._resources import choose_seed
from ..._result import Result, Summary, number
from ..._types import FilePath, Floats
from ...io import read_ratings
from ...stats import check_test, pvalue
from ._phonesthemes import PhonesthemeResult

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

#: An affix's rating is the mean of at least this many of its words'.
LEAST_RATED = 3


@dataclass(frozen=True)
class Agreement:
    """Spearman's ρ and its two-sided p, on the `rated` of `total` words or affixes."""

    statistic: float
    pvalue: float
    rated: int
    total: int


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class RatingsResult(Result):
    """The result of `compare_ratings`. Each part has Spearman's ρ as `statistic`, a two-sided
    `pvalue`, and the number `rated` of the `total`.

    Attributes:
        words: The agreement of the ratings with the words' information.
        affixes: Their agreement with the affixes' scores.
        permutations: The number of shuffles of the ratings.
        seed: The seed, which repeats the run.
    """

    title = "Agreement with human ratings"

    words: Agreement
    affixes: Agreement
    permutations: int
    seed: int

    def summary(self) -> Summary:
        return [
            (
                label,
                f"ρ = {number(part.statistic)}, p = {number(part.pvalue)}, on {part.rated:,} of "
                f"{part.total:,}",
            )
            for label, part in {"words": self.words, "affixes": self.affixes}.items()
        ]

    def plot(self) -> Figure:
        from ... import plots

        return plots.bars(
            {"words": self.words.statistic, "affixes": self.affixes.statistic},
            "Spearman's ρ with the ratings",
        )


def compare_ratings(
    result: PhonesthemeResult,
    ratings: FilePath | pd.DataFrame | Mapping[str, float],
    *,
    column: str | None = None,
    permutations: int = 9999,
    seed: int | None = None,
) -> RatingsResult:
    """Correlate people's ratings of words with the words' information and the affixes' scores.

    Both tests permute the ratings among words, because affixes share words.

    Args:
        result: A result of `phonesthemes`.
        ratings: A table of words and ratings, or a dict of ratings by word.
        column: The table's column of ratings, if it has no usual name.
        permutations: The number of shuffles of the ratings.
        seed: Repeats a run. When None, one is drawn and recorded.

    Returns:
        The agreement for `words` and for `affixes`, each with its `statistic` and `pvalue`.

    Example:
        >>> import systematicity as sy
        >>> words = sy.example().sampled(100, seed=0)
        >>> found = sy.phonesthemes(words, lengths=[1], sides=["prefix"], min_words=8, seed=0)
        >>> ratings = {word: len(word) for word in words.words[:60]}
        >>> sy.compare_ratings(found, ratings, seed=0).words.rated
        60

    Source:
        Pimentel et al. (2019), "Meaning to form: measuring systematicity as information".
    """
    from scipy.sparse import csr_array
    from scipy.stats import rankdata

    if not isinstance(result, PhonesthemeResult):
        raise InputError("compare_ratings takes a result of phonesthemes, then the ratings.")
    permutations, seed = check_test(permutations), choose_seed(seed)
    by_word, lexicon = read_ratings(ratings, column), result.models.lexicon
    values = np.array([by_word.get(word.lower(), np.nan) for word in lexicon.words])
    rows = result.counted[np.isfinite(values[result.counted])]
    if len(rows) < LEAST_RATED:
        raise InputError(
            f"Only {len(rows)} words have a rating. Words: {sample(lexicon.words)}. Rated: "
            f"{sample(by_word)}."
        )
    membership = np.array([np.isin(rows, members) for members in result.members], float).reshape(
        -1, len(rows)
    )
    enough = membership.sum(axis=1) >= LEAST_RATED
    averaging = csr_array(membership[enough] / membership[enough].sum(axis=1, keepdims=True))

    def agreement(
        scores: Floats, total: int, ranks_under: Callable[[np.ndarray], Floats]
    ) -> Agreement:
        """`ranks_under` gives the ratings' ranks under each row of shuffles."""
        if len(set(scores)) < 3 or np.ptp(values[rows]) == 0:
            return Agreement(math.nan, math.nan, len(scores), total)
        fixed, random = _standardized(rankdata(scores)), np.random.default_rng(seed)
        correlations = [_standardized(ranks_under(np.arange(len(rows))[None])) @ fixed]
        for start in range(0, permutations, 64):
            orders = np.array(
                [random.permutation(len(rows)) for _ in range(min(64, permutations - start))]
            )
            correlations.append(_standardized(ranks_under(orders)) @ fixed)
        joined = np.concatenate(correlations)
        return Agreement(
            float(joined[0]), pvalue(joined, "two-sided", scale=1.0), len(scores), total
        )

    rated, ranks = values[rows], rankdata(values[rows])
    return RatingsResult(
        words=agreement(result.models.word_gains()[rows], result.n, lambda orders: ranks[orders]),
        affixes=agreement(
            result.table["score"].to_numpy()[enough],
            result.tested,
            lambda orders: rankdata((averaging @ rated[orders].T).T.round(12), axis=1),
        ),
        permutations=permutations,
        seed=seed,
    )


def _standardized(ranks: Floats) -> Floats:
    centred = ranks - ranks.mean(axis=-1, keepdims=True)
    scaled: Floats = centred / np.linalg.norm(centred, axis=-1, keepdims=True).clip(1e-300)
    return scaled
