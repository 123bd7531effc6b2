"""Which words carry the systematicity? Monaghan et al.'s (2014) score of each word."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .. import _core
from .._options import Distance, Method, Within
from .._resources import choose_seed, resources
from .._result import Result, Summary, number
from .._types import Progress
from ..lexicon._costs import EditCosts
from ..lexicon._design import Design
from ..lexicon._forms import spelled
from ..lexicon._lexicon import Lexicon
from ..stats._jackknife import Jackknife
from ..stats._mantel import naming_constant, uses_ranks
from ._comparison import Comparison, FromComparison, learning_share
from ._information import InformationResult, models_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class WordScoresResult(Result, FromComparison):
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
        lexicon: The words. Of those that share a vector, one is used.
        fit: A result of `information` on this lexicon, whose held-out bits join the table.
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
        >>> round(float(scores.table.share.sum()), 9) == round(scores.excess, 9)
        True
    """
    design = Design.of(lexicon, within=within, bands=bands, unit=unit)
    models = None if fit is None else models_of(fit, lexicon)
    ranks, seed, share = uses_ranks(method), choose_seed(seed), learning_share(distance)
    with resources("Scoring words", threads, progress) as granted:
        comparison = Comparison.plan(
            design, distance, clip, center, seed, granted.part(0, share), least=4
        )
        words, sources = comparison.design.words, comparison.sources()
        with comparison.explaining_clip(), naming_constant(sources):
            sums = _core.item_sums(
                list(sources.values()), ranks, comparison.design.strata, granted.part(share, 1)
            )
    jackknife = Jackknife.of(sums)
    table = pd.DataFrame(
        {
            "word": words.words,
            "form": list(map(spelled, words.forms)),
            "share": jackknife.shares(),
            "contribution": jackknife.excess - jackknife.excess_without(),
            "correlation": jackknife.own_correlations(),
        }
    )
    if models:
        scored = np.where(models.experiment.scored, models.word_bits(), np.nan)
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
