"""The `systematicity` command. Its modules import the library only once a command runs."""

import os
import sys
from collections.abc import Callable, Sequence

from cyclopts import App, Parameter

import systematicity as sy

from ._analyze import analyze, demo
from ._cohesion import cohesion
from ._groups import ANALYSIS
from ._information import information
from ._local import local
from ._mantel import mantel
from ._phonesthemes import phonesthemes
from ._survey import survey
from ._vectors import vectors
from ._words import words

app = App(
    name="systematicity",
    help="Measure how far a word's sound predicts its meaning.",
    help_format="plaintext",
    version=lambda: sy.__version__,
    default_parameter=Parameter(negative=()),
    group_parameters=ANALYSIS,
    result_action="return_none",
)
COMMANDS: list[Callable[..., None]] = [
    demo,
    analyze,
    survey,
    mantel,
    local,
    cohesion,
    information,
    phonesthemes,
    words,
]
for position, command in enumerate(COMMANDS):
    app.command(command, sort_key=position, group_parameters=ANALYSIS)
app.command(vectors)


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        # A redirected stream on Windows would otherwise fail on the first IPA letter.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (sy.InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
