from dataclasses import asdict, dataclass

from cyclopts import Parameter

import systematicity as sy

from .._options import MantelProtocol, Side
from ._groups import GROUPS, RequiredPath
from ._shared import CONTROLS, MEASURE, PLOTTING, Controls, Input, Measure, Plotting


@Parameter(name="*", group=GROUPS)
@dataclass(frozen=True, kw_only=True)
class Grouping:
    length: int | None = None
    "Group words by this many segments. By default, 2."
    side: Side | None = None
    "The end of the word that they come from. By default, prefix."
    by: str | None = None
    "Group by this column instead."
    min_words: int = 3
    "Smaller groups are not tested."
    permutations: int | None = None
    "By default 9,999, and more for the smallest p-values among over 100 groups."
    alpha: float = 0.05
    "The false discovery rate."


GROUPING = Grouping()


def local(
    lexicon: RequiredPath,
    /,
    *,
    source: Input,
    grouping: Grouping = GROUPING,
    controls: Controls = CONTROLS,
    protocol: MantelProtocol = "default",
    measure: Measure = MEASURE,
    groupings: int = 99,
    running: Plotting = PLOTTING,
) -> None:
    """Run a Mantel test inside each group of words.

    Args:
        lexicon: The word list.
        protocol: "paper" is Kutuzov's test exactly, with no centring and no controls.
        groupings: How often random groups are drawn for comparison.
    """
    options = asdict(grouping) | controls.keywords() | measure.keywords() | running.keywords()
    words = source.read(lexicon)
    running.show(sy.local_mantel(words, protocol=protocol, groupings=groupings, **options))
