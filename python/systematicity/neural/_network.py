"""A stack of LSTM language models of one shape, run as batched matrix products."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from .._types import Indices
from ._arithmetic import linear
from ._batches import IGNORED, Batch, stacked
from ._job import Job
from ._lstm import lstm
from ._recipe import Recipe

Weights = dict[str, NDArray[np.float32]]

#: Dropout masks and noise are rows of fixed tables, picked by each word's own draw. That is
#: quicker than a generator, and no model's draws depend on its neighbours in the stack.
TABLE_ROWS = 2048
#: The bias of symbols that only other models in the stack have.
IMPOSSIBLE = -1e4
#: The first component of each band. A band's strength is the factor on its components.
BANDS = (0, 8, 32)
#: When steering, the standard deviation of the noise added to each component in training.
MEANING_NOISE = 0.05


def initial_weights(job: Job) -> Weights:
    """PyTorch's usual starting values. Those that every condition has are drawn first."""
    recipe, vocabulary = job.recipe, job.corpus.vocabulary
    random = np.random.default_rng([0, *job.seed])

    def uniform(rows: int, columns: int, fan_in: int = recipe.hidden) -> NDArray[np.float32]:
        return (2 * random.random((rows, columns), np.float32) - 1) / math.sqrt(fan_in)

    weights = {
        "embedding": recipe.embedding_spread
        * random.standard_normal((vocabulary, recipe.embedding), np.float32),
        "output": uniform(recipe.hidden, vocabulary),
        "output_bias": uniform(1, vocabulary),
    }
    gates, states = 4 * recipe.hidden, 2 * recipe.layers * recipe.hidden
    for layer in range(recipe.layers):
        inputs = recipe.hidden if layer else recipe.embedding
        weights[f"lstm{layer}"] = uniform(inputs + recipe.hidden, gates)
        weights[f"bias{layer}"] = uniform(1, gates) + uniform(1, gates)
    if recipe.steering:
        weights["context"] = np.zeros(
            (recipe.components + 1 + job.class_count, states + gates), np.float32
        )
    else:
        classes = random.standard_normal((job.class_count, states), np.float32)
        weights["context"] = np.vstack(
            [uniform(recipe.components + 1, states, recipe.components or 1), classes]
        )
    return weights


def _state_shares(job: Job) -> NDArray[np.float32]:
    """Which units of the first state each feature of the context may set."""
    recipe = job.recipe
    is_class = np.arange(recipe.components + 1 + job.class_count) > recipe.components
    in_first_half = np.tile(np.arange(recipe.hidden) < recipe.hidden / 2, 2 * recipe.layers)
    undivided = job.meanings is None or job.classes is None
    shares: NDArray[np.float32] = ((is_class[:, None] == in_first_half) | undivided).astype(
        np.float32
    )
    return shares


@cache
def _random_table(width: int, dropout: float | None, device: torch.device) -> Tensor:
    """Dropout masks, or standard normal noise for None."""
    random, shape = np.random.default_rng(width), (TABLE_ROWS, width)
    table = (
        random.standard_normal(shape)
        if dropout is None
        else (random.random(shape) >= dropout) / (1 - dropout)
    )
    return torch.as_tensor(table, dtype=torch.float32, device=device)


class State(NamedTuple):
    """Each layer's hidden and cell states in turn, and what the context adds to the gates."""

    layers: Sequence[Tensor]
    gate_inputs: Tensor | None


class Network:
    """All of a model's weights are one row of `parameters`, so one operation updates them all."""

    def __init__(
        self, jobs: Sequence[Job], weights: Sequence[Weights], device: torch.device
    ) -> None:
        self.recipe: Recipe = jobs[0].recipe
        parts = {
            name: stacked(
                [model[name] for model in weights], IMPOSSIBLE if name == "output_bias" else 0
            )
            for name in weights[0]
        }
        self.shapes = {name: part.shape[1:] for name, part in parts.items()}
        rows = [torch.as_tensor(part, device=device).flatten(1) for part in parts.values()]
        self.parameters = torch.cat(rows, 1)
        self.bands = torch.as_tensor(
            np.digitize(range(self.recipe.components), BANDS[1:]), device=device
        )
        self.shares = None
        if not self.recipe.steering:
            self.shares = torch.as_tensor(
                stacked([_state_shares(job) for job in jobs]), device=device
            )

    def named(self, parameters: Tensor) -> dict[str, Tensor]:
        parts = parameters.split([math.prod(shape) for shape in self.shapes.values()], 1)
        return {
            name: part.unflatten(1, shape)
            for (name, shape), part in zip(self.shapes.items(), parts, strict=True)
        }

    def losses(self, parameters: Tensor, batch: Batch, models: Indices, strength: Tensor) -> Tensor:
        """Nats at each [model, place] of `models`, given the `strength` of each [model, band]."""
        weights, layout = self.named(parameters), batch.layout
        state = self.start(weights, batch.context, models, strength, batch.draws)
        draws = None if batch.draws is None else batch.draws[:, layout.columns] + layout.steps
        logits, _ = self.read(weights, state, batch.inputs, layout.counts, draws)
        return functional.cross_entropy(
            logits.flatten(0, 1), batch.targets.flatten(), ignore_index=IGNORED, reduction="none"
        ).view_as(batch.targets)

    def start(
        self,
        weights: dict[str, Tensor],
        context: Tensor,
        models: Indices,
        strength: Tensor,
        draws: Tensor | None = None,
    ) -> State:
        recipe, weight = self.recipe, weights["context"]
        meaning = context[..., : recipe.components]
        if not recipe.steering and recipe.components:
            meaning = self._dropped(meaning, draws, -1)
        elif draws is not None and recipe.components:
            known = meaning.any(2, keepdim=True)
            meaning = meaning.addcmul(
                self._rows(meaning, draws, -1, None), known, value=MEANING_NOISE
            )
        context = torch.cat(
            [meaning * strength[:, None, self.bands], context[..., recipe.components :]], 2
        )
        if self.shares is not None:
            states = self._dropped(linear(context, weight * self.shares[models]), draws, -2)
            return State(states.split(recipe.hidden, 2), None)
        *first, gate_inputs = linear(context, weight).split(
            [recipe.hidden] * 2 * recipe.layers + [4 * recipe.hidden], 2
        )
        return State(first, gate_inputs)

    def read(
        self,
        weights: dict[str, Tensor],
        state: State,
        inputs: Tensor,
        counts: Sequence[int],
        draws: Tensor | None = None,
    ) -> tuple[Tensor, State]:
        """The logits after each of the packed `inputs`, and the state after their last step."""
        # A product with one-hot rows has a quicker gradient than a look-up, and a repeatable one.
        one_hot = weights["embedding"].new_zeros(*inputs.shape, self.shapes["embedding"][0])
        signal = linear(one_hot.scatter_(2, inputs[..., None], 1), weights["embedding"])
        last = []
        for layer in range(self.recipe.layers):
            bias = weights[f"bias{layer}"].expand(-1, counts[0], -1)
            if layer == 0 and state.gate_inputs is not None:
                bias = bias + state.gate_inputs
            signal = self._dropped(signal, draws, layer)
            hidden, cell = state.layers[2 * layer : 2 * layer + 2]
            signal, cell = lstm(signal, weights[f"lstm{layer}"], bias, hidden, cell, counts)
            last += [signal.detach()[:, -counts[-1] :], cell]
        signal = self._dropped(signal, draws, self.recipe.layers)
        logits = linear(signal, weights["output"]) + weights["output_bias"]
        return logits, State(last, state.gate_inputs)

    def _dropped(self, signal: Tensor, draws: Tensor | None, site: int) -> Tensor:
        if draws is None or not self.recipe.dropout:
            return signal
        return signal * self._rows(signal, draws, site, self.recipe.dropout)

    @staticmethod
    def _rows(like: Tensor, draws: Tensor, site: int, dropout: float | None) -> Tensor:
        rows = (draws + 331 * site) & (TABLE_ROWS - 1)
        return torch.embedding(_random_table(like.shape[2], dropout, like.device), rows)
