"""Packs each model's words into batches that a stack can read together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .._types import Indices
from ._job import Corpus

IGNORED = -100
#: Words of one model in a batch that is only scored.
SCORING_BATCH = 512


def stacked(arrays: Sequence[NDArray[Any]], fill: float = 0) -> NDArray[Any]:
    """The arrays on a new first axis, each filled out to the largest shape."""
    shape = np.max([array.shape for array in arrays], axis=0)
    whole = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for slot, array in zip(whole, arrays, strict=True):
        slot[tuple(map(slice, array.shape))] = array
    return whole


def take(values: Tensor, places: Tensor) -> Tensor:
    """`Tensor.take`, which Apple's GPUs lack in all but recent versions of PyTorch."""
    return values.index_select(0, places.flatten()).view(places.shape)


@dataclass(frozen=True)
class Layout:
    """The word and the step at each place of a packed batch."""

    counts: list[int]
    columns: Tensor
    steps: Tensor

    @classmethod
    def of(cls, word_steps: Indices, device: torch.device) -> "Layout":
        """`word_steps` is [model, word], and each row falls."""
        longest = word_steps.max(axis=0)
        active = np.arange(longest[0])[:, None] < longest
        steps, columns = torch.as_tensor(np.array(np.nonzero(active)), device=device)
        return cls(active.sum(axis=1).tolist(), columns, steps)


@dataclass(frozen=True)
class Batch:
    layout: Layout
    numbers: Tensor
    inputs: Tensor
    #: `IGNORED` where this model's word has ended but another's has not.
    targets: Tensor
    context: Tensor
    #: In training, a random number for each word, which picks its dropout and noise.
    draws: Tensor | None


class Words:
    """The words of every model in a stack, numbered as one list. Number 0 is an empty filler."""

    def __init__(
        self,
        corpora: Sequence[Corpus],
        contexts: Sequence[NDArray[np.float32]],
        device: torch.device,
    ) -> None:
        self.device = device
        distinct = list(dict.fromkeys(corpora))
        stream_starts = np.cumsum([0, *(len(corpus.stream) for corpus in distinct)])
        starts = [corpus.starts + stream_starts[distinct.index(corpus)] for corpus in corpora]
        self.firsts = np.cumsum([1, *map(len, contexts)])
        self.host_steps = np.concatenate([[0], *(corpus.steps for corpus in corpora)])
        context = np.zeros((self.firsts[-1], max(part.shape[1] for part in contexts)), np.float32)
        for first, part in zip(self.firsts, contexts, strict=False):
            context[first : first + len(part), : part.shape[1]] = part
        self.stream = self.tensor(np.concatenate([corpus.stream for corpus in distinct]))
        self.starts = self.tensor(np.concatenate([[0], *starts]))
        self.steps = self.tensor(self.host_steps)
        self.context = self.tensor(context)

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def longest_first(self, rows: Sequence[Indices]) -> Indices:
        """[model, word] numbers of each model's `rows`."""
        numbers = stacked([words + first for words, first in zip(rows, self.firsts, strict=False)])
        order = np.argsort(-self.host_steps[numbers], axis=1, kind="stable")
        return np.take_along_axis(numbers, order, axis=1)

    def layout(self, numbers: Indices) -> Layout:
        return Layout.of(self.host_steps[numbers], self.device)

    def batch(self, numbers: Tensor, layout: Layout, draws: Tensor | None = None) -> Batch:
        numbers = numbers[:, : layout.counts[0]]
        owners = numbers[:, layout.columns]
        ended = layout.steps >= take(self.steps, owners)
        places = (take(self.starts, owners) + layout.steps).masked_fill_(ended, 0)
        targets = take(self.stream, places + 1).masked_fill_(ended, IGNORED)
        context = torch.embedding(self.context, numbers)
        word_draws = None if draws is None else take(draws, numbers)
        return Batch(layout, numbers, take(self.stream, places), targets, context, word_draws)

    def scoring_batches(self, numbers: Indices) -> list[Batch]:
        parts = np.array_split(numbers, -(-numbers.shape[1] // SCORING_BATCH), axis=1)
        return [self.batch(self.tensor(part), self.layout(part)) for part in parts if part.any()]
