"""Figures of estimates: with their intervals, or along chains."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._text import visible
from .._types import Floats
from ._style import MAIN, NEUTRAL, NotebookFigure, canvas, label_ticks, title, two_across

MOST_NAMED_CHAINS = 20


def intervals(labels: Sequence[str], estimates: Floats, label: str) -> Figure:
    """`estimates` has a row for each label: the value, and its interval's ends."""
    figure, axes = canvas(label, "", height=1.0 + 0.27 * max(len(labels), 2))
    _draw_intervals(axes, labels, estimates)
    return figure


def interval_panels(panels: Mapping[str, tuple[Sequence[str], Floats]], label: str) -> Figure:
    """Several of those, under their titles."""
    most = max(len(labels) for labels, _ in panels.values())
    figure, frames = two_across(list(panels), 0.8 + 0.2 * most)
    for axes, (labels, estimates) in zip(frames, panels.values(), strict=True):
        _draw_intervals(axes, labels, estimates)
    figure.supxlabel(label, fontsize=10)
    return figure


def effect_in_parts(labels: Sequence[str], estimates: Floats, z: Mapping[str, float]) -> Figure:
    """A correlation under each control, and beside it the z of shared sounds. Either may be
    empty."""
    widths = [width for width, rows in [(2, labels), (1, z)] if len(rows)] or [1]
    figure = NotebookFigure(figsize=(7.6, 1.3 + 0.42 * max(len(labels), 2)), layout="constrained")
    frames = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
    if len(labels):
        _draw_intervals(frames[0], labels, estimates)
        title(frames[0], "Edit distance")
        frames[0].set_xlabel("Correlation with meaning (95% interval)")
    if z:
        axes = frames[-1]
        axes.axvspan(-1.96, 1.96, color=NEUTRAL, alpha=0.35, linewidth=0)
        _draw_intervals(axes, list(z), np.repeat([[value] for value in z.values()], 3, axis=1))
        title(axes, "Shared sounds")
        axes.set_xlabel("z (grey is chance)")
        axes.margins(x=0.12)
    return figure


def _draw_intervals(axes: Axes, labels: Sequence[str], estimates: Floats) -> None:
    axes.axvline(0, color=NEUTRAL, linewidth=1)
    axes.hlines(range(len(labels)), estimates[:, 1], estimates[:, 2], color=MAIN)
    axes.plot(estimates[:, 0], range(len(labels)), "o", color=MAIN, markersize=5)
    label_ticks(axes.yaxis, labels)
    axes.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    axes.spines[["top", "right"]].set_visible(False)
    axes.locator_params(axis="x", nbins=5)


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
