"""Runs Python work on several threads, so that Ctrl-C still stops it."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TypeVar

from ._resources import ProgressCallback, Resources

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def in_threads(
    work: Callable[[Item, ProgressCallback], Outcome], items: Sequence[Item], resources: Resources
) -> list[Outcome]:
    """Runs `work(item, report)` on every item. Only this thread sees Ctrl-C, so after it, or after
    any error, `report` raises in the others."""
    outcomes: dict[int, Outcome] = {}
    done, waiting, stopped = [0.0] * len(items), iter(range(len(items))), False
    # Ctrl-C can leave a Future's lock held, which hangs its worker. A SimpleQueue is safe.
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def report(index: int, share: float) -> None:
        if stopped:
            raise CancelledError
        done[index] = max(done[index], share)

    def run() -> None:
        try:
            for index in waiting:
                outcomes[index] = work(items[index], partial(report, index))
                report(index, 1.0)
            endings.put(None)
        except BaseException as error:
            endings.put(error)

    workers = [Thread(target=run) for _ in range(min(len(items), resources.workers))]
    try:
        for worker in workers:
            worker.start()
        running = len(workers)
        while running:
            try:
                error = endings.get(timeout=0.1)
            except Empty:
                resources.tell(sum(done) / len(done))
                continue
            if error:
                raise error
            running -= 1
    finally:
        stopped = True
        for worker in filter(Thread.is_alive, workers):
            worker.join()
    return [outcomes[index] for index in range(len(items))]
