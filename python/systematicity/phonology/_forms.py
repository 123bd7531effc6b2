"""Forms as strings of letters or tuples of segments, and their numbering for the kernels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from numbers import Integral
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError, sample
from .._types import Form, GivenForm
from ..stats import Forms
from ._detection import divide_if_segmented
from ._letters import composed, is_one_letter, letters

MOST_SEGMENTS = 10_000


def as_forms(forms: Iterable[GivenForm]) -> tuple[Form, ...]:
    """Forms as a user gives them: strings of letters or of spaced segments, or lists."""
    try:
        if isinstance(forms, str):
            raise TypeError("one string is not a list")
        given = list(forms)
        if set(map(type, given)) == {str}:
            checked = _from_strings(cast("list[str]", given))
        else:
            checked = _from_any(given)
    except TypeError as error:
        raise InputError(
            f"forms must be a list of strings, or of lists of strings or whole numbers: {error}."
        ) from None
    if len(longest := max(checked, key=len, default="")) > MOST_SEGMENTS:
        raise InputError(
            f"The form {sample([spelled(longest)])} has {len(longest):,} segments. "
            f"The limit is {MOST_SEGMENTS:,}."
        )
    return tuple(checked)


def _from_strings(forms: list[str]) -> Sequence[Form]:
    """Most lists need nothing done, which their few distinct characters show."""
    text = "".join(forms)
    if " " not in text and all(map(is_one_letter, map(chr, _present(_code_points(text))))):
        return forms if composed(text) == text else list(map(composed, forms))
    return _from_any(forms)


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _present(points: NDArray[np.uint32]) -> list[int]:
    distinct: list[int] = np.flatnonzero(np.bincount(points)).tolist()
    return distinct


def _from_any(forms: Sequence[GivenForm]) -> Sequence[Form]:
    listed = [composed(form) if isinstance(form, str) else _listed(form) for form in forms]
    # The few distinct segments are much quicker to check than all of them.
    segments = set().union(*[form for form in listed if not isinstance(form, str)])
    names = {segment: _segment_name(segment) for segment in segments}
    if any(name != segment for segment, name in names.items()):
        listed = [
            form if isinstance(form, str) else tuple(map(names.__getitem__, form))
            for form in listed
        ]
    divided = divide_if_segmented(listed)
    return [letters(form) if isinstance(form, str) else form for form in divided]


def _listed(form: Iterable[Any]) -> tuple[Any, ...]:
    if isinstance(form, bytes):
        raise TypeError("decode the bytes first")
    return tuple(form)


def _segment_name(segment: Any) -> str:
    return str(segment) if isinstance(segment, Integral) else composed(segment)


def spelled(form: Form) -> str:
    return form if isinstance(form, str) else "".join(form)


@dataclass(frozen=True)
class Encoded:
    """Form `i` is `symbols[offsets[i]:offsets[i + 1]]`, as places in the sorted `alphabet`."""

    symbols: NDArray[np.uint32]
    offsets: NDArray[np.uint32]
    alphabet: tuple[str, ...]

    @property
    def longest(self) -> int:
        return int(np.diff(self.offsets).max(initial=0))

    def source(self, normalized: bool = False) -> Forms:
        return Forms(self.symbols, self.offsets, normalized)


def encode(forms: Sequence[Form]) -> Encoded:
    offsets = np.zeros(len(forms) + 1, np.uint32)
    np.cumsum(np.fromiter(map(len, forms), np.uint32, len(forms)), out=offsets[1:])
    if set(map(type, forms)) <= {str}:
        points = _code_points("".join(cast("Sequence[str]", forms)))
        present = np.bincount(points) > 0
        alphabet = tuple(map(chr, np.flatnonzero(present)))
        return Encoded(np.cumsum(present, dtype=np.uint32)[points] - 1, offsets, alphabet)
    numbers: dict[str, int] = defaultdict(count().__next__)
    segments = map(numbers.__getitem__, chain.from_iterable(forms))
    as_met = np.fromiter(segments, np.uint32, int(offsets[-1]))
    alphabet = tuple(sorted(numbers))
    places = np.argsort([numbers[segment] for segment in alphabet]).astype(np.uint32)
    return Encoded(places[as_met], offsets, alphabet)
