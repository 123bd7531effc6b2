from contextlib import nullcontext, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import systematicity as sy

from ._groups import RequiredPath
from ._shared import COUNTING, RUNNING, Counting, Input, Running


def analyze(
    lexicon: RequiredPath,
    /,
    *,
    source: Input,
    out: RequiredPath,
    controls: Counting = COUNTING,
    permutations: int = 9999,
    device: str = "auto",
    running: Running = RUNNING,
) -> None:
    """Run the whole study, and write a report.

    Args:
        lexicon: The word list.
        out: The folder for report.html, results.json, tables and figures.
        permutations: The size of the null distribution in the main Mantel test and its controls.
        device: auto, cpu, cuda or another device of PyTorch.
    """
    options = controls.keywords() | {"permutations": permutations, "device": device}
    _run(
        source.read(lexicon),
        out,
        running,
        options,
        inputs=[lexicon, source.vectors],
        settings=asdict(source) | options,
    )


def demo(*, out: Path | None = None, running: Running = RUNNING) -> None:
    """Run the whole study on the bundled English lexicon.

    Args:
        out: A folder for report.html, results.json, tables and figures.
    """
    _run(sy.example(), out, running, {})


def _run(
    lexicon: "sy.Lexicon",
    out: Path | None,
    running: Running,
    options: dict[str, Any],
    **record: Any,
) -> None:
    def announce(result: object) -> None:
        # Whoever reads the output may stop, as head does, and still want the files.
        with suppress(OSError) if out or running.table or running.left_out else nullcontext():
            print(result, end="\n\n", flush=True)

    on_result = None if running.as_json else announce
    study = sy.analyze(lexicon, on_result=on_result, **options, **running.keywords())
    running.show_with_report(study, out, **record)
