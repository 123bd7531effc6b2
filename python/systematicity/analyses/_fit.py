"""The trained models of an experiment."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from .._resources import Resources
from .._types import Floats
from ..neural._folds import FOLDS
from ._experiment import Experiment

if TYPE_CHECKING:
    import torch

    from ..neural._model import Model


@dataclass(frozen=True, eq=False)
class Fit:
    """An experiment's trained models, one of each kind a fold."""

    experiment: Experiment
    baseline: Sequence[Model]
    conditional: Sequence[Model]
    #: The same baseline with models of shuffled meanings.
    refits: Sequence[Fit] = ()

    def step_bits(self) -> tuple[Floats, Floats]:
        """Held-out bits at each step of the corpus, without meanings and with them."""
        without, within = (
            np.sum([m.bits for m in models], axis=0) for models in (self.baseline, self.conditional)
        )
        return without, within

    def word_bits(self) -> tuple[Floats, Floats]:
        """Each word's bits per phone, its end counted as a phone."""
        corpus = self.experiment.corpus
        without, within = (
            np.add.reduceat(bits, corpus.starts) / corpus.steps for bits in self.step_bits()
        )
        return without, within


def fit_models(
    experiments: Sequence[Experiment], device: torch.device, granted: Resources, refits: int = 0
) -> list[Fit]:
    """Trains the models of all the experiments together."""
    from ..neural._train import train

    conditions = [(False, None), (True, None), *((True, shuffle) for shuffle in range(refits))]
    jobs = [
        job
        for experiment in experiments
        for condition in conditions
        for job in experiment.jobs(*condition)
    ]
    models, fits = iter(train(jobs, device, granted)), []
    for experiment in experiments:
        baseline, real, *shuffled = (list(islice(models, FOLDS)) for _ in conditions)
        fits.append(
            Fit(experiment, baseline, real, [Fit(experiment, baseline, own) for own in shuffled])
        )
    return fits
