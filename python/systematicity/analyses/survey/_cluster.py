"""Measures languages on the workers of a Dask cluster."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING

import systematicity

from ..._errors import InputError, require_extra
from ...lexicon import Lexicon
from ._measure import Outcomes, Settings, measure

if TYPE_CHECKING:
    from distributed import Client

#: Seconds to wait for the scheduler's answer, and between looks at its workers.
TIMEOUT, PATROL = 10, 2.0


def on_cluster(
    batches: Sequence[Mapping[str, Lexicon]], settings: Settings, device: str, scheduler: str
) -> Iterator[Outcomes]:
    require_extra("cluster", "A survey on a cluster", "distributed")
    from distributed import Client
    from distributed.utils import silence_logging_cmgr

    # Dask logs pages of tracebacks for what is said here in a line.
    with silence_logging_cmgr(logging.CRITICAL):
        try:
            client = Client(scheduler, set_as_default=False, timeout=TIMEOUT)
        except (OSError, ValueError) as error:
            raise InputError(f"There is no Dask scheduler at {scheduler}: {error}") from None
        try:
            yield from _outcomes(client, batches, settings, device)
        except (OSError, CancelledError):
            raise InputError(
                f"The Dask scheduler at {scheduler} was lost. With the same out folder, a rerun "
                "resumes after the languages that were finished."
            ) from None
        finally:
            client.close()


def _outcomes(
    client: Client, batches: Sequence[Mapping[str, Lexicon]], settings: Settings, device: str
) -> Iterator[Outcomes]:
    patrol = _Patrol(client)
    # Each task carries its lexicon, so workers need no disk and a lost one loses nothing.
    tasks = {
        client.submit(_measure, patrol.version, batch, settings, device, pure=False): batch
        for batch in batches
    }
    while tasks:
        time.sleep(0.05)
        for task in [task for task in tasks if task.done()]:
            batch = tasks.pop(task)
            if task.status != "error":
                yield task.result()
            elif isinstance(error := task.exception(), InputError):
                raise error
            else:
                yield dict.fromkeys(batch, repr(error))
        patrol.look()


def _measure(
    version: str, batch: Mapping[str, Lexicon], settings: Settings, device: str
) -> Outcomes:
    """A worker that has only just joined is checked here."""
    _check_version("A Dask worker", systematicity.__version__, version)
    return measure(batch, settings, device, 1)


def _check_version(name: str, found: object, wanted: str) -> None:
    if found != wanted:
        has = f"version {found} of" if isinstance(found, str) else "no"
        raise InputError(
            f"{name} has {has} systematicity. Install version {wanted} on the scheduler and on "
            "every worker."
        )


class _Patrol:
    """Checks the scheduler and each worker that joins, and says when there is none."""

    def __init__(self, client: Client) -> None:
        # A lambda travels whole, so it runs even where the package is missing.
        self.ask = lambda: __import__("systematicity").__version__
        self.client, self.version = client, systematicity.__version__
        self.workers: set[str] | None = None
        self.due = 0.0
        try:
            found = client.run_on_scheduler(self.ask)
        except ImportError:
            found = None
        _check_version("The Dask scheduler", found, self.version)
        self.look()

    def look(self) -> None:
        if time.monotonic() < self.due:
            return
        if self.client.status != "running":
            raise ConnectionError
        workers = set(self.client.nthreads())
        if not workers and self.workers != workers:
            logging.getLogger("systematicity").warning("Waiting for Dask workers to join.")
        if joined := sorted(workers - (self.workers or set())):
            answers = self.client.run(self.ask, workers=joined, on_error="return")
            # A worker that has left again gives an OSError, and harms nothing.
            for address, found in answers.items():
                if not isinstance(found, OSError):
                    _check_version(f"The Dask worker {address}", found, self.version)
        self.workers, self.due = workers, time.monotonic() + PATROL
