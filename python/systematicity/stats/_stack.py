"""Mantel tests of many matrices against one, which share their permutations."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._options import Alternative, Method
from .._resources import Resources
from .._result import Result, Summary
from .._types import Floats
from ._engine import ConstantDistancesError, permute
from ._partial import partial_correlations
from ._permutation import TIE_TOLERANCE, pvalues, qvalues
from ._sources import Matrix, Shuffling, Source

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

#: The scores that are held at once, and the items of all the matrices that share a pass.
MOST_SCORES, MOST_SHARED_ITEMS = 2**22, 2**13


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class MantelStackResult(Result):
    """The result of `stats.mantel` for a stack of matrices. `table` has a row for each.

    Attributes:
        names: Each matrix's key or place in the stack.
        statistic: Each one's correlation. It is NaN if the matrix's distances are all equal.
        excess: The same less its mean under the null, which is what strata explain.
        z: Each correlation's distance from that mean, in the null's standard deviations.
        pvalue: Each one's p, uncorrected.
        method: "pearson" or "spearman".
        n: The number of items.
        permutations: The size of each null distribution.
        exact: Whether every possible arrangement was used.
        alternative: The tail that was tested.
        seed: The seed, which repeats the run.
    """

    title = "Mantel tests of a stack of matrices"

    names: list[Any]
    statistic: Floats
    excess: Floats
    z: Floats
    pvalue: Floats
    method: Method
    n: int
    permutations: int
    exact: bool
    alternative: Alternative
    seed: int

    @property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        columns = {name: getattr(self, name) for name in ("statistic", "excess", "z", "pvalue")}
        return pd.DataFrame({"matrix": self.names, **columns, "qvalue": qvalues(self.pvalue)})

    def summary(self) -> Summary:
        rows = [
            ("tests", f"{len(self.names):,} of {self.n:,} items, by {self.method}"),
            ("permutations", f"{self.permutations:,} ({self.alternative}; seed {self.seed})"),
        ]
        if untested := int(np.isnan(self.statistic).sum()):
            rows.append(("untested", f"{untested:,}, whose distances are all equal"))
        return rows

    def preview(self) -> pd.DataFrame:
        return self.table.head(20)

    def plot(self) -> Figure:
        from .. import plots

        return plots.spread(self.statistic, "Correlation", "Matrices")


def stack_tests(
    stack: Mapping[Any, Source],
    fixed: Sequence[Source],
    method: Method,
    alternative: Alternative,
    shuffling: Shuffling,
    resources: Resources,
) -> MantelStackResult:
    """`fixed` is y and then any controls."""
    matrices, (y, *controls) = list(stack.values()), fixed
    varied = [place for place, matrix in enumerate(matrices) if _varies(matrix)]
    if not varied:
        raise ConstantDistancesError("distances in each matrix of x")
    step = max(1, min(MOST_SCORES // shuffling.permutations, MOST_SHARED_ITEMS // y.items))
    columns = np.full((4, len(matrices)), np.nan)
    # A partial test permutes x against y and the controls, so its matrices share nothing.
    for start in range(0, len(varied), 1 if controls else step):
        places = varied[start : start + (1 if controls else step)]
        part = resources.part(start / len(varied), (start + len(places)) / len(varied))
        if controls:
            permuted = permute(matrices[places[0]], fixed, method, shuffling, part)
            partial, scale = partial_correlations(permuted)
            scores = partial[:, None]
        else:
            chosen = [matrices[place] for place in places]
            permuted = permute(y, chosen, method, shuffling, part, among_fixed=False)
            scores, scale = permuted.correlations, permuted.scale
        null = scores if permuted.exact else scores[1:]
        mean = null.mean(axis=0)
        spread = _spread(null, mean)
        center = scores.mean(axis=0) if shuffling.strata_count > 1 else 0.0
        columns[:, places] = [
            scores[0].clip(-1, 1),
            scores[0] - mean,
            (scores[0] - mean) / np.where(spread > TIE_TOLERANCE * scale, spread, math.nan),
            pvalues(scores, alternative, scale, center),
        ]
    return MantelStackResult(
        names=list(stack),
        statistic=columns[0],
        excess=columns[1],
        z=columns[2],
        pvalue=columns[3],
        method=method,
        n=y.items,
        permutations=len(null),
        exact=permuted.exact,
        alternative=alternative,
        seed=shuffling.seed,
    )


def _spread(null: Floats, mean: Floats) -> Floats:
    """Each column's standard deviation. Only where the mean dwarfs it is a second pass needed."""
    variances = np.einsum("ij,ij->j", null, null) / len(null) - mean**2
    is_rough = variances < 1e-4 * mean**2
    variances[is_rough] = null[:, is_rough].var(axis=0)
    spread: Floats = np.sqrt(variances)
    return spread


def _varies(matrix: Source) -> bool:
    """The engine itself finds any other source that is constant."""
    if not isinstance(matrix, Matrix):
        return True
    values = matrix.values
    rows = [values] if values.ndim == 1 else (values[at, at + 1 :] for at in range(len(values) - 1))
    first = float(values.flat[0] if values.ndim == 1 else values[0, 1])
    return any(abs(row - first).max() > 1e-13 * abs(first) for row in rows)
