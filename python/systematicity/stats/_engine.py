"""The one door to the permutation engine, which every test of distances goes through."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import get_args

from .. import _core
from .._errors import InputError, check_choice
from .._options import Method
from .._resources import Resources
from .._types import Floats
from ._jackknife import Jackknife
from ._permutation import TIE_TOLERANCE
from ._sample import PairSample
from ._sources import Shuffling, Source, Strata, Subsets

#: The rounding of float32's transforms, as a share of the largest score.
FLOAT32_ROUNDING = 4e-7
#: The `scale` under which `pvalue` ties scores of about 1 that were summed in float32.
FLOAT32_SCALE = 10 * FLOAT32_ROUNDING / TIE_TOLERANCE
#: What the extension gives for one test.
Scores = tuple[
    Floats, Floats, Floats, bool, bool, tuple[Floats, tuple[float, float], Floats] | None
]


class ConstantDistancesError(InputError):
    """All of one source's distances are equal, so there is no correlation to test."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def __str__(self) -> str:
        return f"All {self.name} are equal, so there is no correlation to test."


@dataclass(frozen=True, eq=False, kw_only=True)
class Permuted:
    """One source's products with k fixed ones, over all pairs of `n` items or a sample of them.

    Each source's distances, or their ranks, are scaled to sum 0 and sum of squares 1. So a sum of
    products is a correlation, and the moments turn it back.
    """

    #: By [arrangement, fixed source]. The observed arrangement is first.
    correlations: Floats
    #: The fixed sources' correlations with each other, k by k, unless they were declined.
    fixed_correlations: Floats
    #: Each source's mean, and the root of its summed squared deviations. The moving one is first.
    means: Floats
    norms: Floats
    #: Whether these are all the arrangements that there are.
    exact: bool
    #: On request, each item's sums for the moving source and the first fixed one.
    jackknife: Jackknife | None
    n: int
    pairs: int
    #: The `scale` under which `pvalue` ties the correlations that differ only by rounding.
    scale: float
    shuffling: Shuffling

    @property
    def sums(self) -> Floats:
        """The sums of products as they are before scaling, by [arrangement, fixed source]."""
        centred = self.correlations * self.norms[0] * self.norms[1:]
        sums: Floats = centred + self.pairs * self.means[0] * self.means[1:]
        return sums


def permute(
    moving: Source,
    fixed: Sequence[Source],
    method: Method,
    shuffling: Shuffling,
    resources: Resources,
    jackknife: bool = False,
    among_fixed: bool = True,
    coarse: bool = False,
) -> Permuted:
    """Shuffles the items of `moving`, and scores each arrangement against every fixed source.

    With `coarse`, Pearson's method may round distances to 16 bits, as Spearman's does.
    """
    options = (jackknife, among_fixed, coarse)
    return permute_each(moving, fixed, method, [shuffling], resources, *options)[0]


def permute_each(
    moving: Source,
    fixed: Sequence[Source],
    method: Method,
    shufflings: Sequence[Shuffling],
    resources: Resources,
    jackknife: bool = False,
    among_fixed: bool = True,
    coarse: bool = False,
) -> list[Permuted]:
    """The same within each of several sets of strata, with the distances ranked only once."""
    if any(shuffling.strata_count == moving.items for shuffling in shufflings):
        raise InputError(
            "Every stratum has one member, so nothing can be shuffled. Use fewer strata."
        )
    sources = [moving, *fixed]
    with _naming_constant(sources):
        scores = _core.permute(
            sources, _uses_ranks(method), shufflings, jackknife, among_fixed, coarse, resources
        )
    return [_permuted(sources, *test) for test in zip(scores, shufflings, strict=True)]


def _permuted(sources: Sequence[Source], found: Scores, shuffling: Shuffling) -> Permuted:
    (moving, *fixed), (scores, fixed_scores, moments, exact, is_rounded, sums) = sources, found
    pairs, sample = math.comb(moving.items, 2), None
    if sums is not None and len(sums[2]):
        sample = PairSample.of(sums[2])
        if not (sample.norms > 1e-6 * sample.norms.max()).all():
            raise ConstantDistancesError(f"sampled {sources[int(sample.norms.argmin())].name}")
        pairs, scores = sample.pairs, sample.correlations(scores)
    scale = 1.0
    if is_rounded:
        scale = (float(abs(scores).max()) + pairs**-0.5) * FLOAT32_ROUNDING / TIE_TOLERANCE
    return Permuted(
        correlations=scores.reshape(-1, len(fixed)),
        fixed_correlations=fixed_scores.reshape(2 * [math.isqrt(len(fixed_scores))]),
        means=moments[0::2],
        norms=moments[1::2],
        exact=exact,
        jackknife=None if sums is None else Jackknife.of(sums[0], sums[1], sample),
        n=moving.items,
        pairs=pairs,
        scale=scale,
        shuffling=shuffling,
    )


def jackknife_of(
    x: Source, y: Source, method: Method, strata: Strata, resources: Resources
) -> Jackknife:
    """Each item's sums, with no permutation."""
    with _naming_constant([x, y]):
        sums, totals, _ = _core.item_sums([x, y], _uses_ranks(method), strata, resources)
    return Jackknife.of(sums, totals)


def group_excesses(
    x: Source, y: Source, method: Method, strata: Strata, groups: Subsets, resources: Resources
) -> Floats:
    """The correlation inside each group, less its mean within strata. NaN where it has none."""
    return _core.group_excesses([x, y], _uses_ranks(method), strata, groups, resources)


def check_method(method: Method) -> None:
    check_choice("method", method, get_args(Method))


def _uses_ranks(method: Method) -> bool:
    check_method(method)
    return method == "spearman"


@contextmanager
def _naming_constant(sources: Sequence[Source]) -> Iterator[None]:
    try:
        yield
    except _core.ConstantError as error:
        raise ConstantDistancesError(sources[error.args[0]].name) from None
