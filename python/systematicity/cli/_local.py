from dataclasses import asdict, dataclass
from pathlib import Path

from cyclopts import Parameter

import systematicity as sy

from .._options import Side
from ._shared import MEASURE, RUNNING, Input, Measure, Running


@Parameter(name="*", group="Groups")
@dataclass(frozen=True, kw_only=True)
class Grouping:
    length: int = 2
    "Group words by this many segments."
    side: Side = "prefix"
    "The end of the word that they come from."
    by: str | None = None
    "Group by this column instead."
    min_words: int = 3
    "Smaller groups are not tested."
    permutations: int | None = None
    "By default 9,999, or 100 for each group if that is more."
    alpha: float = 0.05
    "The false discovery rate."


GROUPING = Grouping()


def local(
    lexicon: Path,
    /,
    *,
    source: Input,
    grouping: Grouping = GROUPING,
    measure: Measure = MEASURE,
    groupings: int = 99,
    running: Running = RUNNING,
) -> None:
    """Run a Mantel test inside each group of words.

    Args:
        lexicon: The word list.
        groupings: How often random groups of the same sizes are drawn.
    """
    options = asdict(grouping) | measure.keywords() | running.keywords()
    running.show(sy.local_mantel(source.read(lexicon), groupings=groupings, **options))
