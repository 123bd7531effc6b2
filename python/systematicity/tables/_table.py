"""A word list as columns of text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from .._errors import InputError, sample
from ._names import find_name
from ._numbers import numeric_or_text, why_not_numeric


@dataclass(frozen=True)
class Table:
    #: The file, as messages name it.
    source: str
    columns: dict[str, list[str]]
    #: Where each row stands in the file.
    lines: Sequence[int]
    #: Whether `1,234` is sure to be a little over one, as it is between semicolons.
    decimal_commas: bool = False
    #: Columns that the source says are divided into segments.
    segmented: frozenset[str] = field(default_factory=frozenset)
    #: Each column's name as the header writes it.
    headings: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    #: Lines that may be words but are not rows: each one's text, and why.
    skipped: tuple[tuple[str, str], ...] = ()

    def find(self, usual: Iterable[str], named: str | None = None) -> str | None:
        """The column that the user named, or else the first of the usual ones with any text."""
        if named is None:
            return next((name for name in usual if any(self.columns.get(name, ()))), None)
        if (name := find_name(named, self.columns)) is None:
            raise InputError(
                f"{self.source} has no column {named!r}. It has {sample(self.columns, 30)}."
            )
        return name

    def column(self, name: str) -> list[str]:
        """The cells of a column that must be there."""
        return self.columns[str(self.find((), name))]

    def numbers(self, name: str) -> list[float]:
        values = numeric_or_text(self.columns[name], self.decimal_commas)
        numbers: list[float] = values.tolist()
        if values.dtype == object:
            raise InputError(
                f"{self.source}: {name!r} is not numeric, since {why_not_numeric(numbers)}."
            )
        return numbers

    def take(self, rows: Sequence[int]) -> "Table":
        columns = {name: list(map(cells.__getitem__, rows)) for name, cells in self.columns.items()}
        return replace(self, columns=columns, lines=list(map(self.lines.__getitem__, rows)))

    def noting(self, note: str) -> "Table":
        return replace(self, notes=(*self.notes, note))

    def place(self, row: int) -> str:
        return f"{self.source}, line {self.lines[row]}"
