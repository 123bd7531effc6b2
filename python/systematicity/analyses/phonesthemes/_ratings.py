"""Do the models agree with people's ratings of how well words sound like their meanings?"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..._arrays import less_means, number_labels
from ..._errors import InputError, sample
from ..._options import Within
from ..._resources import Resources, choose_seed
from ..._result import Result, Summary, number
from ..._types import FilePath, Floats, Indices
from ...io import read_ratings
from ...lexicon import Held, as_strata
from ...stats import Shuffling, check_test, pvalue, score_shuffles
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
    """The result of `compare_ratings`. Each part has Spearman's ρ beyond `within` as `statistic`,
    a two-sided `pvalue`, and the number `rated` of the `total`.

    Attributes:
        words: The agreement of the ratings with the words' information.
        affixes: Their agreement with the affixes' scores.
        within: The columns that were held.
        permutations: The number of shuffles of the ratings.
        seed: The seed, which repeats the run.
    """

    title = "Agreement with human ratings"

    words: Agreement
    affixes: Agreement
    within: tuple[str, ...]
    permutations: int
    seed: int

    def summary(self) -> Summary:
        parts = [
            (
                label,
                f"ρ = {number(part.statistic)}, p = {number(part.pvalue)}, on {part.rated:,} of "
                f"{part.total:,}",
            )
            for label, part in {"words": self.words, "affixes": self.affixes}.items()
        ]
        return [*parts, ("within", ", ".join(self.within) or "nothing is held")]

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
    within: Within = "auto",
    permutations: int = 9999,
    seed: int | None = None,
) -> RatingsResult:
    """Correlate people's ratings of words with the words' information and the affixes' scores.

    Both tests permute the ratings among words, because affixes share words.

    Args:
        result: A result of `phonesthemes`.
        ratings: A table of words and ratings, or a dict of ratings by word.
        column: The table's column of ratings, if it has no usual name.
        within: Each rating is taken relative to those of words alike in these columns. "auto" is
            length, and part of speech where there is one. None holds nothing.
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
    held = Held.of_columns(lexicon, within, None)
    classes = number_labels(held.classes[rows])
    shuffling = Shuffling(permutations, seed, as_strata(classes))
    rated, ranks = less_means(values[rows], classes), less_means(rankdata(values[rows]), classes)
    gains = less_means(rankdata(result.models.word_gains()[rows]), classes)

    membership = np.array([np.isin(rows, members) for members in result.members], float)
    membership = membership.reshape(-1, len(rows))
    enough = membership.sum(axis=1) >= LEAST_RATED
    averaging = csr_array(membership[enough] / membership[enough].sum(axis=1, keepdims=True))

    def affix_ranks(by_word: Floats) -> Floats:
        """The ranks of the affixes' means, for each row of `by_word`."""
        found: Floats = rankdata((averaging @ by_word.T).T.round(12), axis=-1)
        return found

    # Meaning tells length, so the affixes of long words score well though they mean nothing.
    lengths = _standardized(affix_ranks(lexicon.lengths[rows]))

    def beyond_length(by_affix: Floats) -> Floats:
        if not held.holds_length:
            return by_affix
        rest: Floats = by_affix - np.multiply.outer(by_affix @ lengths, lengths)
        return rest

    return RatingsResult(
        words=_agreement(gains, result.n, lambda orders: ranks[orders], shuffling, len(rows)),
        affixes=_agreement(
            beyond_length(rankdata(result.table["score"].to_numpy()[enough])),
            result.tested,
            lambda orders: beyond_length(affix_ranks(rated[orders])),
            shuffling,
            len(rows),
        ),
        within=held.within,
        permutations=permutations,
        seed=seed,
    )


def _agreement(
    scores: Floats,
    total: int,
    ratings_under: Callable[[Indices], Floats],
    shuffling: Shuffling,
    words: int,
) -> Agreement:
    """`ratings_under` gives what is set beside the `scores`, for each row of shuffled words."""
    fixed, unshuffled = _standardized(scores), np.arange(words)
    if len(scores) < 3 or not (fixed.any() and _standardized(ratings_under(unshuffled)).any()):
        return Agreement(math.nan, math.nan, len(scores), total)
    correlations, _ = score_shuffles(
        unshuffled[:, None].astype(float),
        lambda orders: _standardized(ratings_under(orders[:, 0].astype(np.intp))) @ fixed,
        shuffling,
        Resources(),
    )
    found = pvalue(correlations, "two-sided", scale=1.0)
    return Agreement(float(correlations[0]), found, len(scores), total)


def _standardized(ranks: Floats) -> Floats:
    """Each row with mean 0 and length 1, or all zeros if it varies only by rounding."""
    centred = ranks - ranks.sum(axis=-1, keepdims=True) / max(ranks.shape[-1], 1)
    sizes = np.linalg.norm(centred, axis=-1, keepdims=True)
    scaled: Floats = centred / np.where(sizes > 1e-6, sizes, np.inf)
    return scaled
