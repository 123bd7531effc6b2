"""The error for bad input, and the checks of plain arguments that raise it."""

from collections.abc import Iterable
from importlib.util import find_spec
from itertools import islice
from numbers import Integral

OUT_OF_MEMORY = "This needs more memory than is free. Use fewer items or permutations."


class InputError(ValueError):
    """Input that cannot be analysed. The message names the cause and the remedy."""


def check_choice(name: str, value: object, choices: Iterable[object]) -> None:
    choices = tuple(choices)
    if not any(
        value is choice or (isinstance(value, str) and value == choice) for choice in choices
    ):
        raise InputError(f"{name} must be one of {sample(choices, len(choices))}, not {value!r}.")


def check_count(name: str, value: object, least: int, most: int) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise InputError(
            f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}."
        )
    return int(value)


def refuse_together(option: str, reason: str, **others: object) -> None:
    """Refuses each of the `others` that is set, since `option` would leave it without effect."""
    if given := [name for name, value in others.items() if value is not None]:
        raise InputError(f"{' and '.join(given)} cannot be used with {option}. {reason}")


def sample(values: Iterable[object], most: int = 5) -> str:
    """The first few values, for a message."""
    first = list(islice(values, most + 1))
    shown = [repr(str(value)[:60]) if isinstance(value, str) else str(value) for value in first]
    if len(shown) > most:
        shown[most] = "…"
    return ", ".join(shown)


class MissingExtraError(InputError, ImportError):
    """A feature needs packages that are not installed."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise MissingExtraError(
            f"{purpose} needs {' and '.join(missing)}. Install systematicity with its {extra!r} "
            f'extra, as in: pip install ".[{extra}]"'
        )
