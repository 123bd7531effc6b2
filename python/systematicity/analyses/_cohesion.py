"""Does a sound sequence have a meaning of its own? The mean cosine of the words that share it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._errors import check_count
from .._options import Side
from .._resources import Resources, choose_seed, resources
from .._result import Result, Summary
from .._types import Progress
from ..lexicon._lexicon import MOST_WORDS, Lexicon, check_lexicon
from ..lexicon._meanings import unit_vectors
from ..lexicon._origin import FromLexicon
from ..stats._permutation import pvalue, qvalues
from ..stats._subsets import random_sums
from . import _groups

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CohesionResult(Result, FromLexicon):
    title = "Cohesion of groups of words"

    table: pd.DataFrame
    tested: int
    too_small: int
    #: The mean cosine of all pairs, which is what a random group has on average.
    baseline: float
    n: int
    permutations: int
    alpha: float
    seed: int

    def summary(self) -> Summary:
        return [
            (
                "cohesive",
                _groups.findings(
                    int(self.table["significant"].sum()), self.tested, self.alpha, "groups"
                ),
            ),
            ("too small", f"{self.too_small:,} groups"),
            ("baseline", f"mean cosine {self.baseline:.4f} among {self.n:,} words"),
            ("random groups", f"{self.permutations:,}, seed {self.seed}"),
            *self.origin.summary(),
        ]

    def preview(self) -> pd.DataFrame:
        return self.table.head(15).drop(columns="significant")

    def plot(self) -> Figure:
        from .. import plots

        top = self.table.dropna().head(15)
        return plots.bars(
            dict(zip(top["group"], top["z"], strict=True)), "Cohesion against random groups (z)"
        )


def cohesion(
    lexicon: Lexicon,
    patterns: str | Iterable[str] | None = None,
    *,
    length: int = 2,
    side: Side = "prefix",
    by: str | None = None,
    min_words: int = 3,
    permutations: int | None = None,
    alpha: float = 0.05,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> CohesionResult:
    """Test each group's mean pairwise cosine against random groups of its size.

    Args:
        lexicon: The words. Of those that share a vector, the first is used.
        patterns: Candidates, such as "gl-", "-mp", or "-str-" for any position.
        length: Without patterns, words are grouped by this many segments.
        side: "prefix" or "suffix".
        by: Group by this column instead.
        min_words: Smaller groups are not tested.
        permutations: Random groups. By default 9,999, or 100 for each group if that is more.
        alpha: The false discovery rate.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.
    """
    check_lexicon(lexicon)
    lexicon, seed = lexicon.distinct(), choose_seed(seed)
    lexicon.require_words(3, "Testing cohesion")
    min_words = check_count("min_words", min_words, 2, MOST_WORDS)
    _groups.check_level(alpha)
    if patterns is None:
        groups = _groups.grouped(lexicon, length, side, by)
    else:
        groups = _groups.by_patterns(
            lexicon, patterns.split(",") if isinstance(patterns, str) else patterns
        )
    large = {label: rows for label, rows in groups.items() if len(rows) >= min_words}
    permutations = _groups.permutations_for(len(large), permutations)
    with resources("Cohesion", threads, progress) as granted:
        table = cohesion_table(lexicon, large, permutations, seed, granted)
    if patterns is not None:
        # The user's own candidates keep their rows, even those too rare to test.
        counts = pd.DataFrame(
            {"group": list(groups), "count": list(map(len, groups.values()))}
        ).astype({"group": str})
        table = counts.merge(table.drop(columns="count"), how="left").fillna({"examples": ""})
    table.insert(len(table.columns) - 1, "significant", table["qvalue"] <= alpha)
    total, n = unit_vectors(lexicon.vectors).sum(axis=0), len(lexicon)
    return CohesionResult(
        table=table.sort_values(["pvalue", "z"], ascending=[True, False], ignore_index=True),
        tested=len(large),
        too_small=len(groups) - len(large),
        baseline=float(total @ total - n) / (n * (n - 1)),
        n=n,
        permutations=permutations,
        alpha=alpha,
        seed=seed,
        origin=lexicon.origin,
    )


def cohesion_table(
    lexicon: Lexicon, groups: _groups.Groups, permutations: int, seed: int, granted: Resources
) -> pd.DataFrame:
    units = unit_vectors(lexicon.vectors).astype(np.float64, copy=False)
    if units.shape[1] == 1:
        units = np.hstack([units, 0 * units])
    nulls = random_sums(units, list(map(len, groups.values())), permutations, seed, granted)
    records = []
    for label, rows in groups.items():
        size, total = len(rows), units[rows].sum(axis=0)
        # The squared length of a sum of k unit vectors is k plus twice their pairwise cosines.
        scores = (np.r_[total @ total, nulls[size]] - size) / (size * (size - 1))
        spread = scores[1:].std()
        z = (scores[0] - scores[1:].mean()) / spread if spread > 1e-12 else np.nan
        typical = _groups.examples(lexicon, rows, units[rows] @ total)
        records.append((label, size, scores[0], z, pvalue(scores, "greater", scale=1.0), typical))
    kinds = {
        "group": str,
        "count": int,
        "cohesion": float,
        "z": float,
        "pvalue": float,
        "examples": str,
    }
    table = pd.DataFrame(records, columns=list(kinds)).astype(kinds)
    table.insert(5, "qvalue", qvalues(table["pvalue"]))
    return table
