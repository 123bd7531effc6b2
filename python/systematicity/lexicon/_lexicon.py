"""Words, with their forms and what is known of their meanings."""

from __future__ import annotations

import copy
import hashlib
import json
from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import as_column, as_mask, number_labels
from .._errors import InputError, sample
from .._text import visible
from .._types import Column, Form, GivenForm, Indices, Mask, Reals
from ..phonology import as_forms, count_syllables, spelled
from ..tables import (
    CONCEPT,
    GLOSS,
    LANGUAGE_FACTS,
    MOST_ROWS,
    SPELLING,
    column_name,
    find_name,
    is_missing,
)
from . import _filters
from ._conditions import rows_where
from ._glosses import glosses_at
from ._language import Language, language_of
from ._meanings import as_vectors, first_with_vector, has_direction
from ._origin import Origin
from ._representatives import vector_representatives

if TYPE_CHECKING:
    import pandas as pd

MOST_WORDS = MOST_ROWS
SYNONYM = "sharing another word's vector"


class Lexicon:
    """Words, each with a form, any other columns, and optionally a meaning vector.

    Words with an empty form, or a vector that is zero or not finite, go to `left_out`.

    Args:
        forms: For each word, a string of letters, or segments as a list or with spaces between.
        vectors: One row a word. An analysis that needs them says so.
        words: How results name the words. By default, their forms. Rows with one name are one
            word's senses, of which tests count one.
        pos: Each word's part of speech.
        columns: Any other values of the words, by name, for filters and controls.
        origin: Where the words came from. The readers set it.

    Attributes:
        forms: Each word's string of letters, or tuple of segments.
        vectors: A read-only array, or None.
        words: Each word's name.
        columns: An array for each column, by name.
        origin: The columns and files that were read, the words left out, and any notes.

    Example:
        >>> import systematicity as sy
        >>> sy.Lexicon(["k æ t", "d ɔ ɡ"], columns={"size": [2, 3]}).forms[0]
        ('k', 'æ', 't')
    """

    forms: tuple[Form, ...]
    vectors: Reals | None
    words: tuple[str, ...]
    columns: dict[str, Column]
    origin: Origin

    def __init__(
        self,
        forms: Iterable[GivenForm],
        vectors: ArrayLike | None = None,
        words: Iterable[str] | None = None,
        pos: Iterable[Any] | None = None,
        columns: Mapping[str, Iterable[Any]] | pd.DataFrame | None = None,
        *,
        origin: Origin | None = None,
    ) -> None:
        # A reader has divided its forms already, by rules that must not be second-guessed.
        is_read = origin is not None and origin.notation is not None
        self.forms = tuple(cast("Iterable[Form]", forms)) if is_read else as_forms(forms)
        if len(self.forms) > MOST_WORDS:
            raise InputError(f"There are {len(self.forms):,} words. The limit is {MOST_WORDS:,}.")
        self.vectors = None if vectors is None else _read_only(as_vectors(vectors).copy())
        self.words = tuple(map(spelled, self.forms) if words is None else map(str, words))
        named: dict[Any, Any] = {} if columns is None else dict(columns.items())
        if pos is not None:
            named["pos"] = pos
        self.columns = {str(name): as_column(values) for name, values in named.items()}
        parts: list[tuple[str, Sized | None]] = [("vectors", self.vectors), ("words", self.words)]
        for name, values in [*parts, *self.columns.items()]:
            if values is not None and len(values) != len(self):
                raise InputError(
                    f"There are {len(self):,} forms, but {name} has {len(values):,} rows."
                )
        if origin is None:
            has_letters = any(isinstance(form, str) for form in self.forms)
            origin = Origin(units="letters" if has_letters else "segments")
        self.origin = replace(origin, example=self._example())
        if not all(self.forms):
            self._keep(self.lengths > 0, "with no form")
        if self.vectors is not None:
            self._keep(has_direction(self.vectors), "with a zero or non-finite vector")

    def __len__(self) -> int:
        return len(self.forms)

    def __repr__(self) -> str:
        width = "no vectors" if self.vectors is None else f"{self.vectors.shape[1]} dimensions"
        heading = f"Lexicon of {len(self):,} words, {width}"
        rows = (f"  {label}: {visible(text)}" for label, text in self.origin.summary())
        return "\n".join([heading, *rows])

    @property
    def pos(self) -> Column | None:
        """Each word's part of speech, if the lexicon has them."""
        return self._find_column("pos")

    @property
    def concepts(self) -> Column | None:
        """Each word's concept, from a column of concepts or else of glosses, if there is one."""
        return self._first_filled(CONCEPT + GLOSS)

    @property
    def glosses(self) -> Column | None:
        """Each word's gloss, or else its concept or key, if the lexicon has any."""
        glosses = self._first_filled(GLOSS + CONCEPT)
        return self.keys if glosses is None and self.origin.key not in SPELLING else glosses

    @property
    def keys(self) -> Column | None:
        """What each word's vector was looked up by, if it was."""
        return None if self.origin.key is None else self._find_column(self.origin.key)

    @property
    def language(self) -> Language:
        """The language's family, area and place, as far as they are known."""
        columns = {fact: self._first_filled(names) for fact, names in LANGUAGE_FACTS.items()}
        return language_of(self.origin.language, columns)

    @property
    def lengths(self) -> Indices:
        """The number of segments in each form."""
        return np.fromiter(map(len, self.forms), np.intp, len(self))

    @property
    def left_out(self) -> pd.DataFrame:
        """Each word that was dropped, with the reason."""
        return self.origin.left_out_table()

    def column(self, name: str) -> Column:
        """A column by name, whatever its letter case.

        Args:
            name: The column. If there is no `length` or `syllables`, they are counted.

        Returns:
            An array with a value for each word.

        Example:
            >>> import systematicity as sy
            >>> words = sy.Lexicon(["cat", "kitten", "dog"], [[1, 0], [1, 0], [0, 1]])
            >>> words.column("syllables").tolist()
            [1, 2, 1]
        """
        if not isinstance(name, str):
            raise InputError(f"Expected the name of one column, not {name!r}.")
        if (values := self._find_column(name)) is not None:
            return values
        name = column_name(name)
        if name == "length":
            return self.lengths
        if name == "syllables":
            return count_syllables(self.forms, self.origin.notation)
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

        Returns:
            A new lexicon.

        Example:
            >>> import systematicity as sy
            >>> words = sy.Lexicon(["cat", "kitten", "dog"], [[1, 0], [1, 0], [0, 1]])
            >>> words.filter("length < 4").words
            ('cat', 'dog')
        """
        tests, notes = {}, list[str]()
        if where is not None:
            tests[f"failing {where!r}"], notes = rows_where(where, self.column, len(self))
        if min_length is not None:
            tests[f"shorter than {min_length}"] = self.lengths >= min_length
        if max_length is not None:
            tests[f"longer than {max_length}"] = self.lengths <= max_length
        if exclude_endings is not None:
            tests["with an excluded ending"] = _filters.without_endings(
                self.words, self.forms, self.origin.notation, exclude_endings
            )
        if script is not None:
            tests[f"not in {script} script"] = _filters.in_script(self.words, script)
        if single_words:
            tests["of several words"] = _filters.single_words(self.words)
        if drop_compounds:
            tests["made of other entries"] = _filters.not_compounds(self.words, self.forms)
        filtered = copy.copy(select_all(self, tests))
        filtered.origin = filtered.origin.noting(notes)
        return filtered

    def classes(self, name: str) -> Indices:
        """A column's distinct values, numbered.

        Args:
            name: The column. Its missing values are one class.

        Returns:
            Each word's class, from 0 in order of appearance.

        Example:
            >>> import systematicity as sy
            >>> words = sy.Lexicon(["cat", "kitten", "dog"], [[1, 0], [1, 0], [0, 1]])
            >>> words.classes("length").tolist()
            [0, 1, 0]
        """
        values = self.column(name)
        if values.dtype.kind in "iub":
            return number_labels(values)
        return number_labels(None if is_missing(value) else value for value in values.tolist())

    def select(self, keep: ArrayLike, reason: str) -> Lexicon:
        """Keep some of the words.

        Args:
            keep: True or false for each word, or the places of the words to keep, from 0.
            reason: Why the others join `left_out`.

        Returns:
            A new lexicon, with the words in their old order.

        Example:
            >>> import systematicity as sy
            >>> words = sy.Lexicon(["cat", "kitten", "dog"], [[1, 0], [1, 0], [0, 1]])
            >>> words.select([True, False, True], "too young").left_out.word.tolist()
            ['kitten']
        """
        selected = copy.copy(self)
        selected._keep(as_mask(keep, len(self)), reason)
        return selected

    def distinct(self) -> Lexicon:
        """Keep one word for each distinct vector, since synonyms are not independent.

        Returns:
            A new lexicon.

        Example:
            >>> import systematicity as sy
            >>> words = sy.Lexicon(["cat", "kitten", "dog"], [[1, 0], [1, 0], [0, 1]])
            >>> len(words.distinct())
            2
        """
        return self.select(self.is_distinct(), SYNONYM)

    def is_distinct(self) -> Mask:
        """Which words `distinct` keeps.

        Returns:
            True or false for each word.

        Example:
            >>> import systematicity as sy
            >>> words = sy.Lexicon(["cat", "kitten", "dog"], [[1, 0], [1, 0], [0, 1]])
            >>> int(words.is_distinct().sum())
            2
        """
        is_chosen: Mask = _representatives(self) == np.arange(len(self))
        return is_chosen

    def sampled(self, count: int, seed: int) -> Lexicon:
        """Draw words at random.

        Args:
            count: The most words to keep.
            seed: Repeats the draw.

        Returns:
            A new lexicon, with the words in their old order.

        Example:
            >>> import systematicity as sy
            >>> words = sy.Lexicon(["cat", "kitten", "dog"], [[1, 0], [1, 0], [0, 1]])
            >>> len(words.sampled(2, seed=0))
            2
        """
        return self.select(
            np.random.default_rng(seed).permutation(len(self)) < count, "not in the sample"
        )

    def shuffled(self, seed: int | np.random.Generator, strata: Indices | None = None) -> Lexicon:
        """Permute the distinct vectors, so that sound says nothing and synonyms stay synonyms.

        Args:
            seed: Repeats the shuffle.
            strata: A number for each word. Meanings then trade only among equal numbers.

        Returns:
            A new lexicon with the same forms.

        Example:
            >>> import systematicity as sy
            >>> words = sy.Lexicon(["cat", "kitten", "dog"], [[1, 0], [1, 0], [0, 1]])
            >>> cat, kitten, _ = words.shuffled(seed=0).vectors.tolist()
            >>> cat == kitten
            True
        """
        shuffled = copy.copy(self)
        shuffled.vectors = _read_only(require_vectors(self)[shuffled_rows(self, seed, strata)])
        return shuffled

    def checksum(self) -> str:
        """A fingerprint of everything that an analysis can read.

        Returns:
            A SHA-256, in hexadecimal.

        Example:
            >>> import systematicity as sy
            >>> words = sy.Lexicon(["cat", "kitten", "dog"], [[1, 0], [1, 0], [0, 1]])
            >>> len(words.checksum())
            64
        """
        columns = {name: values.tolist() for name, values in self.columns.items()}
        shape = None if self.vectors is None else self.vectors.shape
        text = json.dumps([self.forms, self.words, columns, self.origin.key, shape], default=str)
        digest = hashlib.sha256(text.encode())
        if self.vectors is not None:
            digest.update(self.vectors.data)
        return digest.hexdigest()

    def _find_column(self, name: str) -> Column | None:
        found = find_name(name, self.columns)
        return None if found is None else self.columns[found]

    def _example(self) -> str | None:
        """The first word that is long enough to show how forms are divided."""
        if not len(self):
            return None
        row = next((row for row, form in enumerate(self.forms[:20]) if len(form) > 3), 0)
        return f"{self.words[row]}: {' '.join(self.forms[row][:40])}"

    def _first_filled(self, names: Iterable[str]) -> Column | None:
        for name in names:
            values = self._find_column(name)
            if values is not None and not all(map(is_missing, values)):
                return values
        return None

    def _keep(self, keep: Mask, reason: str) -> None:
        if keep.all():
            return
        dropped = np.flatnonzero(~keep).tolist()
        origin = self.origin.without(compress(self.words, ~keep), reason, glosses_at(self, dropped))
        self.forms = tuple(compress(self.forms, keep))
        self.words = tuple(compress(self.words, keep))
        if self.vectors is not None:
            self.vectors = _read_only(self.vectors[keep])
        self.columns = {name: values[keep] for name, values in self.columns.items()}
        self.origin = replace(origin, example=self._example())


def _read_only(vectors: Reals) -> Reals:
    vectors.flags.writeable = False
    return vectors


def check_lexicon(lexicon: object) -> None:
    if not isinstance(lexicon, Lexicon):
        raise InputError(
            f"Expected a Lexicon, not {type(lexicon).__name__}. "
            "Make one with read_lexicon(...) or Lexicon(forms, vectors)."
        )


def require_vectors(lexicon: Lexicon) -> Reals:
    check_lexicon(lexicon)
    if lexicon.vectors is None:
        raise InputError(
            "This analysis needs meaning vectors, and the lexicon has none. Give them as in "
            "read_lexicon(path, vectors) or Lexicon(forms, vectors), or with --vectors. mantel, "
            "word_scores and compare can take columns instead, with meaning (--meaning)."
        )
    return lexicon.vectors


def concepts_or_keys(lexicon: Lexicon) -> Column | None:
    """What the words mean, for keeping synonyms together. A column that is only named like a gloss
    may hold a few broad categories, so it counts only if it was looked up."""
    concepts = lexicon._first_filled(CONCEPT)
    return lexicon.keys if concepts is None else concepts


def require_words(lexicon: Lexicon, least: int, purpose: str) -> None:
    if len(lexicon) < least:
        reasons = lexicon.origin.reasons()
        raise InputError(
            f"{purpose} needs at least {least} words, but the lexicon has {len(lexicon)}."
            + (f" Left out: {reasons}." if reasons else "")
        )


def select_all(lexicon: Lexicon, tests: Mapping[str, Mask]) -> Lexicon:
    """The words that pass every test. The others are left out for the first that they fail."""
    remaining = np.ones(len(lexicon), bool)
    for reason, keep in tests.items():
        lexicon = lexicon.select(keep[remaining], reason)
        remaining &= keep
    return lexicon


def shuffled_rows(
    lexicon: Lexicon, seed: int | np.random.Generator, strata: Indices | None
) -> Indices:
    """For each word, the row whose vector it takes. A vector is in its counted word's stratum."""
    first = first_with_vector(require_vectors(lexicon))
    owners = np.unique(first)
    labels = np.zeros(len(owners), np.intp)
    if strata is not None:
        labels = np.asarray(strata)[_representatives(lexicon)[owners]]
    draws = np.random.default_rng(seed).random(len(owners))
    donor = np.empty(len(lexicon), np.intp)
    donor[owners[np.argsort(labels, kind="stable")]] = owners[np.lexsort((draws, labels))]
    return donor[first]


def _representatives(lexicon: Lexicon) -> Indices:
    """For each word, the row that stands for its vector."""
    if lexicon.vectors is None:
        return np.arange(len(lexicon))
    # The keys come first, since they are why the words share a vector.
    names = lexicon.concepts if lexicon.keys is None else lexicon.keys
    keys = lexicon.words if names is None else names.tolist()
    return vector_representatives(first_with_vector(lexicon.vectors), keys, lexicon.words)
