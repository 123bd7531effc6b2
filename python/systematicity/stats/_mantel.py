"""The Mantel test, on any two sources of distances."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

from numpy.typing import ArrayLike

from .. import _core
from .._errors import InputError, check_choice
from .._options import Alternative, Method
from .._resources import Resources, choose_seed, resources
from .._result import Summary
from .._sources import Source
from .._types import Progress
from ._matrices import aligned_matrices
from ._permutation import PermutationResult, check_test


class ConstantDistancesError(InputError):
    """There is no correlation to test."""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class MantelResult(PermutationResult):
    title = "Mantel test"

    method: Method
    pairs: int

    def label(self) -> str:
        return "Spearman's ρ" if self.method == "spearman" else "Pearson's r"

    def summary(self) -> Summary:
        return [*super().summary(), ("n", f"{self.n:,} ({self.pairs:,} pairs)")]


def mantel(
    x: ArrayLike,
    y: ArrayLike,
    *,
    method: Method = "pearson",
    permutations: int = 9999,
    alternative: Alternative = "greater",
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> MantelResult:
    """Test the correlation between two distance matrices, square or condensed."""
    matrices = aligned_matrices({"x": x, "y": y})
    with resources("Mantel test", threads, progress) as granted:
        return run_mantel(
            {f"distances in {name}": matrix for name, matrix in matrices.items()},
            matrices["x"].items,
            method=method,
            permutations=permutations,
            alternative=alternative,
            seed=choose_seed(seed),
            granted=granted,
        )


def run_mantel(
    sources: Mapping[str, Source],
    n: int,
    *,
    method: Method,
    permutations: int,
    alternative: Alternative,
    seed: int,
    granted: Resources,
) -> MantelResult:
    """Permutes the first source against the second. Their names go into messages."""
    check_choice("method", method, get_args(Method))
    permutations = check_test(permutations, alternative)
    try:
        scores, exact = _core.mantel_scores(
            list(sources.values()), method == "spearman", permutations, None, seed, granted
        )
    except _core.ConstantError as error:
        name = list(sources)[error.args[0]]
        raise ConstantDistancesError(
            f"All {name} are equal, so there is no correlation to test."
        ) from None
    scores.clip(-1.0, 1.0, out=scores)
    return MantelResult(
        **MantelResult.fields_from(scores, exact, alternative, scale=1.0),
        n=n,
        seed=seed,
        method=method,
        pairs=n * (n - 1) // 2,
    )
