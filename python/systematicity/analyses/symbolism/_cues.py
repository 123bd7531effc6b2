"""The cues that a form gives: its phones, its first and last phone, and their features."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..._errors import InputError, sample
from ..._types import Floats, Form
from ...phonology import feature_names, features

MOST_CUES = 3000
#: A phone's three cues, by their labels.
PLACES = ("{}", "{}-", "-{}")


@dataclass(frozen=True)
class Cues:
    #: For anywhere, first and last: each phone's column.
    columns: tuple[dict[str, int], ...]
    has_features: bool
    phones: frozenset[str]

    @classmethod
    def of(cls, forms: Sequence[Form], has_features: bool) -> Cues:
        """A cue that only one form has cannot help to predict another."""
        counts = [Counter(p for own in place for p in own) for place in _phones_by_place(forms)]
        columns: list[dict[str, int]] = []
        for counted in counts:
            common = sorted(phone for phone, count in counted.items() if count > 1)
            columns.append({phone: at for at, phone in enumerate(common, sum(map(len, columns)))})
        if (count := sum(map(len, columns))) > MOST_CUES:
            raise InputError(
                f"The forms give {count:,} cues, and the limit is {MOST_CUES:,}. Use forms in IPA."
            )
        phones = sorted(counts[0])
        if (
            has_features
            and len(unknown := [p for p in phones if features(p) is None]) > len(phones) / 2
        ):
            raise InputError(
                f"Features need forms in IPA, and these segments are not: {sample(unknown, 12)}."
            )
        return cls(tuple(columns), has_features, frozenset(phones))

    @property
    def labels(self) -> list[str]:
        labels = [
            label.format(phone)
            for label, place in zip(PLACES, self.columns, strict=True)
            for phone in place
        ]
        return labels + [f"[+{name}]" for name in feature_names() if self.has_features]

    def matrix(self, forms: Sequence[Form]) -> Floats:
        """A row a form: 1 for each cue that it has, and its share of phones with each feature."""
        matrix = np.zeros((len(forms), sum(map(len, self.columns))))
        for columns, place in zip(self.columns, _phones_by_place(forms), strict=True):
            cells = [
                (row, columns[p]) for row, own in enumerate(place) for p in own if p in columns
            ]
            matrix[*np.array(cells, np.intp).reshape(-1, 2).T] = 1
        if not self.has_features:
            return matrix
        none = np.zeros(len(feature_names()))
        found = {phone: features(phone) for phone in set().union(*forms)}
        plus = {phone: none if own is None else own.clip(min=0) for phone, own in found.items()}
        shares = [sum(map(plus.__getitem__, form), none) / len(form) for form in forms]
        return np.hstack([matrix, shares])


def _phones_by_place(forms: Sequence[Form]) -> list[list[set[str]]]:
    return [
        [set(form[part]) for form in forms] for part in (slice(None), slice(1), slice(-1, None))
    ]
