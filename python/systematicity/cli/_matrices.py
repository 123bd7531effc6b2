from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import App, Parameter

import systematicity as sy

from .._options import Alternative, Method
from ._groups import ANALYSIS, OUTPUT, RequiredPath, RequiredText
from ._shared import Running

if TYPE_CHECKING:
    import pandas as pd

matrices = App(
    name="matrices", help="Test any distance matrices in files.", group_parameters=ANALYSIS
)


@Parameter(name="*", group=ANALYSIS)
@dataclass(frozen=True, kw_only=True)
class Permuting:
    strata: str | None = None
    "A column of --items. Items trade places only within their stratum."
    common: bool = False
    "Use only the items that every file has."
    permutations: int = 9999
    "The size of the null distribution."
    seed: Annotated[int, Parameter(group=OUTPUT)] = 0
    "The same seed gives the same result."
    threads: Annotated[int | None, Parameter(group=OUTPUT)] = None
    "By default, every core."
    as_json: Annotated[bool, Parameter(name="--json", group=OUTPUT)] = False
    "Print the whole result as JSON."

    @property
    def running(self) -> Running:
        return Running(seed=self.seed, threads=self.threads, as_json=self.as_json)

    def keywords(self, items: Path | None, matrix: "pd.DataFrame") -> dict[str, Any]:
        strata = _column(items, self.strata, matrix) if items and self.strata else None
        options = {"strata": strata, "common": self.common, "permutations": self.permutations}
        return options | self.running.keywords()


PERMUTING = Permuting()


def _column(items: Path, name: str, matrix: "pd.DataFrame") -> Any:
    return sy.stats.read_item_labels(items, name, matrix.index.tolist())


@matrices.command
def mantel(
    x: RequiredPath,
    y: RequiredPath,
    /,
    *,
    method: Method = "pearson",
    alternative: Alternative = "greater",
    control: Annotated[tuple[Path, ...], Parameter(consume_multiple=True)] = (),
    items: Path | None = None,
    permuting: Permuting = PERMUTING,
) -> None:
    """Test the correlation between two distance matrices.

    Args:
        x: A square table, one triangle, a list of pairs, or a PHYLIP file.
        y: The same.
        method: The correlation.
        alternative: The tail that is tested.
        control: Further matrices, for a partial test.
        items: A table with a row for each item, for --strata.
    """
    if (items is None) != (permuting.strata is None):
        raise sy.InputError("--strata names a column of --items, so give both or neither.")
    first, second, *controls = map(sy.stats.read_matrix, (x, y, *control))
    options = permuting.keywords(items, first)
    options.update(method=method, alternative=alternative)
    permuting.running.show(sy.stats.mantel(first, second, control=controls or None, **options))


@matrices.command
def permanova(
    x: RequiredPath,
    /,
    *,
    items: RequiredPath,
    groups: RequiredText,
    permuting: Permuting = PERMUTING,
) -> None:
    """Test whether groups differ, by squared distances.

    Args:
        x: A square table, one triangle, a list of pairs, or a PHYLIP file.
        items: A table with a row for each item.
        groups: Its column of groups.
    """
    _test_groups(sy.stats.permanova, x, items, groups, permuting)


@matrices.command
def anosim(
    x: RequiredPath,
    /,
    *,
    items: RequiredPath,
    groups: RequiredText,
    permuting: Permuting = PERMUTING,
) -> None:
    """Test whether groups differ, by the ranks of the distances.

    Args:
        x: A square table, one triangle, a list of pairs, or a PHYLIP file.
        items: A table with a row for each item.
        groups: Its column of groups.
    """
    _test_groups(sy.stats.anosim, x, items, groups, permuting)


def _test_groups(test: Any, x: Path, items: Path, groups: str, permuting: Permuting) -> None:
    matrix = sy.stats.read_matrix(x)
    labels = _column(items, groups, matrix)
    permuting.running.show(test(matrix, labels, **permuting.keywords(items, matrix)))
