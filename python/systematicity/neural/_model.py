"""A trained model, and the scoring of words with it."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .._types import Floats, Indices
from ._batches import Words
from ._job import BOUNDARY, Job
from ._network import Network, State, Weights

#: The first symbols of a word, as the corpus numbers them.
Onset = tuple[int, ...]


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
    models: Sequence[Model], onsets: Collection[Onset], device: torch.device
) -> Iterator[tuple[Onset, Floats]]:
    """Each onset's bits given each word's context, from the model that holds the word out.

    Onsets that start alike share the steps that they have in common.
    """
    jobs = [model.job for model in models]
    network = Network(jobs, [model.weights for model in models], device)
    words = Words([job.corpus for job in jobs], [job.context() for job in jobs], device)
    numbers = words.longest_first([job.split.test for job in jobs])
    weights = network.named(network.parameters)
    real = numbers > 0
    rows = (numbers - words.firsts[:-1, None])[real]
    following = defaultdict(set)
    for onset in onsets:
        for length, symbol in enumerate(onset):
            following[onset[:length]].add(symbol)

    def continue_from(stem: Onset, before: State, nats: Tensor) -> Iterator[tuple[Onset, Floats]]:
        inputs = torch.full(numbers.shape, stem[-1] if stem else BOUNDARY, device=device)
        logits, state = network.read(weights, before, inputs, [numbers.shape[1]])
        totals = nats[..., None] - logits.log_softmax(2)
        for symbol in sorted(following[stem]):
            if (onset := (*stem, symbol)) in onsets:
                bits = np.zeros(len(jobs[0].corpus.steps))
                bits[rows] = totals[..., symbol].cpu().numpy()[real] / math.log(2)
                yield onset, bits
            if onset in following:
                yield from continue_from(onset, state, totals[..., symbol])

    strength = words.tensor(np.array([model.strength for model in models], np.float32))
    first = network.start(
        weights, words.context[words.tensor(numbers)], np.arange(len(jobs)), strength
    )
    yield from continue_from((), first, strength.new_zeros(numbers.shape))
