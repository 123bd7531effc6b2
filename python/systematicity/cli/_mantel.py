from pathlib import Path

import systematicity as sy

from .._options import Alternative, MantelProtocol
from ._groups import RequiredPath
from ._shared import (
    CONTROLS,
    MEANT_INPUT,
    MEASURE,
    PLOTTING,
    Controls,
    MeantInput,
    Measure,
    Plotting,
)


def mantel(
    lexicon: RequiredPath,
    /,
    *,
    source: MeantInput = MEANT_INPUT,
    controls: Controls = CONTROLS,
    protocol: MantelProtocol = "default",
    measure: Measure = MEASURE,
    permutations: int = 9999,
    max_pairs: int | None = None,
    alternative: Alternative = "greater",
    plot_costs: Path | None = None,
    running: Plotting = PLOTTING,
) -> None:
    """Test whether words that sound alike mean alike.

    Args:
        lexicon: The word list.
        protocol: "paper" is Kutuzov's test exactly, with no centring and no controls.
        permutations: The size of the null distribution.
        max_pairs: Score a random sample of up to this many pairs. By default, all.
        alternative: The tail that is tested.
        plot_costs: Draw the edit costs in this new file, such as costs.svg.
    """
    from .._files import write_new_figure

    if running.table:
        raise sy.InputError("A Mantel test has no table. Use --json for the whole result.")
    if plot_costs and measure.costs is None and measure.distance not in ("features", "learned"):
        raise sy.InputError("Every edit of this distance costs 1, so there is nothing to draw.")
    result = sy.mantel(
        source.read(lexicon),
        **source.keywords(),
        **measure.keywords(),
        permutations=permutations,
        max_pairs=max_pairs,
        alternative=alternative,
        protocol=protocol,
        **controls.keywords(),
        **running.keywords(),
    )
    costs = result.costs
    drawn = [lambda: write_new_figure(costs.plot(), plot_costs)] if plot_costs and costs else []
    running.show(result, drawn)
