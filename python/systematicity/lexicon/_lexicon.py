"""Forms paired with meanings."""

from __future__ import annotations

import copy
import hashlib
import json
from collections.abc import Iterable, Mapping, Sized
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import number_labels
from .._errors import InputError, sample
from .._types import Column, Form, Indices, Mask, Reals
from . import _filters
from ._conditions import meeting
from ._forms import as_forms, spelled
from ._meanings import as_vectors, first_with_vector, has_direction
from ._names import column_name, is_missing
from ._notation import divide_if_segmented
from ._origin import Origin
from ._representatives import vector_representatives
from ._syllables import count_syllables

if TYPE_CHECKING:
    import pandas as pd

MOST_WORDS = 5_000_000
SYNONYM = "sharing another word's vector"


class Lexicon:
    """Words, each with a form and a meaning vector.

    Args:
        forms: For each word, a string of letters, or segments as a list or with spaces between.
        vectors: One row a word.
        words: How results name the words. By default, their forms.
        pos: Each word's part of speech.
        columns: Any other values of the words, by name, for filters and controls.
        origin: Where the words came from. The readers set it.

    Words with an empty form, or a vector that is zero or not finite, go to `left_out`.
    """

    forms: tuple[Form, ...]
    vectors: Reals
    words: tuple[str, ...]
    columns: dict[str, Column]
    origin: Origin

    def __init__(
        self,
        forms: Iterable[str | Iterable[str]],
        vectors: ArrayLike,
        words: Iterable[str] | None = None,
        pos: Iterable[Any] | None = None,
        columns: Mapping[str, Iterable[Any]] | pd.DataFrame | None = None,
        *,
        origin: Origin | None = None,
    ) -> None:
        self.forms = as_forms(forms)
        if len(self.forms) > MOST_WORDS:
            raise InputError(f"There are {len(self.forms):,} words. The limit is {MOST_WORDS:,}.")
        if origin is None:
            self.forms = divide_if_segmented(self.forms)
        self.vectors = as_vectors(vectors).copy()
        self.vectors.flags.writeable = False
        self.words = tuple(map(spelled, self.forms) if words is None else map(str, words))
        named: dict[Any, Any] = {} if columns is None else dict(columns.items())
        if pos is not None:
            named["pos"] = pos
        self.columns = {str(name): _as_column(values) for name, values in named.items()}
        parts: dict[str, Sized] = {"vectors": self.vectors, "words": self.words, **self.columns}
        for name, values in parts.items():
            if len(values) != len(self):
                raise InputError(
                    f"There are {len(self):,} forms, but {name} has {len(values):,} rows."
                )
        letters = all(isinstance(form, str) for form in self.forms)
        self.origin = origin or Origin(units="letters" if letters else "segments")
        self._keep(self.lengths > 0, "with no form")
        self._keep(has_direction(self.vectors), "with a zero or non-finite vector")

    def __len__(self) -> int:
        return len(self.forms)

    def __repr__(self) -> str:
        heading = f"Lexicon of {len(self):,} words, {self.vectors.shape[1]} dimensions"
        return "\n".join(
            [heading, *(f"  {label}: {text}" for label, text in self.origin.summary())]
        )

    @property
    def pos(self) -> Column | None:
        return self._own_column("pos")

    @property
    def concepts(self) -> Column | None:
        """What each word's vector was looked up by, or else its `concept` column."""
        return self._own_column(self.origin.key or "concept")

    @property
    def lengths(self) -> Indices:
        """The number of segments in each form."""
        return np.fromiter(map(len, self.forms), np.intp, len(self))

    @property
    def left_out(self) -> pd.DataFrame:
        """Each word that was dropped, with the reason."""
        return self.origin.left_out_table()

    def column(self, name: str) -> Column:
        """A column by name. Where there is no `length` or `syllables`, they are counted."""
        if not isinstance(name, str):
            raise InputError(f"Expected the name of one column, not {name!r}.")
        if (values := self._own_column(name)) is not None:
            return values
        name = column_name(name)
        if name == "length":
            return self.lengths
        if name == "syllables":
            return count_syllables(self.forms)
        if name == "word":
            return np.array(self.words, object)
        known = dict.fromkeys([*self.columns, "length", "syllables"])
        raise InputError(f"There is no column {name!r}. The lexicon has {sample(known, 30)}.")

    def filter(
        self,
        where: str | None = None,
        *,
        min_length: int | None = None,
        max_length: int | None = None,
        exclude_endings: str | Iterable[str] | None = None,
        script: str | None = None,
        single_words: bool = False,
        drop_compounds: bool = False,
    ) -> Lexicon:
        """A lexicon of the words that pass every filter. The others join `left_out`.

        Args:
            where: A condition on columns, such as "frequency > 4 and pos == 'NOUN'".
            min_length: The fewest segments in a form.
            max_length: The most segments in a form.
            exclude_endings: Endings of the spelling or the form.
            script: A Unicode script, such as "Cyrillic", for every letter of the spelling.
            single_words: Leave out words with a space or a hyphen.
            drop_compounds: Leave out words that are made of other entries, as sunflower is.
        """
        tests = {}
        if where is not None:
            tests[f"failing {where!r}"] = meeting(self, where)
        if min_length is not None:
            tests[f"shorter than {min_length}"] = self.lengths >= min_length
        if max_length is not None:
            tests[f"longer than {max_length}"] = self.lengths <= max_length
        if exclude_endings is not None:
            tests["with an excluded ending"] = _filters.without_endings(self, exclude_endings)
        if script is not None:
            tests[f"not in {script} script"] = _filters.in_script(self, script)
        if single_words:
            tests["of several words"] = _filters.single(self)
        if drop_compounds:
            tests["made of other entries"] = _filters.simple(self)
        return self.select_all(tests)

    def classes(self, name: str) -> Indices:
        """A column's values as numbers from 0. Missing values are one class."""
        values = self.column(name).tolist()
        return number_labels(None if is_missing(value) else value for value in values)

    def select(self, keep: Mask, reason: str) -> Lexicon:
        """The words where `keep` is true. The others join `left_out`, with `reason`."""
        selected = copy.copy(self)
        selected._keep(np.asarray(keep, dtype=bool), reason)
        return selected

    def select_all(self, tests: Mapping[str, Mask]) -> Lexicon:
        """The words that pass every test. The others are left out for the first that they fail."""
        selected, remaining = self, np.ones(len(self), bool)
        for reason, keep in tests.items():
            selected = selected.select(keep[remaining], reason)
            remaining &= keep
        return selected

    def distinct(self) -> Lexicon:
        """One word for each distinct vector, since synonyms are not independent."""
        return self.select(self.is_distinct(), SYNONYM)

    def is_distinct(self) -> Mask:
        is_chosen: Mask = self.representatives() == np.arange(len(self))
        return is_chosen

    def representatives(self) -> Indices:
        """For each word, the row that stands for its vector."""
        keys = self.words if self.concepts is None else self.concepts.tolist()
        return vector_representatives(first_with_vector(self.vectors), keys, self.words)

    def sampled(self, count: int, seed: int) -> Lexicon:
        """At most `count` words, drawn at random."""
        return self.select(
            np.random.default_rng(seed).permutation(len(self)) < count, "not in the sample"
        )

    def shuffled(self, seed: int | np.random.Generator, strata: Indices | None = None) -> Lexicon:
        """The same forms with the distinct vectors permuted, so that synonyms stay synonyms."""
        shuffled = copy.copy(self)
        shuffled.vectors = self.vectors[self.shuffle_meanings(seed, strata)]
        shuffled.vectors.flags.writeable = False
        return shuffled

    def shuffle_meanings(
        self, seed: int | np.random.Generator, strata: Indices | None = None
    ) -> Indices:
        """For each word, the row whose vector it takes. A vector's stratum is that of its word."""
        first = first_with_vector(self.vectors)
        owners = np.unique(first)
        labels = np.zeros(len(owners), np.intp)
        if strata is not None:
            labels = strata[self.representatives()[owners]]
        draws = np.random.default_rng(seed).random(len(owners))
        donor = np.empty(len(self), np.intp)
        donor[owners[np.argsort(labels, kind="stable")]] = owners[np.lexsort((draws, labels))]
        return donor[first]

    def checksum(self) -> str:
        """A SHA-256 of everything that an analysis can read."""
        columns = {name: values.tolist() for name, values in self.columns.items()}
        text = json.dumps(
            [self.forms, self.words, columns, self.origin.key, self.vectors.shape], default=str
        )
        digest = hashlib.sha256(text.encode())
        digest.update(self.vectors.data)
        return digest.hexdigest()

    def require_words(self, least: int, purpose: str) -> None:
        if len(self) < least:
            reasons = self.origin.reasons()
            raise InputError(
                f"{purpose} needs at least {least} words, but the lexicon has {len(self)}."
                + (f" Left out: {reasons}." if reasons else "")
            )

    def _own_column(self, name: str) -> Column | None:
        alike = (
            values for own, values in self.columns.items() if column_name(own) == column_name(name)
        )
        return self.columns.get(name, next(alike, None))

    def _keep(self, keep: Mask, reason: str) -> None:
        if keep.all():
            return
        self.origin = self.origin.without(compress(self.words, ~keep), reason)
        self.forms = tuple(compress(self.forms, keep))
        self.words = tuple(compress(self.words, keep))
        self.vectors = self.vectors[keep]
        self.vectors.flags.writeable = False
        self.columns = {name: values[keep] for name, values in self.columns.items()}


def _as_column(values: Iterable[Any]) -> Column:
    """Numbers as numbers, and anything else as the objects that they are."""
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "biuf":
        return values.copy()
    items = (
        values.to_numpy(object, na_value=np.nan).tolist()
        if hasattr(values, "to_numpy")
        else list(values)
    )
    # None and pandas's NA, which cannot be compared, both become NaN.
    items = [np.nan if item is None or type(item).__name__ == "NAType" else item for item in items]
    numeric = all(isinstance(item, int | float | np.number | np.bool_) for item in items)
    return np.array(items) if numeric else np.fromiter(items, object, len(items))


def check_lexicon(lexicon: object) -> None:
    if not isinstance(lexicon, Lexicon):
        raise InputError(
            f"Expected a Lexicon, not {type(lexicon).__name__}. "
            "Make one with read_lexicon(...) or Lexicon(forms, vectors)."
        )
