"""Figures of estimates: with their intervals, or along chains."""

from collections.abc import Mapping, Sequence

from matplotlib import colormaps
from matplotlib.figure import Figure

from .._text import visible
from .._types import Floats
from ._style import MAIN, NEUTRAL, canvas, label_ticks

MOST_NAMED_CHAINS = 20


def intervals(labels: Sequence[str], estimates: Floats, label: str) -> Figure:
    """`estimates` has a row for each label: the value, and its interval's ends."""
    figure, axes = canvas(label, "", height=1.0 + 0.27 * max(len(labels), 2))
    axes.axvline(0, color=NEUTRAL, linewidth=1)
    axes.hlines(range(len(labels)), estimates[:, 1], estimates[:, 2], color=MAIN)
    axes.plot(estimates[:, 0], range(len(labels)), "o", color=MAIN)
    label_ticks(axes.yaxis, labels)
    axes.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    return figure


def chains(lines: Mapping[str, Floats], xlabel: str, ylabel: str) -> Figure:
    """Each line has a row for each step: its number and its value. NaN leaves a gap."""
    figure, axes = canvas(xlabel, ylabel, height=4.2)
    axes.axhline(0, color=NEUTRAL, linewidth=1)
    palette = colormaps["tab10" if len(lines) <= 10 else "tab20"]
    drawn = [
        axes.plot(
            *points[points[:, 0].argsort()].T, "o-", markersize=3, color=palette(place % palette.N)
        )[0]
        for place, points in enumerate(lines.values())
    ]
    axes.locator_params(axis="x", integer=True)
    if 1 < len(lines) <= MOST_NAMED_CHAINS:
        names = list(map(visible, lines))
        for text in figure.legend(
            drawn, names, loc="outside right center", frameon=False
        ).get_texts():
            text.set_parse_math(False)
    return figure
