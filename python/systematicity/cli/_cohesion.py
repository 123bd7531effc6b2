from dataclasses import asdict
from typing import Annotated

from cyclopts import Parameter

import systematicity as sy

from ._groups import RequiredPath
from ._local import GROUPING, Grouping
from ._shared import CONTROLS, PLOTTING, Controls, Input, Plotting


def cohesion(
    lexicon: RequiredPath,
    /,
    *,
    source: Input,
    patterns: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    grouping: Grouping = GROUPING,
    controls: Controls = CONTROLS,
    running: Plotting = PLOTTING,
) -> None:
    """Test whether words that share a sequence are close in meaning.

    Args:
        lexicon: The word list.
        patterns: Candidates with commas between them, such as gl-,-mp,-str-.
    """
    options = asdict(grouping) | controls.keywords() | running.keywords()
    running.show(sy.cohesion(source.read(lexicon), patterns, **options))
