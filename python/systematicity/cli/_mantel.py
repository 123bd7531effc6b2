from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import systematicity as sy

from .._options import Alternative, Distance, Method
from ._shared import RUNNING, Input, Running


def mantel(
    lexicon: Path,
    /,
    *,
    source: Input,
    method: Method = "spearman",
    distance: Distance = "levenshtein",
    clip: Annotated[bool, Parameter(negative="--no-clip")] = True,
    permutations: int = 9999,
    alternative: Alternative = "greater",
    running: Running = RUNNING,
) -> None:
    """Test whether words that sound alike mean alike.

    Args:
        lexicon: The word list.
        method: The correlation.
        distance: How forms are compared.
        clip: Count negative cosines as zero.
        permutations: The size of the null distribution.
        alternative: The tail that is tested.
    """
    result = sy.mantel(
        source.read(lexicon),
        method=method,
        distance=distance,
        clip=clip,
        permutations=permutations,
        alternative=alternative,
        **running.keywords(),
    )
    running.show(result)
