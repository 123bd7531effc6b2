"""Gaussian-process search, by expected improvement, over Pimentel et al.'s space."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import optuna
import torch
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution

from .._resources import Resources
from ._job import Job
from ._recipe import Recipe
from ._train import train


def _space(job: Job) -> dict[str, BaseDistribution]:
    space: dict[str, BaseDistribution] = {
        "embedding": IntDistribution(4, 256, log=True),
        "hidden": IntDistribution(32, 256, log=True),
        "layers": IntDistribution(1, 2),
        "dropout": FloatDistribution(0.0, 0.5),
    }
    if job.meanings is not None:
        space["components"] = IntDistribution(1, 256, log=True)
    return space


def tune(
    jobs: Sequence[Job], rounds: int, device: torch.device, resources: Resources
) -> list[Recipe]:
    """Each job's best recipe on its validation words. The first round tries the job's own."""
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        studies = [_study(job) for job in jobs]
        for done in range(rounds):
            trials = [study.ask(_space(job)) for study, job in zip(studies, jobs, strict=True)]
            candidates = [
                replace(job, recipe=replace(job.recipe, final_epochs=0, **trial.params))
                for job, trial in zip(jobs, trials, strict=True)
            ]
            models = train(candidates, device, resources.part(done / rounds, (done + 1) / rounds))
            for study, trial, model in zip(studies, trials, models, strict=True):
                study.tell(trial, model.validation_bits)
    finally:
        optuna.logging.set_verbosity(verbosity)
    return [
        replace(job.recipe, **study.best_params) for job, study in zip(jobs, studies, strict=True)
    ]


def _study(job: Job) -> optuna.Study:
    with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
        seed = int(np.random.default_rng(job.seed).integers(2**32))
        study = optuna.create_study(sampler=optuna.samplers.GPSampler(seed=seed))
    study.enqueue_trial({name: getattr(job.recipe, name) for name in _space(job)})
    return study
