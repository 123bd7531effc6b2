"""What many tests at once need: their permutations, their level, and their count in words."""

from .._errors import InputError
from ._permutation import check_test


def permutations_for(tests: int, permutations: int | None) -> int:
    """By default, enough that one group alone can pass the correction for `tests`."""
    return max(9999, 100 * tests - 1) if permutations is None else check_test(permutations)


def check_level(alpha: float) -> None:
    if not (isinstance(alpha, float) and 0 < alpha < 1):
        raise InputError(f"alpha must be between 0 and 1, not {alpha!r}.")


def findings(count: int, tested: int, alpha: float, what: str) -> str:
    return f"{count or 'none'} of the {tested:,} {what} large enough to test (q ≤ {alpha:g})"
