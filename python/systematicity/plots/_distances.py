"""Figures of the distances themselves."""

from matplotlib.figure import Figure

from .._types import Floats
from ._style import MAIN, canvas


def mean_by_edit_distance(edits: Floats, means: Floats) -> Figure:
    figure, axes = canvas("Edit distance between two forms", "Mean distance between their meanings")
    axes.plot(edits, means, color=MAIN, marker="o")
    axes.locator_params(axis="x", integer=True)
    return figure
