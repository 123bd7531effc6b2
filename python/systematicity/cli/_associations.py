from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import systematicity as sy

from .._options import MantelProtocol, SoundKind
from ._groups import READING, RequiredPath
from ._shared import ALL_LANGUAGES, RUNNING, Languages, Running


def associations(
    word_list: RequiredPath,
    /,
    *,
    out: Path | None = None,
    sounds: SoundKind = "asjp",
    within: str = "auto",
    protocol: MantelProtocol = "default",
    loans: str = "auto",
    permutations: int | None = None,
    alpha: float = 0.05,
    source: Annotated[Languages, Parameter(name="*", group=READING)] = ALL_LANGUAGES,
    running: Running = RUNNING,
) -> None:
    """Find the sounds that unrelated languages favour or avoid for each concept.

    Args:
        word_list: Word lists of many languages, aligned by concept.
        out: A folder for report.html, results.json, tables and figures.
        sounds: ASJP's 41 classes, the phones themselves, or articulatory features.
        within: auto holds length, and part of speech where there is one. Or length, or none.
        protocol: "paper" gives Blasi et al.'s plain ratios.
        loans: The column that marks loans, if it has no usual name. With none, loans are kept.
        permutations: By default 99,999, and more where the correction needs them.
        alpha: The false discovery rate.
    """
    options: dict[str, Any] = {
        "sounds": sounds,
        "within": None if within == "none" else within,
        "protocol": protocol,
        "loans": None if loans == "none" else loans,
        "permutations": permutations,
        "alpha": alpha,
    }
    result = sy.associations(source.read_all(word_list, None), **options, **running.keywords())
    inputs = filter(None, [word_list, source.language_table])
    running.show_with_report(result, out, inputs=inputs, settings=asdict(source) | options)
