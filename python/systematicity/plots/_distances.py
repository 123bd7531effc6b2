"""Figures of the distances themselves."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from .._types import Floats
from ._style import MAIN, canvas, label_ticks


def mean_by_edit_distance(edits: Floats, means: Floats) -> Figure:
    figure, axes = canvas("Edit distance between two forms", "Mean distance between their meanings")
    axes.plot(edits, means, color=MAIN, marker="o")
    axes.locator_params(axis="x", integer=True)
    return figure


def cost_matrix(costs: Floats, labels: Sequence[str]) -> Figure:
    figure, axes = canvas("To (∅ is a deletion)", "From", height=5.8)
    image = axes.imshow(np.where(np.eye(len(costs)), np.nan, costs), cmap="viridis")
    size = min(10.0, 290 / len(labels))
    label_ticks(axes.xaxis, labels, fontsize=size, rotation=90)
    label_ticks(axes.yaxis, labels, fontsize=size)
    figure.colorbar(image, label="Cost of the edit", shrink=0.7)
    return figure
