"""A trained model, and the scoring of words with it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from .._types import Floats, Indices
from ._batches import Batch, Layout, Words
from ._job import BOUNDARY, Job
from ._network import Network, Weights


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    job: Job
    weights: Weights
    #: The strength of each band of components, and the epoch, that did best in validation.
    strength: Floats
    epoch: int
    validation_bits: float
    #: At each step of the corpus's stream: bits for the test words, and zero for the others.
    bits: Floats


@torch.no_grad()
def held_out_bits(
    network: Network, words: Words, rows: Sequence[Indices], strengths: Floats
) -> list[Floats]:
    """For each model, the bits at every step of its `rows`, with all its words laid end to end."""
    numbers = words.longest_first(rows)
    ends = np.cumsum(words.host_steps)
    bits = np.zeros(ends[-1])
    strength = words.tensor(strengths.astype(np.float32))
    for batch in words.scoring_batches(numbers):
        losses = network.losses(network.parameters, batch, np.arange(len(rows)), strength)
        real = batch.targets >= 0
        owners = batch.numbers[:, batch.layout.columns][real].cpu().numpy()
        steps = batch.layout.steps.expand_as(real)[real].cpu().numpy()
        bits[ends[owners - 1] + steps] = losses[real].cpu().numpy() / math.log(2)
    return np.split(bits, ends[words.firsts[1:-1] - 1])


@torch.no_grad()
def onset_bits(
    models: Sequence[Model], onsets: Sequence[Indices], device: torch.device
) -> Iterator[Floats]:
    """Each onset's bits given each word's context, from the model that holds the word out."""
    jobs = [model.job for model in models]
    network = Network(jobs, [model.weights for model in models], device)
    words = Words([job.corpus for job in jobs], [job.context() for job in jobs], device)
    numbers = words.longest_first([job.split.test for job in jobs])
    real, owners = numbers > 0, words.tensor(numbers)
    rows, context = (numbers - words.firsts[:-1, None])[real], words.context[owners]
    strength = words.tensor(np.array([model.strength for model in models], np.float32))
    for onset in onsets:
        layout = Layout.of(np.full(numbers.shape, len(onset)), device)
        symbols = words.tensor(np.r_[BOUNDARY, onset])
        inputs, targets = (symbols[layout.steps + shift].expand(len(jobs), -1) for shift in (0, 1))
        batch = Batch(layout, owners, inputs, targets, context, None)
        losses = network.losses(network.parameters, batch, np.arange(len(jobs)), strength)
        bits = np.zeros(len(jobs[0].corpus.steps))
        bits[rows] = losses.unflatten(1, (len(onset), -1)).sum(1).cpu().numpy()[real] / math.log(2)
        yield bits
