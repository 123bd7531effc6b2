"""Shares languages out among this machine's cores, a GPU, or a Dask cluster."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..._errors import require_extra
from ..._resources import Resources
from ...lexicon import Lexicon
from ...neural import choose_device
from ._cluster import on_cluster
from ._measure import Outcomes, Settings, measure

if TYPE_CHECKING:
    import torch

#: Words that a GPU trains on at once.
GPU_WORDS = 24_000
#: One process cannot keep a large GPU busy, so several share it, with this much memory each.
GPU_BYTES_A_PROCESS = 15 * 10**9
#: Languages that are trained together.
LanguageBatch = dict[str, Lexicon]


def schedule(
    lexicons: Mapping[str, Lexicon],
    settings: Settings,
    device: str,
    resources: Resources,
    scheduler: str | None,
) -> Iterator[Outcomes]:
    """Measures every language, and gives outcomes as they are ready."""
    if not lexicons:
        return
    # The largest go first, so that no core is left with a long one at the end.
    names = sorted(lexicons, key=lambda name: -len(lexicons[name]))
    batches = [{name: lexicons[name]} for name in names]
    if scheduler is not None:
        yield from on_cluster(batches, settings, device, scheduler)
        return
    if not settings.trains:
        yield from (measure(batch, settings, device, resources.threads) for batch in batches)
        return
    chosen, processes = choose_device(device), resources.workers
    if chosen.type != "cpu":
        batches, processes = _gpu_batches(batches), min(processes, _gpu_processes(chosen))
    processes = min(processes, len(batches))
    if processes == 1:
        yield from (measure(batch, settings, device, resources.threads) for batch in batches)
        return
    require_extra("neural", "A survey", "joblib")
    from joblib import Parallel, delayed

    # Processes, because the trainer's small steps would make many threads queue for Python.
    parallel = Parallel(
        processes,
        return_as="generator_unordered",
        batch_size=1,
        max_nbytes=None,
        initializer=_exit_with,
        initargs=(os.getpid(),),
    )
    threads = resources.workers // processes
    yield from parallel(delayed(measure)(batch, settings, device, threads) for batch in batches)


def _exit_with(parent: int) -> None:
    """A worker would otherwise train on for minutes after its survey was killed."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _gpu_processes(device: torch.device) -> int:
    from ...neural import free_gpu_memory

    # A GPU that cannot even say so will fail in training, where that is dealt with.
    with suppress(RuntimeError, AssertionError):
        return max(1, free_gpu_memory(device) // GPU_BYTES_A_PROCESS)
    return 1


def _gpu_batches(languages: Sequence[LanguageBatch]) -> list[LanguageBatch]:
    batches: list[LanguageBatch] = [{}]
    for language in languages:
        if sum(map(len, batches[-1].values())) >= GPU_WORDS:
            batches.append({})
        batches[-1] |= language
    return batches
