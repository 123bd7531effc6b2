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
    plot_costs: Path | None = None,
    running: Running = RUNNING,
) -> None:
    """Test whether words that sound alike mean alike.

    Args:
        lexicon: The word list.
        permutations: The size of the null distribution.
        alternative: The tail that is tested.
        within: Shuffle only within these columns, such as length,pos.
        bands: How many bands a numeric column of --within is cut into.
        plot_costs: Draw the edit costs in this new file, such as costs.svg.
    """
    from .._files import refuse_existing

    if running.table:
        raise sy.InputError("A Mantel test has no table. Use --json for the whole result.")
    if plot_costs:
        refuse_existing(plot_costs)
        if measure.costs is None and measure.distance in ("levenshtein", "normalized"):
            raise sy.InputError(
                f"Every {measure.distance} edit costs 1, so there is nothing to draw."
            )
        if plot_costs.suffix not in (".svg", ".pdf", ".png"):
            raise sy.InputError(f"{plot_costs} must end in .svg, .pdf or .png.")
    result = sy.mantel(
        source.read(lexicon),
        **measure.keywords(),
        permutations=permutations,
        alternative=alternative,
        within=None if within is None else [name.strip() for name in within.split(",")],
        bands=bands,
        **running.keywords(),
    )
    running.show(result)
    if plot_costs and result.costs:
        plot_costs.parent.mkdir(parents=True, exist_ok=True)
        result.costs.plot().savefig(plot_costs)
