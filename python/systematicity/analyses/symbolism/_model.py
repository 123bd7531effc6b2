"""The fitted model, which rates made-up words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._errors import InputError
from ..._options import listed
from ..._types import Floats, Form, GivenForm, Indices
from ...phonology import TIE, Notation, as_forms, folded, spelled
from ._cues import Cues

#: A length's own level is shrunk as if it had this many more words at the overall level.
LEVEL_SHRINKAGE = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class RatingModel:
    cues: Cues
    #: [cue, column], and the cues' means over the words.
    weights: Floats
    means: Floats
    #: Each word's rating less what its sounds give, and its length if length was held.
    levels: Floats
    lengths: Indices | None
    #: The columns' categories. Of two, only the second has a column.
    categories: Sequence[Any] | None
    notation: str | None

    def predict(self, given: Iterable[GivenForm] | str) -> pd.DataFrame:
        words = listed(given) if isinstance(given, str) else given
        forms = list(map(self._form, words)) if np.iterable(words) else []
        if not forms or not all(forms):
            raise InputError("predict takes a list of words, each with at least one sound.")
        sounds = (self.cues.matrix(forms) - self.means) @ self.weights
        table = pd.DataFrame({"form": map(spelled, forms), "segments": map(" ".join, forms)})
        table = table.assign(**self.named(sounds + [self._level(len(form)) for form in forms]))
        table["unseen"] = [" ".join(sorted(set(form) - self.cues.phones)) for form in forms]
        return table

    def named(self, predictions: Floats) -> dict[str, Any]:
        """A table's columns for these."""
        if self.categories is None:
            return {"prediction": predictions[:, 0]}
        if len(self.categories) == 2:
            predictions = np.hstack([1 - predictions, predictions])
        shares = predictions.clip(min=0) / predictions.clip(min=0).sum(axis=1, keepdims=True)
        best = [self.categories[place] for place in predictions.argmax(axis=1)]
        return {"prediction": best} | {
            f"share_{name}": own for name, own in zip(self.categories, shares.T, strict=True)
        }

    def _level(self, length: int) -> Floats:
        overall: Floats = self.levels.mean(axis=0)
        if self.lengths is None:
            return overall
        alike = self.levels[self.lengths == length] - overall
        level: Floats = overall + alike.sum(axis=0) / (len(alike) + LEVEL_SHRINKAGE)
        return level

    def _form(self, given: GivenForm) -> Form:
        """Read as the lexicon's forms were. Spaces divide segments."""
        if not isinstance(given, str):
            return as_forms([given])[0]
        given = given.strip()
        is_spaced = " " in given and self.notation != "letters"
        if self.notation:
            form = Notation(self.notation, " " if is_spaced else "").form(given)
        else:
            form = as_forms([given.split() if is_spaced else given])[0]
        untied = {phone.replace(TIE, ""): phone for phone in self.cues.phones}
        form = tuple(
            own if own in self.cues.phones else untied.get(folded(own).replace(TIE, ""), own)
            for own in form
        )
        if is_spaced:
            return form
        # The lexicon may write as one segment what would otherwise be read as two, as with aɪ.
        joined: list[str] = []
        for segment in form:
            if joined and joined[-1] + segment in self.cues.phones:
                joined[-1] += segment
            else:
                joined.append(segment)
        return tuple(joined)
