from dataclasses import asdict
from typing import Annotated, Any

from cyclopts import Parameter

import systematicity as sy

from .._errors import refuse_together
from .._options import Distance, Protocol
from ._groups import READING, RequiredPath
from ._shared import HOLDING, RUNNING, Holding, Running, WordList


def survey(
    word_list: RequiredPath,
    /,
    *,
    source: Annotated[WordList, Parameter(name="*", group=READING)],
    out: RequiredPath,
    measures: str = "information,mantel,shared_sounds",
    languages: str | None = None,
    exclude: str | None = None,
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
        languages: Only these, with commas between them.
        exclude: Not these. Their rows are not read.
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
    chosen, excluded = (
        [name.strip() for name in names.split(",")] if names else None
        for names in (languages, exclude)
    )
    lexicons = sy.read_lexicons(
        word_list, source.vectors, languages=chosen, exclude=excluded or (), **source.reading()
    )
    options: dict[str, Any] = {
        "measures": [name.strip().replace("-", "_") for name in measures.split(",")],
        "distance": distance,
        "equalize": equalize if words is None else words,
        **controls.keywords(),
        "protocol": protocol,
        "permutations": permutations,
        "alpha": alpha,
        "device": device,
    }
    filtered = {name: source.filtered(lexicon) for name, lexicon in lexicons.items()}
    result = sy.survey(filtered, out=out, scheduler=scheduler, **options, **running.keywords())
    settings = asdict(source) | options | {"languages": chosen, "exclude": excluded or ()}
    running.show_with_report(result, out, inputs=[word_list, source.vectors], settings=settings)
