from dataclasses import asdict
from typing import Annotated, Any

from cyclopts import Parameter

import systematicity as sy

from .._errors import refuse_together
from .._options import Distance, Protocol, listed
from ._groups import READING, RequiredPath
from ._shared import HOLDING, RUNNING, Holding, LanguagesWithVectors, Running


def survey(
    word_list: RequiredPath,
    /,
    *,
    source: Annotated[LanguagesWithVectors, Parameter(name="*", group=READING)],
    out: RequiredPath,
    measures: str = "information,mantel,shared_sounds",
    equalize: bool = False,
    words: int | None = None,
    protocol: Protocol = "default",
    controls: Holding = HOLDING,
    distance: Distance = "levenshtein",
    permutations: int = 100_000,
    alpha: float = 0.05,
    device: str = "auto",
    scheduler: str | None = None,
    running: Running = RUNNING,
) -> None:
    """Measure many languages, and write a report. A run that was stopped resumes.

    Args:
        word_list: A word list of several languages, aligned by concept.
        out: The folder for each language's result and the report.
        measures: Which of them to take. Only information needs PyTorch, and it is the slow one.
        equalize: Sample each language down to the smallest's size.
        words: Sample each language down to this size.
        protocol: "paper" gives Pimentel et al.'s folds and model. "paper-folds" keeps our model.
        distance: How the Mantel test compares forms.
        permutations: The number of sign flips.
        alpha: The false discovery rate across languages.
        device: auto, cpu, cuda or another device of PyTorch.
        scheduler: The address of a Dask scheduler to run on.
    """
    if equalize:
        refuse_together("--equalize", "Each sets the languages' size.", words=words)
    lexicons = source.read_all(word_list, source.vectors)
    options: dict[str, Any] = {
        "measures": [name.replace("-", "_") for name in listed(measures)],
        "distance": distance,
        "equalize": equalize if words is None else words,
        **controls.keywords(),
        "protocol": protocol,
        "permutations": permutations,
        "alpha": alpha,
        "device": device,
    }
    result = sy.survey(lexicons, out=out, scheduler=scheduler, **options, **running.keywords())
    chosen = {"languages": listed(source.languages) or None, "exclude": listed(source.exclude)}
    settings = asdict(source) | options | chosen
    running.show_with_report(result, out, inputs=[word_list, source.vectors], settings=settings)
