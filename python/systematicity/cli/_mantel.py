from dataclasses import asdict
from pathlib import Path

import systematicity as sy

from .._options import Alternative
from ._shared import MEASURE, RUNNING, Input, Measure, Running


def mantel(
    lexicon: Path,
    /,
    *,
    source: Input,
    measure: Measure = MEASURE,
    permutations: int = 9999,
    alternative: Alternative = "greater",
    within: str | None = None,
    bands: int = 10,
    running: Running = RUNNING,
) -> None:
    """Test whether words that sound alike mean alike.

    Args:
        lexicon: The word list.
        permutations: The size of the null distribution.
        alternative: The tail that is tested.
        within: Shuffle only within these columns, such as length,pos.
        bands: How many bands a numeric column of --within is cut into.
    """
    result = sy.mantel(
        source.read(lexicon),
        **asdict(measure),
        permutations=permutations,
        alternative=alternative,
        within=None if within is None else within.split(","),
        bands=bands,
        **running.keywords(),
    )
    running.show(result)
