"""What a long call may use: threads, memory, a seed and a progress bar."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from . import _core
from ._errors import OUT_OF_MEMORY, InputError, check_count
from ._memory import free_memory
from ._types import Progress

MOST_THREADS = 1024

ProgressCallback = Callable[[float], object]


@dataclass(frozen=True)
class Resources:
    """Read by the extension."""

    threads: int | None = None
    report: ProgressCallback | None = None

    @property
    def instruction_set(self) -> str | None:
        return os.environ.get("SYSTEMATICITY_SIMD") or None

    @property
    def workers(self) -> int:
        """How many threads that comes to."""
        return self.threads or _core.cores()

    def tell(self, done: float) -> None:
        if self.report:
            self.report(done)

    def part(self, start: float, end: float) -> "Resources":
        """The same, for a step that covers this stretch of the progress."""
        report = self.report
        if report is None:
            return self
        return Resources(self.threads, lambda done: report(start + done * (end - start)))

    free_memory = staticmethod(free_memory)


@contextmanager
def use_resources(title: str, threads: int | None, progress: Progress) -> Iterator[Resources]:
    if threads is not None:
        threads = check_count("threads", threads, 1, MOST_THREADS)
    try:
        if callable(progress):
            yield Resources(threads, progress)
            progress(1.0)
        elif progress:
            with _bar(title) as report:
                yield Resources(threads, report)
        else:
            yield Resources(threads)
    except MemoryError:
        raise InputError(OUT_OF_MEMORY) from None


@contextmanager
def _bar(title: str) -> Iterator[ProgressCallback]:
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


def choose_seed(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else check_count("seed", seed, 0, 2**64 - 1)
