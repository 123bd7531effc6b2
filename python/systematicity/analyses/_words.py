"""Which words carry the systematicity? Monaghan et al.'s (2014) score of each word."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .. import _core
from .._options import Distance, Method
from .._resources import choose_seed, resources
from .._result import Result, Summary, number
from .._types import Progress
from ..lexicon._costs import EditCosts
from ..lexicon._forms import spelled
from ..lexicon._lexicon import Lexicon, check_lexicon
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
    n: int
    method: Method
    seed: int
    table: pd.DataFrame

    def summary(self) -> Summary:
        whole = f"{number(self.statistic)} ({self.method}, {self.distance})"
        return [("correlation", whole), ("n", f"{self.n:,}"), *self.origin.summary()]

    def preview(self) -> pd.DataFrame:
        return self.table.drop(self.table.index[10:-10])

    def plot(self) -> Figure:
        from .. import plots

        return plots.spread(
            self.table["contribution"].to_numpy(), "Contribution to the correlation", "Words"
        )


def word_scores(
    lexicon: Lexicon,
    *,
    fit: InformationResult | None = None,
    method: Method = "spearman",
    distance: Distance | EditCosts = "levenshtein",
    clip: bool = True,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> WordScoresResult:
    """Score every word in one pass, most systematic first.

    `contribution` is the Mantel correlation minus the correlation without the word, and
    `correlation` is taken over the word's own pairs. Given `fit`, a result of `information` on the
    same lexicon, the table has the word's held-out bits too. The other arguments are `mantel`'s.
    """
    check_lexicon(lexicon)
    models = None if fit is None else models_of(fit, lexicon)
    ranks, seed, share = uses_ranks(method), choose_seed(seed), learning_share(distance)
    with resources("Scoring words", threads, progress) as granted:
        comparison = Comparison.plan(lexicon, distance, clip, seed, granted.part(0, share), least=4)
        words, sources = comparison.lexicon, comparison.sources()
        with naming_constant(sources):
            jackknife = Jackknife.of(
                _core.item_sums(list(sources.values()), ranks, granted.part(share, 1))
            )
    table = pd.DataFrame(
        {
            "word": words.words,
            "form": list(map(spelled, words.forms)),
            "contribution": jackknife.statistic - jackknife.without(),
            "correlation": jackknife.own(),
        }
    )
    if models:
        scored = np.where(models.experiment.scored, models.word_bits(), np.nan)
        without, within = scored[:, comparison.rows]
        table = table.assign(
            entropy=without, conditional_entropy=within, information=without - within
        )
    return WordScoresResult(
        statistic=jackknife.statistic,
        n=len(words),
        method=method,
        seed=seed,
        table=table.sort_values("contribution", ascending=False, kind="stable", ignore_index=True),
        **comparison.settings,
    )
