"""PERMANOVA with one factor."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._resources import choose_seed, use_resources
from .._result import Summary, number
from .._types import Progress
from ._engine import permute
from ._grouped import GroupsResult, grouped_matrix
from ._permutation import check_test, permutation_fields, pvalue
from ._sources import SameGroup, Shuffling


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PermanovaResult(GroupsResult):
    """The result of `stats.permanova`.

    Attributes:
        statistic: The pseudo-F.
        r_squared: The share of the sum of squares that lies between the groups.
    """

    title = "PERMANOVA"

    r_squared: float

    def label(self) -> str:
        return "pseudo-F"

    def summary(self) -> Summary:
        return [("R²", number(self.r_squared)), *super().summary()]


def permanova(
    x: ArrayLike,
    groups: Iterable[Any],
    strata: Iterable[Any] | None = None,
    *,
    permutations: int = 9999,
    common: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> PermanovaResult:
    """Test whether groups differ, by the squared distances within and between them.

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
        The pseudo-F as `statistic`, with `r_squared` and `pvalue`.

    Example:
        >>> import systematicity as sy
        >>> result = sy.stats.permanova([1, 4, 5, 3, 4, 1], ["a", "a", "b", "b"])
        >>> round(result.statistic, 6), round(result.r_squared, 3), round(result.pvalue, 3)
        (32.0, 0.941, 0.333)

    Source:
        Anderson (2001), "A new method for non-parametric multivariate analysis of variance".
    """
    permutations, seed = check_test(permutations), choose_seed(seed)
    with use_resources("PERMANOVA", threads, progress) as resources:
        matrix, labels, within = grouped_matrix(x, groups, strata, common, resources.part(0, 0))
        sizes, shuffling = np.bincount(labels), Shuffling(permutations, seed, within)
        squares = replace(matrix, squared=True)
        permuted = permute(SameGroup(labels, 1 / sizes), [squares], "pearson", shuffling, resources)
    n, count = len(labels), len(sizes)
    unexplained = permuted.sums[:, 0] / (permuted.means[1] * permuted.pairs / n)
    unexplained[unexplained < 1e-14] = 0
    # Groups with no spread of their own give an infinite F.
    with np.errstate(all="ignore"):
        ratios = (1 / unexplained - 1) * (n - count) / (count - 1)
        fields = permutation_fields(ratios, permuted.exact, "greater", scale=1.0)
    # F falls as the correlation rises, and its own ties are harder to see.
    fields["pvalue"] = pvalue(permuted.correlations[:, 0], "less", permuted.scale)
    return PermanovaResult(
        **fields,
        r_squared=float(1 - unexplained[0]),
        groups=count,
        strata=shuffling.strata_count,
        n=n,
        seed=seed,
    )
