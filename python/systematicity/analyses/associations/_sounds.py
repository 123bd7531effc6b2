"""Which sounds each word has: ASJP's classes, its own phones, or their features."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..._errors import InputError, sample
from ..._options import SoundKind
from ..._types import Form, Indices
from ...lexicon import Origin
from ...phonology import (
    ASJP_CLASSES,
    classes_of_asjp,
    classes_of_ipa,
    encode,
    feature_names,
    features,
    typical_phone,
)
from ._words import LEAST_FAMILIES

#: The letters that stand for the same class in IPA and in ASJP code.
_ALIKE_IN_BOTH = frozenset("abdefghiklmnopqrstuvwxz")


@dataclass(frozen=True)
class Sounds:
    names: list[str]
    #: A row for each word: 1 for each sound that it has, or its share of phones with each feature.
    matrix: csr_array
    lengths: Indices
    notes: list[str]

    @classmethod
    def of(
        cls, forms: Sequence[Form], families: Indices, kind: SoundKind, origins: Iterable[Origin]
    ) -> Sounds:
        encoded = encode(forms)
        alphabet, lengths = encoded.alphabet, np.diff(encoded.offsets).astype(np.intp)
        held = csr_array((np.ones(len(encoded.symbols)), encoded.symbols, encoded.offsets))
        names, notes = list(alphabet), []
        if kind != "phones":
            is_code = _is_asjp_code(alphabet, {origin.notation for origin in origins})
            names, sounds_of = _sounds_of_a_segment(kind, is_code)
            parts = [sounds_of(segment) for segment in alphabet]
            held = held @ csr_array([[name in own for name in names] for own in parts], dtype=float)
            if lost := [segment for segment in alphabet if _is_lost(segment, is_code)]:
                notes.append(f"These segments are not known sounds: {sample(lost, 20)}.")
        held.sum_duplicates()
        if kind == "features":
            held.data /= np.repeat(lengths, np.diff(held.indptr))
        else:
            held.data[:] = 1
        words = np.arange(len(forms))
        counts = ((csr_array((np.ones(len(words)), (families, words))) @ held) > 0).sum(axis=0)
        if rare := [names[at] for at in np.flatnonzero((counts > 0) & (counts < LEAST_FAMILIES))]:
            notes.append(
                f"Sounds that under {LEAST_FAMILIES} families have were not tested "
                f"({len(rare):,}): {sample(rare, 20)}."
            )
        if not len(common := np.flatnonzero(counts >= LEAST_FAMILIES)):
            raise InputError(f"No sound is found in {LEAST_FAMILIES} families. Use one notation.")
        return cls([names[at] for at in common], held[:, common], lengths, notes)


def _is_asjp_code(alphabet: Sequence[str], notations: set[str | None]) -> bool:
    """Whether the segments are ASJP code, or else IPA. Spelling is neither."""
    if notations in ({"asjp"}, {"ipa"}) or set(alphabet) <= _ALIKE_IN_BOTH:
        return notations == {"asjp"}
    if {"asjp", "ipa"} <= notations:
        raise InputError("Some lists are in IPA and some in ASJP code. Put them all in one.")
    raise InputError(
        "The forms were not read as IPA or ASJP code, so it is not known what sounds "
        f"{sample(sorted(set(alphabet) - _ALIKE_IN_BOTH), 8)} stand for. If they are one of those, "
        "read them with --notation ipa or asjp. To compare them as they are written, pass "
        "--sounds phones."
    )


def _sounds_of_a_segment(
    kind: SoundKind, is_code: bool
) -> tuple[list[str], Callable[[str], list[str]]]:
    """The names of all the sounds, and how to find those of one segment."""
    if kind == "asjp":
        return list(ASJP_CLASSES), classes_of_asjp if is_code else classes_of_ipa
    names = [f"[+{name}]" for name in feature_names()]

    def features_of(segment: str) -> list[str]:
        phones = map(typical_phone, classes_of_asjp(segment)) if is_code else [segment]
        found = [values for phone in phones if (values := features(phone)) is not None]
        return [name for at, name in enumerate(names) if any(own[at] > 0 for own in found)]

    return names, features_of


def _is_lost(segment: str, is_code: bool) -> bool:
    classes = classes_of_asjp(segment) if is_code else classes_of_ipa(segment)
    return not classes and any(map(str.isalpha, segment))
