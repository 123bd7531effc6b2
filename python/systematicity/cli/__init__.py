"""The `systematicity` command. Its modules import the library only once a command runs."""

import os
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from cyclopts import App, Parameter

import systematicity as sy

from .._errors import OUT_OF_MEMORY
from .._text import visible
from ._analyze import analyze, demo
from ._associations import associations
from ._check import check
from ._cohesion import cohesion
from ._compare import compare
from ._groups import ANALYSIS
from ._information import information
from ._local import local
from ._mantel import mantel
from ._matrices import matrices
from ._outputs import check_outputs
from ._phonesthemes import phonesthemes
from ._shared import Running
from ._shared_sounds import shared_sounds
from ._structure import structure
from ._survey import survey
from ._symbolism import symbolism
from ._vectors import vectors
from ._words import words

app = App(
    name="systematicity",
    help="Measure how far a word's sound predicts its meaning.",
    help_format="plaintext",
    version=lambda: sy.__version__,
    default_parameter=Parameter(negative=()),
    group_parameters=ANALYSIS,
)
COMMANDS: list[Callable[..., None]] = [
    demo,
    check,
    analyze,
    survey,
    associations,
    mantel,
    shared_sounds,
    local,
    cohesion,
    information,
    phonesthemes,
    words,
    compare,
    symbolism,
    structure,
]
for position, command in enumerate(COMMANDS):
    app.command(command, sort_key=position, group_parameters=ANALYSIS)
app.command(matrices)
app.command(vectors)


def main(arguments: Sequence[str] | None = None) -> None:
    _prepare_streams()
    try:
        command, bound, _ = app.parse_args(arguments, print_error=True, exit_on_error=True)
        check_outputs(bound.arguments)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: Running.note(f"note: {message}")
            command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()
        sys.exit(141)
    except (sy.InputError, OSError, MemoryError) as error:
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
        lines = (OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error)).split("\n")
        sys.exit("error: " + " ".join(map(visible, filter(None, lines))))
    except KeyboardInterrupt:
        sys.exit(130)


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif hasattr(stream, "reconfigure"):
            # A redirected stream on Windows would otherwise fail on the first IPA letter.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _drop_output() -> None:
    """Python would otherwise try again at exit to write what could not be written."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
