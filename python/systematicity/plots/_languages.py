"""Figures of concepts and sounds across languages."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .._types import Floats, Mask
from ._style import ACCENT, MAIN, NEUTRAL, NotebookFigure, label_ticks, legend, two_across

#: Maps are cut in the Atlantic, so that the Pacific's languages stay together.
WESTERN_EDGE = -30
#: Ratios beyond this, or its inverse, are drawn at the edge.
WIDEST_RATIO = 16


def heat_map(
    values: Floats, marked: Mask, rows: Sequence[str], columns: Sequence[str], label: str
) -> Figure:
    """Signed values, with a dot on the marked ones."""
    figure = NotebookFigure(figsize=(7.2, 1.6 + 0.13 * len(rows)), layout="constrained")
    axes = figure.add_subplot()
    limit = float(np.clip(np.abs(np.nan_to_num(values)).max(), 5, 8))
    image = axes.imshow(
        values, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto", interpolation="none"
    )
    axes.plot(*np.nonzero(marked)[::-1], ".", color="black", markersize=3)
    is_wide = max(map(len, columns)) > 2
    label_ticks(axes.xaxis, columns, fontsize=8, rotation=90 if is_wide else 0)
    label_ticks(axes.yaxis, rows, fontsize=8)
    axes.tick_params(top=True, labeltop=True, length=0)
    figure.colorbar(image, label=label, location="top", shrink=0.4, aspect=25, extend="both")
    return figure


def ratio_panels(panels: Mapping[str, Mapping[str, Sequence[Any]]]) -> Figure:
    """Each panel's rows have a ratio and its interval's ends. The first row is the whole."""
    most = max(map(len, panels.values()))
    figure, frames = two_across(list(panels), 0.65 + 0.17 * most)
    for axes, rows in zip(frames, panels.values(), strict=True):
        estimates = np.array(list(rows.values()), float).clip(1 / WIDEST_RATIO, WIDEST_RATIO)
        colors = [ACCENT, *[MAIN] * (len(rows) - 1)]
        axes.axvline(1, color=NEUTRAL, linewidth=1)
        axes.hlines(range(len(rows)), estimates[:, 1], estimates[:, 2], colors=colors)
        axes.scatter(estimates[:, 0], range(len(rows)), s=14, c=colors, clip_on=False)
        axes.set(xscale="log", xlim=(1 / WIDEST_RATIO, WIDEST_RATIO), ylim=(len(rows) - 0.5, -0.5))
        axes.set_xticks([1 / 16, 1 / 4, 1, 4, 16], ["≤ 1/16", "1/4", "1", "4", "≥ 16"], fontsize=8)
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
        label_ticks(axes.yaxis, rows, fontsize=8)
    figure.supxlabel("Ratio to chance (95% interval)", fontsize=10)
    return figure


def world_maps(panels: Mapping[str, tuple[Floats, Mask]], marked_as: str) -> Figure:
    """Each panel has its languages' longitudes and latitudes, and which of them are marked."""
    figure, frames = two_across(list(panels), 1.75 if len(panels) > 1 else 3.3)
    for axes, (places, marked) in zip(frames, panels.values(), strict=True):
        east, north = (places[:, 0] - WESTERN_EDGE) % 360, places[:, 1]
        # In no order, so that neither colour hides the other.
        order = np.random.default_rng(0).permutation(len(places))
        size = float(np.clip(6000 / len(places), 2, 18)) * (1 if len(panels) > 1 else 2)
        colors = np.where(marked, ACCENT, NEUTRAL)[order]
        axes.scatter(east[order], north[order], size, colors, linewidths=0, rasterized=True)
        axes.set(xticks=[], yticks=[])
        axes.set_aspect("equal", adjustable="datalim")
        axes.spines[:].set_color("#d5dbe1")
    for color, label in [(ACCENT, marked_as), (NEUTRAL, "Others")]:
        frames[0].scatter([], [], 20, color, label=label)
    legend(figure)
    return figure
