"""Measures languages on this machine's cores, on a GPU, or on a Dask cluster."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .. import _core
from .._errors import InputError, require_extra
from .._options import Protocol, Within
from .._resources import MOST_THREADS, Resources
from ..lexicon._design import part_of_speech
from ..lexicon._lexicon import Lexicon
from ._experiment import Experiment, choose_device
from ._fit import Fit, fit_models
from ._information import summarize
from ._mantel import mantel

if TYPE_CHECKING:
    import torch

Row = dict[str, Any]
#: A language's row, or why it has none.
Outcomes = dict[str, Row | str]
MEASURES = ("entropy", "mutual_information", "uncertainty_coefficient", "cohens_d", "pvalue")
#: Words that a GPU trains on at once.
GPU_WORDS = 24_000
#: One process cannot keep a large GPU busy, so several share it, with this much memory each.
GPU_BYTES_A_PROCESS = 15 * 10**9


@dataclass(frozen=True)
class Settings:
    protocol: Protocol
    permutations: int
    seed: int
    within: Within = "auto"
    unit: str | None = None
    center: bool = True


def measure(
    lexicons: Mapping[str, Lexicon], settings: Settings, device: str, threads: int | None
) -> Outcomes:
    """Trains these languages together. One that fails does not stop the others."""
    outcomes: Outcomes = {}
    plans: dict[str, list[Experiment]] = {}
    tests: dict[str, Row] = {}
    for name, lexicon in lexicons.items():
        try:
            conditions = dict.fromkeys([None, part_of_speech(lexicon)])
            planned = [
                Experiment.plan(
                    lexicon, given, settings.protocol, settings.seed, unit=settings.unit
                )
                for given in conditions
            ]
            # Before the training, so that a column which is missing costs no time.
            tests[name] = _mantel_columns(lexicon, settings, threads)
            plans[name] = planned
        except InputError as error:
            outcomes[name] = str(error)
    try:
        experiments = [experiment for own in plans.values() for experiment in own]
        fits = iter(fit_models(experiments, choose_device(device), Resources(threads)))
    except (RuntimeError, MemoryError) as error:
        return outcomes | dict.fromkeys(plans, f"Training failed: {error!r}")
    for name, own in plans.items():
        try:
            outcomes[name] = _row([next(fits) for _ in own], tests[name], settings, threads)
        except InputError as error:
            outcomes[name] = str(error)
    return outcomes


def _mantel_columns(lexicon: Lexicon, settings: Settings, threads: int | None) -> Row:
    test = mantel(
        lexicon,
        within=settings.within,
        unit=settings.unit,
        center=settings.center,
        seed=settings.seed,
        threads=threads,
    )
    return {
        "mantel_within": ", ".join(map(test.described, test.within)),
        "mantel_statistic": test.statistic,
        "mantel_excess": test.excess,
        "mantel_low": test.excess_interval[0],
        "mantel_high": test.excess_interval[1],
        "mantel_pvalue": test.pvalue,
        "note": " ".join(note for note in test.origin.notes if note not in lexicon.origin.notes),
    }


def _row(fits: list[Fit], test: Row, settings: Settings, threads: int | None) -> Row:
    experiment = fits[0].experiment
    row: Row = {"n": len(experiment.lexicon)}
    for suffix, fit in zip(("", "_given_pos"), fits, strict=False):
        result = summarize(fit, settings.permutations, threads)
        row |= {name + suffix: getattr(result, name) for name in MEASURES}
        row[f"low{suffix}"], row[f"high{suffix}"] = result.interval
    return row | test | {"note": " ".join([*experiment.notes(), test["note"]]).strip()}


def measure_all(
    lexicons: Mapping[str, Lexicon],
    settings: Settings,
    device: str,
    threads: int | None,
    scheduler: str | None,
) -> Iterator[Outcomes]:
    """Gives outcomes as they are ready."""
    if not lexicons:
        return
    # The largest go first, so that no core is left with a long one at the end.
    ordered = [
        {name: lexicons[name]} for name in sorted(lexicons, key=lambda name: -len(lexicons[name]))
    ]
    if scheduler is not None:
        yield from _on_cluster(ordered, settings, device, scheduler)
        return
    cores, chosen = threads or _core.cores(), choose_device(device)
    parts = ordered if chosen.type == "cpu" else list(_gathered(ordered))
    workers = min(cores, len(parts), _room(chosen))
    if workers == 1:
        yield from (measure(part, settings, device, threads) for part in parts)
        return
    require_extra("neural", "A survey", "joblib")
    from joblib import Parallel, delayed

    # Processes, because the trainer's small steps would make many threads queue for Python.
    parallel = Parallel(workers, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    yield from parallel(
        delayed(measure)(part, settings, device, cores // workers) for part in parts
    )


def _room(device: torch.device) -> int:
    """How many processes may train on the device at once."""
    from ..neural._train import gpu_memory

    return (
        MOST_THREADS if device.type == "cpu" else max(1, gpu_memory(device) // GPU_BYTES_A_PROCESS)
    )


def _gathered(ordered: list[dict[str, Lexicon]]) -> Iterator[dict[str, Lexicon]]:
    part: dict[str, Lexicon] = {}
    for one in ordered:
        part |= one
        if sum(map(len, part.values())) >= GPU_WORDS or one is ordered[-1]:
            yield part
            part = {}


def _on_cluster(
    ordered: list[dict[str, Lexicon]], settings: Settings, device: str, scheduler: str
) -> Iterator[Outcomes]:
    require_extra("cluster", "A survey on a cluster", "distributed")
    from distributed import Client, as_completed

    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"There is no Dask scheduler at {scheduler}: {error}") from None
    with client:
        # Each task carries its lexicon, so workers need no disk and a lost one loses nothing.
        tasks = {
            client.submit(measure, one, settings, device, 1, pure=False): one for one in ordered
        }
        for task in as_completed(tasks, loop=client.loop):
            yield (
                task.result()
                if task.status != "error"
                else dict.fromkeys(tasks[task], repr(task.exception()))
            )
