"""The analysis of similarities."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._resources import choose_seed, use_resources
from .._types import Progress
from ._engine import permute
from ._grouped import GroupsResult, grouped_matrix
from ._permutation import check_test, permutation_fields
from ._sources import SameGroup, Shuffling


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class AnosimResult(GroupsResult):
    """The result of `stats.anosim`.

    Attributes:
        statistic: R, which is 1 if every distance within a group is below every one between.
    """

    title = "ANOSIM"

    def label(self) -> str:
        return "R"


def anosim(
    x: ArrayLike,
    groups: Iterable[Any],
    strata: Iterable[Any] | None = None,
    *,
    permutations: int = 9999,
    common: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> AnosimResult:
    """Test whether distances rank lower within groups than between them.

    Args:
        x: A distance matrix, in any form that `mantel` takes.
        groups: A label for each item. A Series or a dict is aligned by label.
        strata: Another label for each item. Items trade groups only within their stratum.
        permutations: The size of the null distribution. With no more arrangements, all are used.
        common: Use only the items that every labelled input has.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        R as `statistic`, with its `pvalue`.

    Example:
        >>> import systematicity as sy
        >>> round(sy.stats.anosim([1, 4, 5, 3, 4, 1], ["a", "a", "b", "b"]).statistic, 6)
        1.0

    Source:
        Clarke (1993), "Non-parametric multivariate analyses of changes in community structure".
    """
    permutations, seed = check_test(permutations), choose_seed(seed)
    with use_resources("ANOSIM", threads, progress) as resources:
        matrix, labels, within = grouped_matrix(x, groups, strata, common, resources.part(0, 0))
        sizes, shuffling = np.bincount(labels), Shuffling(permutations, seed, within)
        same = SameGroup(labels, np.ones(len(sizes)))
        permuted = permute(same, [matrix], "spearman", shuffling, resources)
    pairs, inside = permuted.pairs, int(sizes @ (sizes - 1)) // 2
    # The gap between the two mean ranks is the slope of the ranks on [same group].
    factor = permuted.norms[1] / math.sqrt(inside * (pairs - inside) / pairs) / (pairs / 2)
    scores = (-factor * permuted.correlations[:, 0]).clip(-1, 1)
    return AnosimResult(
        **permutation_fields(scores, permuted.exact, "greater", factor * permuted.scale),
        groups=len(sizes),
        strata=shuffling.strata_count,
        n=len(labels),
        seed=seed,
    )
