"""A cost for each edit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from .._errors import InputError, sample
from .._files import unprotect
from .._result import Result, Summary
from .._types import FilePath, Floats
from ..stats import WeightedForms
from ..tables import open_table
from ._forms import Encoded
from ._ipa import folded
from ._letters import composed

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

GAP = ""
MOST_WEIGHTED_SYMBOLS = 2000
LONGEST_WEIGHTED_FORM = 1000
MOST_COST = 1e6
#: Costs that are whole numbers of one of these fractions add up exactly, and so keep their ties.
DENOMINATORS = (*range(1, 101), 1000, 10_000)


@dataclass(frozen=True, repr=False, eq=False)
class EditCosts(Result):
    """A symmetric cost for each edit. Make them with `EditCosts.of`. Edits of any symbol that is
    not listed cost 1.

    Attributes:
        symbols: The segments. The last, "", stands for insertion or deletion.
        matrix: The cost from each symbol to each other.
    """

    title = "Edit costs"

    symbols: tuple[str, ...]
    matrix: Floats

    @classmethod
    def of(cls, costs: Mapping[tuple[str, str], float] | pd.DataFrame | FilePath) -> EditCosts:
        """Make costs from a list of edits.

        Args:
            costs: A dict by pairs of segments, or a table or file with the columns from, to and
                cost. An empty segment stands for insertion or deletion.

        Returns:
            Costs to pass as `distance`.

        Example:
            >>> import systematicity as sy
            >>> costs = sy.EditCosts.of({("p", "b"): 0.2, ("h", ""): 0.5})
            >>> sy.edit_distances(["ph", "b"], distance=costs).tolist()
            [0.7]
        """
        triples = (
            [(*pair, cost) for pair, cost in costs.items()]
            if isinstance(costs, Mapping)
            else _read(costs)
        )
        listed: dict[frozenset[str], float] = {}
        for first, second, cost in triples:
            pair = frozenset(map(composed, (first, second)))
            if (
                not (isinstance(cost, Real) and 0 <= float(cost) <= MOST_COST)
                or (len(pair) == 1 and cost)
                or listed.setdefault(pair, cost) != cost
            ):
                raise InputError(
                    f"The cost of {first!r} to {second!r} cannot be {cost}. Costs are from 0 to "
                    f"{MOST_COST:,.0f}, the same both ways, and 0 from a symbol to itself."
                )
        symbols = with_gap(sorted(frozenset().union(*listed) - {GAP}))
        places = {symbol: place for place, symbol in enumerate(symbols)}
        matrix = 1 - np.eye(len(symbols))
        for pair, cost in listed.items():
            ends = [places[symbol] for symbol in pair]
            matrix[ends, ends[::-1]] = cost
        return cls(symbols, matrix)

    @property
    def table(self) -> pd.DataFrame:
        """Every edit, cheapest first, in the form that `of` reads."""
        import pandas as pd

        first, second = np.triu_indices(len(self.symbols), 1)
        names = np.array(self.symbols, object)
        table = pd.DataFrame(
            {"from": names[first], "to": names[second], "cost": self.matrix[first, second]}
        )
        return table.sort_values("cost", kind="stable", ignore_index=True)

    def summary(self) -> Summary:
        return [("symbols", f"{len(self.symbols) - 1:,}")]

    def preview(self) -> pd.DataFrame:
        return self.table.head(10)

    def plot(self) -> Figure:
        from .. import plots

        return plots.cost_matrix(self.matrix, [symbol or "∅" for symbol in self.symbols])

    def lacking(self, alphabet: Sequence[str]) -> tuple[str, ...]:
        rows = self._rows_of(alphabet)
        return tuple(symbol for symbol, row in zip(alphabet, rows, strict=True) if row is None)

    def _rows_of(self, alphabet: Sequence[str]) -> list[int | None]:
        """Each symbol's row. A table typed with g or : also serves IPA's ɡ and ː."""
        rows = {folded(symbol): row for row, symbol in enumerate(self.symbols)}
        rows |= {symbol: row for row, symbol in enumerate(self.symbols)}
        return [rows.get(symbol) for symbol in alphabet]

    def source(self, encoded: Encoded) -> WeightedForms:
        check_longest(encoded.longest)
        rows = self._rows_of(with_gap(encoded.alphabet))
        matrix = 1 - np.eye(len(rows))
        known = [place for place, row in enumerate(rows) if row is not None]
        listed = [row for row in rows if row is not None]
        matrix[np.ix_(known, known)] = self.matrix[np.ix_(listed, listed)]
        values = np.unique(matrix)
        parts = next(
            (d for d in DENOMINATORS if np.abs(values * d - (values * d).round()).max() < 1e-9),
            None,
        )
        scaled = matrix if parts is None else (matrix * parts).round()
        return WeightedForms(
            encoded.symbols, encoded.offsets, scaled.astype(np.float32).ravel(), parts
        )


def check_longest(length: int) -> None:
    if length > LONGEST_WEIGHTED_FORM:
        raise InputError(
            f"A weighted distance takes forms of up to {LONGEST_WEIGHTED_FORM:,} segments."
        )


def with_gap(alphabet: Sequence[str]) -> tuple[str, ...]:
    if len(alphabet) > MOST_WEIGHTED_SYMBOLS:
        raise InputError(
            f"A weighted distance takes up to {MOST_WEIGHTED_SYMBOLS:,} distinct segments, not "
            f"{len(alphabet):,}."
        )
    return (*alphabet, GAP)


def _read(source: pd.DataFrame | FilePath) -> list[tuple[str, str, float]]:
    names = ("from", "to", "cost")
    table = open_table(source, names)
    if not set(names) <= set(table.columns):
        raise InputError(
            f"{table.source} needs the columns from, to and cost, but has "
            f"{sample(table.columns, 9)}."
        )
    first, second = (map(unprotect, table.columns[name]) for name in names[:2])
    return list(zip(first, second, table.numbers("cost"), strict=True))
