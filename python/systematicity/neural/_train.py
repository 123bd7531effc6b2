"""Trains any list of jobs, as stacks spread over the cores or sent to a GPU."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from .._resources import Resources
from .._threads import in_threads
from ._job import Corpus, Job, Projection, Split
from ._model import Model
from ._recipe import default_recipe
from ._stack import train_stack

#: Models × hidden units × words a batch, in one stack. On a CPU, larger stacks leave the cache.
CPU_STACK, GPU_STACK = 10 * 64 * 64, 1000 * 64 * 64
#: A generous estimate of the memory for each of those.
BYTES_A_UNIT = 3500


def free_gpu_memory(device: torch.device) -> int:
    """In bytes, with what PyTorch holds idle. Where it cannot tell, a small card's."""
    if device.type != "cuda":
        return 4 * 10**9
    idle = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return torch.cuda.mem_get_info(device)[0] + idle


def rehearse(device: torch.device) -> None:
    """Trains a tiny model, which raises if the device lacks any operation that is needed."""
    words = np.arange(6)
    corpus = Corpus.of(words.astype(np.uint32), np.arange(7, dtype=np.uint32))
    split, recipe = Split(words[:4], words[4:5], words[5:]), replace(default_recipe(100), epochs=1)
    meanings = Projection(np.eye(6), words, split.train)
    train_stack([Job(corpus, split, recipe, (0,), meanings)], device, lambda _: None)


def train(jobs: Sequence[Job], device: torch.device, resources: Resources) -> list[Model]:
    size = CPU_STACK
    if device.type != "cpu":
        jobs, size = _widened(jobs), min(GPU_STACK, free_gpu_memory(device) // BYTES_A_UNIT)
    stacks = list(_stacks(jobs, size))
    workers = resources if device.type == "cpu" else replace(resources, threads=1)
    with _one_thread_an_operation():
        trained = in_threads(lambda stack, tick: train_stack(stack, device, tick), stacks, workers)
    by_job = {model.job: model for models in trained for model in models}
    return [by_job[job] for job in jobs]


def _widened(jobs: Sequence[Job]) -> list[Job]:
    """A GPU's time goes by the number of stacks, so baselines join the models that have meanings.

    The components that they gain are all zero, and change nothing.
    """
    wide = {replace(job.recipe, components=0): job.recipe for job in jobs if job.meanings}
    return [replace(job, recipe=wide[job.recipe]) if job.recipe in wide else job for job in jobs]


def _stacks(jobs: Sequence[Job], size: int) -> Iterator[list[Job]]:
    alike = defaultdict(list)
    for job in jobs:
        alike[job.recipe, job.batches].append(job)
    for (recipe, _), group in alike.items():
        count = -(-len(group) // max(1, size // (recipe.hidden * recipe.batch)))
        for part in np.array_split(np.arange(len(group)), count):
            yield [group[index] for index in part]


@contextmanager
def _one_thread_an_operation() -> Iterator[None]:
    """The operations are too small to share out, so each thread takes a whole stack."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1, "blas"):
            yield
    finally:
        torch.set_num_threads(before)
