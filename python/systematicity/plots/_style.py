"""The look that all figures share."""

import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .._text import visible

NEUTRAL = "#9aa5b1"
MAIN = "#1f5f8b"
ACCENT = "#c8441b"


class NotebookFigure(Figure):
    """Shows itself in a notebook, though pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=110)
        return image.getvalue()


def canvas(xlabel: str, ylabel: str, height: float = 3.4) -> tuple[Figure, Axes]:
    figure = NotebookFigure(figsize=(6.4, height), layout="constrained")
    return figure, add_axes(figure, xlabel, ylabel)


def add_axes(
    figure: Figure, xlabel: str, ylabel: str, place: tuple[int, int, int] = (1, 1, 1)
) -> Axes:
    axes = figure.add_subplot(*place)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel(visible(xlabel), parse_math=False)
    axes.set_ylabel(visible(ylabel), parse_math=False)
    return axes


def label_ticks(axis: Axis, labels: Iterable[str], **style: Any) -> None:
    """One tick for each of the user's labels, which are shown as they are."""
    shown = list(map(visible, labels))
    axis.set_ticks(range(len(shown)), shown, parse_math=False, **style)


def counts_above(axes: Axes, places: ArrayLike, counts: ArrayLike, label: str) -> None:
    """Says along the top how much each point of a curve rests on."""
    shown = np.column_stack([places, counts])
    shown = shown[:: len(shown) // 24 + 1]
    axes.set_xticks(shown[:, 0])
    top = axes.secondary_xaxis("top")
    labels = [f"{count:,.0f}" for count in shown[:, 1]]
    top.set_ticks(shown[:, 0], labels, fontsize=8, rotation=45 if len(shown) > 8 else 0)
    top.set_xlabel(label, fontsize=9)
    top.spines["top"].set_visible(False)
    top.tick_params(length=0)


def title(axes: Axes, text: str) -> None:
    axes.set_title(visible(text), fontsize=10, loc="left", parse_math=False)


def legend(figure: Figure) -> None:
    for text in figure.legend(loc="outside upper center", ncols=3, frameon=False).get_texts():
        text.set_parse_math(False)


def two_across(titles: Sequence[str], height: float) -> tuple[Figure, list[Axes]]:
    """A panel of this height for each title."""
    rows = math.ceil(len(titles) / 2)
    figure = NotebookFigure(figsize=(7.2, 0.4 + height * rows), dpi=160, layout="constrained")
    for place, text in enumerate(titles, 1):
        title(figure.add_subplot(rows, min(len(titles), 2), place), text)
    return figure, figure.axes
