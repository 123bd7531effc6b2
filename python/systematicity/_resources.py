"""What a long call may use: threads, memory, a seed and a progress bar."""

import os
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from . import _core
from ._errors import InputError, check_count
from ._types import Progress

MOST_THREADS = 1024

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Report = Callable[[float], object]


@dataclass(frozen=True)
class Resources:
    """Read by the extension."""

    threads: int | None = None
    report: Report | None = None

    @property
    def instruction_set(self) -> str | None:
        return os.environ.get("SYSTEMATICITY_SIMD") or None

    def tell(self, done: float) -> None:
        if self.report:
            self.report(done)

    def part(self, start: float, end: float) -> "Resources":
        """The same, for a step that covers this stretch of the progress."""
        report = self.report
        return Resources(
            self.threads, report and (lambda done: report(start + done * (end - start)))
        )

    @staticmethod
    def free_memory() -> int:
        import psutil

        return int(psutil.virtual_memory().available)


@contextmanager
def resources(title: str, threads: int | None, progress: Progress) -> Iterator[Resources]:
    if threads is not None:
        threads = check_count("threads", threads, 1, MOST_THREADS)
    if callable(progress):
        yield Resources(threads, progress)
        progress(1.0)
    elif progress:
        with _bar(title) as report:
            yield Resources(threads, report)
    else:
        yield Resources(threads)


@contextmanager
def _bar(title: str) -> Iterator[Report]:
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(title, total=1.0)
        yield lambda done: bar.update(task, completed=done)


def reserve(size: int, purpose: str) -> None:
    """Refuse at once what would run out of memory later."""
    if size > 2**26 and size > (free := Resources.free_memory()):
        raise InputError(
            f"{purpose} needs {size / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free."
        )


def choose_seed(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else check_count("seed", seed, 0, 2**64 - 1)


def in_threads(
    work: Callable[[Item, Report], Outcome], items: Sequence[Item], granted: Resources
) -> list[Outcome]:
    """Runs `work(item, report)` on every item. Only this thread sees Ctrl-C, so after it, or after
    any error, `report` raises in the others."""
    done, stop = [0.0] * len(items), threading.Event()

    def run(index: int) -> Outcome:
        def report(share: float) -> None:
            if stop.is_set():
                raise CancelledError
            done[index] = max(done[index], share)

        outcome = work(items[index], report)
        report(1.0)
        return outcome

    with ThreadPoolExecutor(granted.threads or _core.cores()) as pool:
        futures = [pool.submit(run, index) for index in range(len(items))]
        try:
            while (state := wait(futures, 0.1, FIRST_EXCEPTION)).not_done:
                for future in state.done:
                    future.result()
                granted.tell(sum(done) / len(done))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]
