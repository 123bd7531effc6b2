from contextlib import nullcontext, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import systematicity as sy

from .._options import Distance, listed
from ._groups import MEANINGS_GROUP, RequiredPath
from ._shared import COUNTING, MEANINGS, MEANT_INPUT, RUNNING, Counting, MeantInput, Running


def analyze(
    lexicon: RequiredPath,
    /,
    *,
    out: RequiredPath,
    source: MeantInput = MEANT_INPUT,
    ratings: Annotated[str | None, Parameter(group=MEANINGS_GROUP)] = None,
    measures: str | None = None,
    distance: Distance = "levenshtein",
    controls: Counting = COUNTING,
    permutations: int = 9999,
    device: str = "auto",
    running: Running = RUNNING,
) -> None:
    """Run the whole study, and write a report.

    Args:
        lexicon: The word list.
        out: The folder for report.html, results.json, tables and figures.
        ratings: A file of ratings, or the names of columns, to predict from the words' sounds.
        measures: Any of mantel, shared_sounds, cohesion, local, information, phonesthemes and
            words. By default, all. Only information and phonesthemes are slow, and need PyTorch.
        distance: How the Mantel tests compare forms.
        permutations: The size of the null distribution in the main Mantel test and its controls.
        device: auto, cpu, cuda or another device of PyTorch.
    """
    options = controls.keywords() | {"permutations": permutations, "device": device}
    options |= {"distance": distance, "ratings": ratings or ()}
    if measures is not None:
        options["measures"] = [name.replace("-", "_") for name in listed(measures)]
    has_only_ratings = ratings and source.vectors is None and source.meanings == MEANINGS
    words = (
        source.read_one(lexicon, None, source.language)
        if has_only_ratings
        else source.read(lexicon)
    )
    inputs = [lexicon, source.vectors, source.columns, source.meanings.meaning_matrix, ratings]
    settings = asdict(source) | options
    options |= source.keywords()
    _run(words, out, running, options, inputs=filter(None, inputs), settings=settings)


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
