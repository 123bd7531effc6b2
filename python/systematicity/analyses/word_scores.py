"""Which words carry the systematicity? Monaghan et al.'s (2014) score of each word."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._options import Distance, Method, Within
from .._resources import choose_seed, use_resources
from .._result import Result, Summary, number
from .._types import Progress
from ..lexicon import Lexicon, Meaning, word_columns
from ..phonology import EditCosts, spelled
from ..stats import check_method, jackknife_of
from .information import InformationResult, models_of
from .mantel import Comparison, FromComparison, design_under, learning_share

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class WordScoresResult(Result, FromComparison):
    """The result of `word_scores`.

    Attributes:
        statistic: The whole lexicon's correlation.
        excess: That, less what the controls explain.
        n: The number of words that counted.
        method: "spearman" or "pearson".
        seed: The seed, which repeats the run.
        table: Each word's form, share, contribution and correlation. With `fit`, also its
            entropy, conditional_entropy and information.
    """

    title = "The most and least systematic words"

    statistic: float
    excess: float
    n: int
    method: Method
    seed: int
    table: pd.DataFrame

    def summary(self) -> Summary:
        return [
            ("excess", number(self.excess)),
            ("correlation", f"{number(self.statistic)} ({self.method})"),
            ("n", f"{self.n:,}"),
            *self.comparison_summary(),
        ]

    def preview(self) -> pd.DataFrame:
        return self.table.drop(self.table.index[10:-10])

    def plot(self) -> Figure:
        from .. import plots

        return plots.spread(
            self.table["contribution"].to_numpy(), "Contribution to the excess", "Words"
        )


def word_scores(
    lexicon: Lexicon,
    *,
    fit: InformationResult | None = None,
    meaning: Meaning | None = None,
    item: str | None = None,
    within: Within = "auto",
    bands: int | None = None,
    unit: str | None = None,
    center: bool = True,
    method: Method = "spearman",
    distance: Distance | EditCosts = "levenshtein",
    clip: bool = True,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> WordScoresResult:
    """Score each word's part in the Mantel test's excess, most systematic first.

    Args:
        lexicon: The words. Each vector counts once, and so does a word with several meanings.
        fit: A result of `information` on this lexicon, whose held-out bits join the table.
        meaning: Columns or a matrix in place of the vectors, as for `mantel`.
        item: With a matrix, the column that gives each word's row in it.
        within: Scores are taken beyond these columns. "auto" is length, and part of speech where
            there is one. None holds nothing.
        bands: How many bands of equal size a numeric column is cut into. By default, ten.
        unit: A column of related words, such as "root". Each group counts once.
        center: Whether the lexicon's mean direction is taken out of the vectors.
        method: "spearman" or "pearson".
        distance: How forms are compared, as in `mantel`.
        clip: Whether negative cosines count as zero.
        seed: Chooses the words that learned costs are fitted on.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        A result whose `table` has, for each word, its `share` of the excess, which sums to the
        excess; its `contribution`, or how far the excess falls without it; and the `correlation`
        over its own pairs, beyond the controls.

    Example:
        >>> import systematicity as sy
        >>> scores = sy.word_scores(sy.example())
        >>> round(float(scores.table.share.sum()), 6) == round(scores.excess, 6)
        True

    Source:
        Monaghan et al. (2014), "How arbitrary is language?".
    """
    design = design_under("default", lexicon, within, bands, unit, None, meaning, item)
    models = None if fit is None else models_of(fit, lexicon)
    check_method(method)
    seed, share = choose_seed(seed), learning_share(distance)
    with use_resources("Scoring words", threads, progress) as resources:
        comparison = Comparison.plan(
            design, distance, clip, center, seed, resources.part(0, share), least=4
        )
        words, (forms, meanings) = comparison.design.words, comparison.sources()
        with comparison.explaining_clip():
            jackknife = jackknife_of(
                forms, meanings, method, comparison.design.strata, resources.part(share, 1)
            )
    table = pd.DataFrame(
        {
            **word_columns(words, range(len(words))),
            "form": list(map(spelled, words.forms)),
            "share": jackknife.shares(),
            "contribution": jackknife.excess - jackknife.excess_without(),
            "correlation": jackknife.own_correlations(),
        }
    )
    if models:
        scored = np.where(models.scored, models.word_bits(), np.nan)
        without, within = scored[:, comparison.design.rows]
        table = table.assign(
            entropy=without, conditional_entropy=within, information=without - within
        )
    return WordScoresResult(
        statistic=jackknife.statistic,
        excess=jackknife.excess,
        n=len(words),
        method=method,
        seed=seed,
        table=table.sort_values("contribution", ascending=False, kind="stable", ignore_index=True),
        **comparison.settings,
    )
