"""Forms as strings of letters or tuples of segments, and their numbering for the kernels."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError, sample
from .._sources import Forms
from .._types import Form

MOST_SEGMENTS = 10_000

# Never NFKC, which would turn ʰ into h.
composed = partial(unicodedata.normalize, "NFC")


def as_forms(forms: Iterable[str | Iterable[str]]) -> tuple[Form, ...]:
    try:
        if isinstance(forms, str):
            raise TypeError("one string is not a list")
        checked = tuple(
            composed(form) if isinstance(form, str) else tuple(map(composed, form))
            for form in forms
        )
    except TypeError as error:
        raise InputError(
            f"forms must be a list of strings, or of lists of strings: {error}."
        ) from None
    if len(longest := max(checked, key=len, default="")) > MOST_SEGMENTS:
        raise InputError(
            f"The form {sample([spelled(longest)])} has {len(longest):,} segments. "
            f"The limit is {MOST_SEGMENTS:,}."
        )
    return checked


def spelled(form: Form) -> str:
    return form if isinstance(form, str) else "".join(form)


@dataclass(frozen=True)
class Encoded:
    """Form `i` is `symbols[offsets[i]:offsets[i + 1]]`, as places in the sorted `alphabet`."""

    symbols: NDArray[np.uint32]
    offsets: NDArray[np.uint32]
    alphabet: tuple[str, ...]

    def source(self, normalized: bool = False) -> Forms:
        return Forms(self.symbols, self.offsets, normalized)


def encode(forms: Sequence[Form]) -> Encoded:
    offsets = np.cumsum([0, *map(len, forms)], dtype=np.uint32)
    if all(isinstance(form, str) for form in forms):
        points = np.frombuffer(
            "".join(map(spelled, forms)).encode("utf-32-le", "surrogatepass"), "<u4"
        )
        present = np.bincount(points) > 0
        letters = tuple(map(chr, np.flatnonzero(present)))
        return Encoded(np.cumsum(present, dtype=np.uint32)[points] - 1, offsets, letters)
    segments = list(chain.from_iterable(forms))
    alphabet = tuple(sorted(set(segments)))
    numbers = {segment: number for number, segment in enumerate(alphabet)}
    symbols = np.fromiter(map(numbers.__getitem__, segments), np.uint32, len(segments))
    return Encoded(symbols, offsets, alphabet)
