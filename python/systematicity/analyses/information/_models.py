"""The trained language models of an experiment, and what other analyses may ask of them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ..._arrays import number_labels
from ..._resources import Resources
from ..._types import Floats, Indices, Mask
from ...lexicon import Lexicon
from ...neural import FOLDS
from ._experiment import Experiment

if TYPE_CHECKING:
    import torch

    from ...neural import Model

#: In bits. Akaike's allowance for the three strengths that the validation words have already set.
LEAST_GAIN = 3 / math.log(2)


@dataclass(frozen=True, eq=False)
class LanguageModels:
    """For each fold, a `baseline` model and a `conditional` one that is told the meanings.

    Every figure is held out. A word's onset is its first segments in the direction of reading.
    """

    experiment: Experiment
    baseline: Sequence[Model]
    conditional: Sequence[Model]
    #: The same baseline with models of shuffled meanings.
    refits: Sequence[LanguageModels] = ()

    @property
    def lexicon(self) -> Lexicon:
        return self.experiment.lexicon

    @property
    def scored(self) -> Mask:
        """False for the words that were reserved for tuning."""
        return self.experiment.scored

    def step_bits(self) -> tuple[Floats, Floats]:
        """The bits at each segment and word end in turn, without meanings and with them."""
        chosen = zip(self.baseline, self.conditional, self.helped(), strict=True)
        conditional = [told if helps else untold for untold, told, helps in chosen]
        return _total_bits(self.baseline), _total_bits(conditional)

    def helped(self) -> list[bool]:
        """Whether each fold is scored with the meanings, which its validation words decide."""
        if self.experiment.protocol == "paper":
            return [True] * FOLDS
        return list(map(_helps, self.baseline, self.conditional))

    def word_bits(self) -> tuple[Floats, Floats]:
        """Each word's bits per phone, its end counted as a phone."""
        corpus = self.experiment.corpus
        baseline, conditional = self.step_bits()
        return (
            np.add.reduceat(baseline, corpus.starts) / corpus.steps,
            np.add.reduceat(conditional, corpus.starts) / corpus.steps,
        )

    def word_gains(self) -> Floats:
        """The bits per phone that meaning saves in each word."""
        baseline, conditional = self.word_bits()
        return baseline - conditional

    def onset_gains(self, rows: Indices, length: int) -> Floats:
        """The bits per phone that meaning saves in these words' onsets. Every fold is told the
        meanings here, since they may help with one affix and not on the whole."""
        baseline, conditional = _total_bits(self.baseline), _total_bits(self.conditional)
        steps = self.experiment.corpus.starts[rows, None] + np.arange(length)
        gains: Floats = (baseline - conditional)[steps].mean(axis=1)
        return gains

    def bits_under_every_meaning(
        self, onsets: Sequence[tuple[int, int]], device: torch.device
    ) -> Iterator[tuple[int, Floats]]:
        """Each onset's place in `onsets`, and its bits if it began each word of the lexicon.

        An onset is named by the row of a word that has it, and by its length.
        """
        from ...neural import onset_bits

        corpus = self.experiment.corpus
        places = {corpus.onset(row, length): place for place, (row, length) in enumerate(onsets)}
        for onset, bits in onset_bits(self.conditional, places, device):
            yield places[onset], bits

    def contexts(self, rows: Indices) -> Indices:
        """Numbers these words alike where one model scored them, and was told the same class."""
        folds, classes = self.experiment.folds[rows], self.experiment.design.classes[rows]
        return number_labels(zip(folds.tolist(), classes.tolist(), strict=True))


def _helps(baseline: Model, conditional: Model) -> bool:
    job = conditional.job
    gain = baseline.validation_bits - conditional.validation_bits
    return bool(gain * job.corpus.steps[job.split.valid].sum() > LEAST_GAIN)


def _total_bits(models: Sequence[Model]) -> Floats:
    """Each model has bits only for the words that it holds out."""
    bits: Floats = np.sum([model.bits for model in models], axis=0)
    return bits


def fit_models(
    experiments: Sequence[Experiment], device: torch.device, resources: Resources, refits: int = 0
) -> list[LanguageModels]:
    """Trains the models of all the experiments together."""
    from ...neural import train

    jobs = []
    for experiment in experiments:
        jobs += experiment.jobs(with_meanings=False) + experiment.jobs(with_meanings=True)
        for shuffle in range(refits):
            jobs += experiment.jobs(with_meanings=True, shuffle=shuffle)
    trained = iter(train(jobs, device, resources))

    def next_folds() -> list[Model]:
        return list(islice(trained, FOLDS))

    fitted = []
    for experiment in experiments:
        baseline, conditional = next_folds(), next_folds()
        shuffled = [LanguageModels(experiment, baseline, next_folds()) for _ in range(refits)]
        fitted.append(LanguageModels(experiment, baseline, conditional, shuffled))
    return fitted
