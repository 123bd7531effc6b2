"""The Mantel test, on any sources of distances."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import ArrayLike

from .._errors import InputError
from .._options import Alternative, Method
from .._resources import choose_seed, use_resources
from .._result import Summary, number
from .._types import Floats, Progress
from ._engine import Permuted, permute
from ._labels import as_stack, unwrapped
from ._matrices import aligned
from ._partial import partial_correlations
from ._permutation import PermutationResult, check_test, permutation_fields
from ._sources import Shuffling
from ._stack import MantelStackResult, stack_tests


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class MantelResult(PermutationResult):
    """The result of `stats.mantel`.

    Attributes:
        statistic: The correlation between the distances.
        method: "pearson" or "spearman".
        pairs: The number of pairs of items.
        partial: Whether any control's distances were partialled out.
        strata: The number of strata. With several, tails are taken about the null's mean.
        null_mean: The mean correlation under the null, which is what strata explain.
        excess: The correlation less `null_mean`.
    """

    title = "Mantel test"

    method: Method
    pairs: int
    partial: bool
    strata: int
    null_mean: float
    excess: float

    def label(self) -> str:
        name = "Spearman's ρ" if self.method == "spearman" else "Pearson's r"
        return f"{name}, partial" if self.partial else name

    def summary(self) -> Summary:
        rows = super().summary()
        if self.strata > 1:
            above = f"{number(self.excess)} above {number(self.null_mean)}"
            rows.insert(1, ("excess", f"{above}, the mean within {self.strata:,} strata"))
        return [*rows, self.size_summary()]

    def size_summary(self) -> tuple[str, str]:
        return "n", f"{self.n:,} ({self.pairs:,} pairs)"


def mantel(
    x: ArrayLike | Mapping[Any, ArrayLike],
    y: ArrayLike,
    *,
    method: Method = "pearson",
    permutations: int = 9999,
    alternative: Alternative = "greater",
    strata: Iterable[Any] | None = None,
    control: ArrayLike | Mapping[Any, ArrayLike] | None = None,
    common: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> MantelResult | MantelStackResult:
    """Test the correlation between two distance matrices, by permuting the items of `x`.

    Args:
        x: A square or condensed array, a DataFrame, a Series indexed by pairs, or scikit-bio's
            DistanceMatrix. One triangle of a square is enough. A list, dict or 3-D array of
            them is a stack, and each is tested against `y`.
        y: One such matrix. Labelled inputs are aligned by label.
        method: "pearson" or "spearman".
        permutations: The size of the null distribution. With no more arrangements, all are used.
        alternative: "greater", "less" or "two-sided".
        strata: A label for each item. Items trade places only within their stratum.
        control: A third matrix, or a list of several, for a partial Mantel test.
        common: Use only the items that every labelled input has.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        The correlation as `statistic`, with its `pvalue` and `z`. With strata, the effect is
        `excess`. A stack gives a result whose `table` has these for each matrix.

    Example:
        >>> import systematicity as sy
        >>> result = sy.stats.mantel([1, 2, 3, 4, 5, 6], [1, 3, 2, 5, 4, 7])
        >>> round(result.statistic, 3), result.exact, result.permutations
        (0.891, True, 24)

    Source:
        Mantel (1967), "The detection of disease clustering and a generalized regression
        approach".
    """
    permutations, seed = check_test(permutations, alternative), choose_seed(seed)
    other = unwrapped("y", y).values
    stack = as_stack(x, math.comb(len(other), 2) if other.ndim == 2 else other.size)
    controls = {} if control is None else _named("control", control, as_stack(control))
    moving = _named("x", x, stack)
    with use_resources("Mantel test", threads, progress) as resources:
        classes = {} if strata is None else {"strata": strata}
        matrices, numbered = aligned(
            moving | {"y": y} | controls, classes, common, resources.part(0, 0)
        )
        shuffling = Shuffling(permutations, seed, numbered.get("strata"))
        fixed = [matrices[name] for name in ("y", *controls)]
        if stack is not None:
            each = {key: matrices[name] for key, name in zip(stack, moving, strict=True)}
            return stack_tests(each, fixed, method, alternative, shuffling, resources)
        permuted = permute(matrices["x"], fixed, method, shuffling, resources)
    if not controls:
        return correlation_test(permuted, method, alternative)
    scores, scale = partial_correlations(permuted)
    return replace(_test(permuted, scores, scale, method, alternative), partial=True)


def _named(name: str, given: Any, stack: dict[Any, Any] | None) -> dict[str, Any]:
    if stack is None:
        return {name: given}
    if not stack:
        raise InputError(f"{name} holds no matrix.")
    return {f"{name}[{key!r}]": matrix for key, matrix in stack.items()}


def correlation_test(permuted: Permuted, method: Method, alternative: Alternative) -> MantelResult:
    """The plain Mantel test, against the first fixed source."""
    return _test(permuted, permuted.correlations[:, 0], permuted.scale, method, alternative)


def _test(
    permuted: Permuted, scores: Floats, scale: float, method: Method, alternative: Alternative
) -> MantelResult:
    scores = scores.clip(-1.0, 1.0)
    strata = permuted.shuffling.strata_count
    # The observed score is in this mean, so that it is no different from the others.
    center = (
        float(scores.mean()) if strata > 1 or permuted.pairs < math.comb(permuted.n, 2) else 0.0
    )
    fields = permutation_fields(scores, permuted.exact, alternative, scale, center)
    null_mean = float(fields["null_distribution"].mean())
    return MantelResult(
        **fields,
        n=permuted.n,
        seed=permuted.shuffling.seed,
        method=method,
        pairs=permuted.pairs,
        partial=False,
        strata=strata,
        null_mean=null_mean,
        excess=fields["statistic"] - null_mean,
    )
