"""Trains one stack of models, each to its own best epoch."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from .._resources import ProgressCallback
from .._types import Floats, Indices
from ._batches import Batch, Words, take
from ._job import Job
from ._model import Model, held_out_bits
from ._network import BANDS, Network, initial_weights

ADAM_EPSILON = 1e-8
#: After each epoch, a band's strength takes one step the way that helps the validation words.
#: Useless components fade out, so they cost almost nothing.
FIRST_STRENGTH, STRENGTH_STEP, MOST_STRENGTH = 1.0, 0.25, 4.0
#: Training sees a weak band this much stronger, so that it can come back from zero. It sees a
#: strong band halfway to 1, which leaves room to undo the shrinking of weight decay.
TRAINING_MARGIN = 0.25


def train_stack(jobs: Sequence[Job], device: torch.device, tick: ProgressCallback) -> list[Model]:
    """The jobs share a recipe and a batch count. `tick` gets the share done, and may raise."""
    recipe = jobs[0].recipe
    # A GPU would otherwise wait for one core to prepare hundreds of models.
    with ThreadPoolExecutor(1 if device.type == "cpu" else None) as pool:
        words = Words([job.corpus for job in jobs], list(pool.map(Job.context, jobs)), device)
        initial = list(pool.map(initial_weights, jobs))
    network = Network(jobs, initial, device)
    trainer = _Trainer(jobs, network, words)

    best = network.parameters.clone()
    best_loss, best_epoch = np.full(len(jobs), np.inf), np.zeros(len(jobs), int)
    best_strength = np.ones((len(jobs), len(BANDS)))
    for epoch in range(1, recipe.epochs + 1):
        for batch in trainer.batches(epoch):
            trainer.step(batch)
            expected = min(recipe.epochs, int(best_epoch.max()) + 1 + recipe.patience)
            tick(epoch / (expected + recipe.final_epochs))
        losses, strengths = trainer.validate()
        improved = losses < best_loss[trainer.models]
        models = trainer.models[improved]
        best[models] = trainer.evaluated[np.flatnonzero(improved)]
        best_loss[models], best_epoch[models] = losses[improved], epoch
        best_strength[models] = strengths[improved]
        patient = epoch - best_epoch[trainer.models] < recipe.patience
        if not patient.any():
            break
        if not patient.all():
            trainer.keep(np.flatnonzero(patient))

    network.parameters = best
    if recipe.final_epochs:
        network.parameters = _finished(jobs, network, words, best_strength, tick)
    bits = held_out_bits(network, words, [job.split.test for job in jobs], best_strength)
    named = {name: part.cpu().numpy() for name, part in network.named(network.parameters).items()}
    return [
        Model(
            job=job,
            weights={
                name: named[name][index][tuple(map(slice, start.shape))]
                for name, start in initial[index].items()
            },
            strength=best_strength[index],
            epoch=int(best_epoch[index]),
            validation_bits=best_loss[index]
            / math.log(2)
            / job.corpus.steps[job.split.valid].sum(),
            bits=bits[index],
        )
        for index, job in enumerate(jobs)
    ]


def _finished(
    jobs: Sequence[Job], network: Network, words: Words, strengths: Floats, tick: ProgressCallback
) -> Tensor:
    """The validation words have made their choices, and can now be learned from."""
    trainer, recipe = _Trainer(jobs, network, words, is_final=True), network.recipe
    trainer.strength = words.tensor(strengths.astype(np.float32))
    for epoch in range(1, recipe.final_epochs + 1):
        for batch in trainer.batches(recipe.epochs + epoch):
            trainer.step(batch)
            tick((recipe.epochs + epoch) / (recipe.epochs + recipe.final_epochs))
    return trainer.evaluated


class _Trainer:
    """AdamW with a running average of the weights, on the models that have not yet stopped."""

    def __init__(
        self, jobs: Sequence[Job], network: Network, words: Words, is_final: bool = False
    ) -> None:
        self.recipe, self.network, self.words = network.recipe, network, words
        self.batch_count, self.steps_taken = jobs[0].batches, 0
        self.is_final, splits = is_final, [job.split for job in jobs]
        self.train = words.longest_first(
            [np.r_[own.train, own.valid] if is_final else own.train for own in splits]
        )
        self.valid = words.longest_first([own.valid for own in splits])
        keys = [
            np.random.default_rng([1, *job.seed]).integers(2**62, size=len(job.corpus.steps))
            for job in jobs
        ]
        self.keys = words.tensor(np.concatenate([[0], *keys]))
        self.models = np.arange(len(jobs))
        self.parameters = network.parameters.clone()
        self.average = self.parameters.clone()
        self.momentum, self.variance = (torch.zeros_like(self.parameters) for _ in range(2))
        self.adapts = self.recipe.steering and any(job.meanings for job in jobs)
        self.strength = self.parameters.new_full(
            (len(jobs), len(BANDS)), FIRST_STRENGTH if self.recipe.steering else 1
        )
        self.retained = 1 - self.recipe.learning_rate * self._decay()
        self.rates = torch.ones_like(self.parameters[:1])
        rates = network.named(self.rates)
        rates["embedding"][:] = rates["output"][:] = self.recipe.outer_rate
        rates["context"][:] = self.recipe.context_rate
        self._lay_out()

    def _decay(self) -> Tensor:
        decay = torch.full_like(self.parameters[:1], self.recipe.weight_decay)
        for name, part in self.network.named(decay).items():
            if "bias" in name:
                part.zero_()
            elif "lstm" in name:
                part[:, -self.recipe.hidden :] = self.recipe.recurrent_decay
            elif name == "context":
                part[:, : self.recipe.components] = self.recipe.meaning_decay
        return decay

    def _lay_out(self) -> None:
        train = self.train[self.models]
        self.layouts = [
            self.words.layout(train[:, hand :: self.batch_count])
            for hand in range(self.batch_count)
        ]
        self.numbers = self.words.tensor(train)
        self.validation = self.words.scoring_batches(self.valid[self.models])

    def keep(self, rows: Indices) -> None:
        self.models, self.strength = self.models[rows], self.strength[rows]
        self.parameters, self.average = self.parameters[rows], self.average[rows]
        self.momentum, self.variance = self.momentum[rows], self.variance[rows]
        self._lay_out()

    def batches(self, epoch: int) -> Iterator[Batch]:
        """Deals the words out by length, so that all models' batches have nearly one shape."""
        random = np.random.default_rng(epoch)
        draws = (self.keys * (int(random.integers(2**62)) | 1)) >> 32 & 0xFFFFFFFF
        ranks = take(self.words.steps << 32 | draws, self.numbers)
        order = ranks.argsort(dim=1, descending=True, stable=True)
        shuffled = self.numbers.gather(1, order)
        for hand in random.permutation(self.batch_count):
            yield self.words.batch(shuffled[:, hand :: self.batch_count], self.layouts[hand], draws)

    def step(self, batch: Batch) -> None:
        recipe = self.recipe
        trainable = self.parameters.detach().requires_grad_()
        loss = (
            self.network.losses(
                trainable,
                batch,
                self.models,
                torch.minimum(self.strength + TRAINING_MARGIN, (self.strength + 1) / 2),
            ).sum()
            / recipe.batch
        )
        (gradient,) = torch.autograd.grad(loss, trainable)
        self.steps_taken += 1
        first, second = (1 - beta**self.steps_taken for beta in recipe.betas)
        self.momentum.lerp_(gradient, 1 - recipe.betas[0])
        self.variance.lerp_(gradient.square_(), 1 - recipe.betas[1])
        size = torch.add(self.variance, ADAM_EPSILON**2, out=gradient).rsqrt_().mul_(self.rates)
        self.parameters.mul_(self.retained)
        self.parameters.addcmul_(
            self.momentum, size, value=-recipe.learning_rate * math.sqrt(second) / first
        )
        if recipe.averaging:
            memory = recipe.averaging * self.batch_count
            if not self.is_final:
                # Early on it is shorter, so that the first poor weights are soon forgotten.
                memory = min(memory, 1 + (self.steps_taken - 1) / 4)
            self.average.lerp_(self.parameters, 1 / max(memory, 1))

    @property
    def evaluated(self) -> Tensor:
        return self.average if self.recipe.averaging else self.parameters

    def validate(self) -> tuple[Floats, Floats]:
        """Each model's total nats, and the strengths that gave them. The strengths then adapt."""
        strength = self.strength.clone().requires_grad_(self.adapts)
        totals = torch.zeros(len(self.models), device=strength.device)
        for batch in self.validation:
            losses = self.network.losses(self.evaluated, batch, self.models, strength).sum(1)
            totals += losses.detach()
            if self.adapts:
                losses.sum().backward()
        if strength.grad is not None:
            self.strength.sub_(strength.grad.sign(), alpha=STRENGTH_STEP).clamp_(0, MOST_STRENGTH)
        return totals.cpu().numpy(), strength.detach().cpu().numpy()
