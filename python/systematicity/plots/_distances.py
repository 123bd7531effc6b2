"""Figures of the distances themselves."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from .._text import visible
from .._types import Floats, Indices
from ._style import ACCENT, MAIN, NEUTRAL, canvas, counts_above, label_ticks, legend, two_across


def mean_by_edit_distance(
    edits: Floats, pairs: Floats, estimates: Floats, chance: Floats
) -> Figure:
    """`estimates` has a row for each distance: the mean, and its interval's ends."""
    figure, axes = canvas("Edit distance between two forms", "Mean distance in meaning", 3.9)
    axes.plot(edits, chance, color=NEUTRAL, linewidth=2, label="What the controls alone give")
    axes.vlines(edits, estimates[:, 1], estimates[:, 2], color=MAIN)
    axes.plot(edits, estimates[:, 0], "o-", color=MAIN, label="Observed (95% interval)")
    counts_above(axes, edits, pairs, "Pairs of words")
    legend(figure)
    return figure


def meaning_maps(places: Floats, groups: Mapping[str, tuple[Indices, Mapping[int, str]]]) -> Figure:
    """Each group has its rows of `places`, and the names of a few."""
    figure, frames = two_across(list(groups), 2.9)
    for axes, (rows, names) in zip(frames, groups.values(), strict=True):
        axes.scatter(places[:, 0], places[:, 1], 6, "#cdd4db", linewidths=0, rasterized=True)
        axes.scatter(places[rows, 0], places[rows, 1], 14, ACCENT, linewidths=0)
        # The names stand in a column beside the map, in the order of their points.
        for line, row in enumerate(sorted(names, key=lambda row: -places[row, 1])):
            axes.annotate(
                visible(names[row]),
                places[row],
                (1.02, 0.9 - 0.8 * line / max(len(names) - 1, 1)),
                textcoords="axes fraction",
                fontsize=8,
                va="center",
                parse_math=False,
                arrowprops={"arrowstyle": "-", "color": NEUTRAL, "lw": 0.5, "relpos": (0, 0.5)},
            )
        axes.set_axis_off()
    return figure


def cost_matrix(costs: Floats, labels: Sequence[str]) -> Figure:
    figure, axes = canvas("To (∅ is a deletion)", "From", height=5.8)
    image = axes.imshow(np.where(np.eye(len(costs)), np.nan, costs), cmap="viridis")
    size = min(10.0, 290 / len(labels))
    label_ticks(axes.xaxis, labels, fontsize=size, rotation=90)
    label_ticks(axes.yaxis, labels, fontsize=size)
    figure.colorbar(image, label="Cost of the edit", shrink=0.7)
    return figure
