"""Plans the language models of one lexicon: its folds, its conditions and their recipes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, get_args

import numpy as np

from ..._arrays import linked_groups, number_labels
from ..._errors import InputError, check_choice, refuse_together, require_extra, sample
from ..._options import Protocol
from ..._resources import Resources
from ..._types import Indices, Mask, Reals
from ...lexicon import (
    Design,
    Lexicon,
    concepts_or_keys,
    first_with_vector,
    related_by,
    require_vectors,
    require_words,
    shuffled_rows,
    unit_vectors,
)
from ...neural import (
    FOLDS,
    PAPER,
    Corpus,
    Job,
    Projection,
    Recipe,
    Split,
    deal,
    default_recipe,
    rotating_splits,
)
from ...phonology import encode

if TYPE_CHECKING:
    import torch

LEAST_WORDS = 100
LEAST_GROUPS = 3 * FOLDS
MOST_CLASSES = 200
MOST_MODELLED_SYMBOLS = 5000
LONGEST_MODELLED_FORM = 200
#: Tuning reserves this many parts, each the size of a fold.
RESERVED_PARTS = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class Experiment:
    #: Its classes are those of `given`.
    design: Design
    given: str | None
    protocol: Protocol
    seed: int
    #: Words of one group share a fold.
    groups: Indices
    #: Each word's test fold. Words reserved for tuning have a number past the last.
    folds: Indices
    #: For the models without meanings and with them.
    recipes: tuple[Recipe, Recipe]
    backwards: bool = False

    @classmethod
    def plan(
        cls,
        lexicon: Lexicon,
        given: str | None,
        protocol: Protocol,
        seed: int,
        reserve: bool = False,
        unit: str | None = None,
    ) -> Experiment:
        check_protocol(protocol, unit)
        if given == "auto" or not isinstance(given, str | None):
            raise InputError(f"given takes the name of one column, not {given!r}.")
        design = Design.of(lexicon, within=given, unit=unit)
        _check_size(design)
        groups = _groups(design, protocol)
        parts = FOLDS + RESERVED_PARTS if reserve else FOLDS
        folds = deal(groups, parts, np.random.default_rng([2, seed]))
        recipe = PAPER if protocol == "paper" else default_recipe(len(lexicon))
        return cls(
            design=design,
            given=given,
            protocol=protocol,
            seed=seed,
            groups=groups,
            folds=folds,
            recipes=(replace(recipe, components=0), recipe),
        )

    @property
    def lexicon(self) -> Lexicon:
        return self.design.lexicon

    @property
    def unit(self) -> str | None:
        return self.design.unit

    @property
    def scored(self) -> Mask:
        return self.folds < FOLDS

    @cached_property
    def corpus(self) -> Corpus:
        forms = self.lexicon.forms
        encoded = encode([form[::-1] for form in forms] if self.backwards else forms)
        return Corpus.of(encoded.symbols, encoded.offsets)

    @property
    def classes(self) -> Indices | None:
        return None if self.given is None else self.design.classes

    @cached_property
    def _vectors(self) -> Reals:
        # A vector's length mostly tells of frequency, so only its direction is its meaning.
        vectors = require_vectors(self.lexicon)
        return vectors if self.protocol == "paper" else unit_vectors(vectors).astype(vectors.dtype)

    def reversed(self) -> Experiment:
        """The same, with models that read each word from its end."""
        return replace(self, backwards=True)

    def notes(self) -> tuple[str, ...]:
        sizes = np.bincount(self.groups)
        if sizes.max() <= len(self.lexicon) / FOLDS:
            return ()
        return (f"The folds are unequal, because {_largest_group(self.lexicon, self.groups)}.",)

    def jobs(self, with_meanings: bool, shuffle: int | None = None) -> list[Job]:
        """One model a fold. A numbered `shuffle` permutes the meanings within classes."""
        rows = np.arange(len(self.lexicon))
        if shuffle is not None:
            random = np.random.default_rng([3, shuffle, self.seed])
            rows = shuffled_rows(self.lexicon, random, self.classes)
        splits = rotating_splits(self.folds)
        return [
            self._job(split, fold, rows if with_meanings else None)
            for fold, split in enumerate(splits)
        ]

    def tuned(self, rounds: int, device: torch.device, resources: Resources) -> Experiment:
        require_extra("neural", "Tuning", "optuna")
        from ...neural import tune

        reserved = np.flatnonzero(~self.scored)
        split = Split(np.flatnonzero(self.scored), reserved, reserved)
        jobs = [self._job(split, FOLDS, rows) for rows in (None, np.arange(len(self.lexicon)))]
        baseline, conditional = tune(jobs, rounds, device, resources)
        return replace(self, recipes=(baseline, conditional))

    def _job(self, split: Split, number: int, rows: Indices | None) -> Job:
        meanings = None if rows is None else Projection(self._vectors, rows, split.train)
        baseline, conditional = self.recipes
        recipe = baseline if meanings is None else conditional
        return Job(self.corpus, split, recipe, (number, self.seed), meanings, self.classes)


def check_protocol(protocol: Protocol, unit: str | None) -> None:
    check_choice("protocol", protocol, get_args(Protocol))
    if protocol != "default":
        refuse_together(f'protocol="{protocol}"', "The paper's folds go by concept.", unit=unit)


def _check_size(design: Design) -> None:
    lexicon = design.lexicon
    require_words(lexicon, LEAST_WORDS, "Estimating information")
    lengths = lexicon.lengths
    if lengths.max() > LONGEST_MODELLED_FORM:
        raise InputError(
            f"{sample([lexicon.words[lengths.argmax()]])} has {lengths.max():,} segments, and a "
            f"language model takes at most {LONGEST_MODELLED_FORM}. Filter the lexicon by length."
        )
    if (symbols := len(set().union(*lexicon.forms))) > MOST_MODELLED_SYMBOLS:
        raise InputError(
            f"The forms have {symbols:,} distinct segments. The limit is {MOST_MODELLED_SYMBOLS:,}."
        )
    most = min(MOST_CLASSES, len(lexicon) // 5)
    if (count := design.classes.max() + 1) > most:
        raise InputError(
            f"given takes a column of at most {most} categories, but {design.within[0]!r} has "
            f"{count:,}."
        )


def _groups(design: Design, protocol: Protocol) -> Indices:
    lexicon = design.lexicon
    concepts = concepts_or_keys(lexicon)
    links = [np.arange(len(lexicon)) if concepts is None else related_by(concepts)]
    if protocol == "default":
        links += [
            number_labels(map(tuple, lexicon.forms)),
            first_with_vector(require_vectors(lexicon)),
        ]
        links.append(design.units)
    groups = linked_groups(links)
    sizes = np.bincount(groups)
    if len(sizes) < LEAST_GROUPS or sizes.max() > len(lexicon) / 2:
        raise InputError(
            f"The words cannot be divided into {FOLDS} folds. There are {len(sizes)} independent "
            f"groups, of {LEAST_GROUPS} needed, and {_largest_group(lexicon, groups)}."
        )
    return groups


def _largest_group(lexicon: Lexicon, groups: Indices) -> str:
    members = np.flatnonzero(groups == np.bincount(groups).argmax())
    return (
        f"{len(members):,} of the {len(lexicon):,} words are linked by shared forms, concepts, "
        f"vectors or units ({sample(lexicon.words[row] for row in members)})"
    )
