"""Labelled values side by side."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from ._style import MAIN, canvas, label_ticks


def bars(values: Mapping[str, float], label: str) -> Figure:
    figure, axes = canvas(label, "", height=1.0 + 0.27 * max(len(values), 2))
    axes.barh(range(len(values)), list(values.values()), color=MAIN)
    label_ticks(axes.yaxis, values)
    axes.invert_yaxis()
    axes.margins(y=0.02)
    return figure
