import io
from pathlib import Path

import systematicity as sy

from .._options import Alternative, MantelProtocol
from ._groups import RequiredPath
from ._shared import CONTROLS, MEASURE, RUNNING, Controls, Input, Measure, Running


def mantel(
    lexicon: RequiredPath,
    /,
    *,
    source: Input,
    controls: Controls = CONTROLS,
    protocol: MantelProtocol = "default",
    measure: Measure = MEASURE,
    permutations: int = 9999,
    max_pairs: int | None = None,
    alternative: Alternative = "greater",
    plot_costs: Path | None = None,
    running: Running = RUNNING,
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
    if running.table:
        raise sy.InputError("A Mantel test has no table. Use --json for the whole result.")
    if plot_costs:
        if measure.costs is None and measure.distance not in ("features", "learned"):
            raise sy.InputError("Every edit of this distance costs 1, so there is nothing to draw.")
        if plot_costs.suffix not in (".svg", ".pdf", ".png"):
            raise sy.InputError(f"{plot_costs} must end in .svg, .pdf or .png.")
    result = sy.mantel(
        source.read(lexicon),
        **measure.keywords(),
        permutations=permutations,
        max_pairs=max_pairs,
        alternative=alternative,
        protocol=protocol,
        **controls.keywords(),
        **running.keywords(),
    )
    costs = result.costs
    running.show(result, [lambda: _draw(costs, plot_costs)] if plot_costs and costs else [])


def _draw(costs: "sy.EditCosts", path: Path) -> None:
    from .._files import write_new_file

    image = io.BytesIO()
    costs.plot().savefig(image, format=path.suffix[1:])
    write_new_file(path, image.getvalue())
