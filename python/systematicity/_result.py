"""What every result can do: print, turn into plain data, and plot."""

from __future__ import annotations

import dataclasses
import html
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ._help import inherit_attributes
from ._text import visible

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Summary = list[tuple[str, str]]
#: Metadata for a field that `to_dict` leaves out.
INTERNAL = {"internal": True}


class Result(ABC):
    title: ClassVar[str]

    def __init_subclass__(cls) -> None:
        inherit_attributes(cls)

    @abstractmethod
    def summary(self) -> Summary:
        """The findings, as labelled lines of text."""

    @abstractmethod
    def plot(self) -> Figure:
        """The result's figure."""

    def headline(self) -> Summary:
        """The lines that stand for this result in a study's summary."""
        return []

    def preview(self) -> pd.DataFrame | None:
        """The rows of the result's table that are worth printing."""
        return None

    def to_dict(self) -> dict[str, Any]:
        """Every field, as data that `json.dumps` accepts. Undefined numbers become None."""
        return _fields(self)

    def __repr__(self) -> str:
        rows = self._visible_summary()
        width = max(len(label) for label, _ in rows)
        lines = [self.title, *(f"  {label:<{width}}  {text}" for label, text in rows)]
        for table in filter(len, self._tables()):
            lines += ["", printed_table(table)]
        return "\n".join(lines)

    def _visible_summary(self) -> Summary:
        return [(visible(label), visible(text)) for label, text in self.summary()]

    def _tables(self) -> list[pd.DataFrame]:
        return [] if (table := self.preview()) is None else [table]

    def _repr_html_(self) -> str:
        cell = '<{0} style="text-align: left">{1}</{0}>'.format
        rows = "".join(
            f"<tr>{cell('th', html.escape(label))}{cell('td', html.escape(text))}</tr>"
            for label, text in self._visible_summary()
        )
        page = f"<strong>{self.title}</strong><table>{rows}</table>"
        for table in filter(len, self._tables()):
            page += _visible_table(table).to_html(index=False, float_format=number)
        # These classes stop notebooks from reading a word such as $x$ as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'


def printed_table(table: pd.DataFrame) -> str:
    return _visible_table(table).to_string(index=False, float_format=number)


def _visible_table(table: pd.DataFrame) -> pd.DataFrame:
    cells = table.map(lambda cell: visible(cell) if isinstance(cell, str) else cell)
    return cells.rename(columns=lambda name: visible(str(name)))


def number(value: float) -> str:
    return f"{value:.4g}"


def with_interval(value: float, interval: tuple[float, float]) -> str:
    return f"{number(value)} (95% interval {number(interval[0])} to {number(interval[1])})"


def _fields(record: Any) -> dict[str, Any]:
    fields = (field for field in dataclasses.fields(record) if "internal" not in field.metadata)
    return {field.name: plain(getattr(record, field.name)) for field in fields}


def plain(value: Any) -> Any:
    """`value` in JSON's types."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if dataclasses.is_dataclass(value):
        return _fields(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return plain(value.to_dict("records")) if hasattr(value, "columns") else str(value)
