"""Figures of permutation tests."""

import numpy as np
from matplotlib.figure import Figure

from .._types import Floats
from ._style import ACCENT, MAIN, NEUTRAL, canvas, legend


def null_distribution(null: Floats, observed: float, label: str) -> Figure:
    figure, axes = canvas(label, "Permutations")
    # Rounding keeps tied scores from asking for bins narrower than a float.
    axes.stairs(*np.histogram(null.round(12), 40), fill=True, color=NEUTRAL, label="By chance")
    axes.axvline(observed, color=ACCENT, linewidth=2, label=f"Observed, {observed:.3g}")
    legend(figure)
    return figure


def group_correlations(observed: Floats, random: Floats) -> Figure:
    figure, axes = canvas("Correlation inside a group, beyond the controls", "Density")
    edges = np.linspace(-1, 1, 42).tolist()
    for values, color, label in [
        (random, NEUTRAL, "Random groups of like words"),
        (observed, ACCENT, "The groups"),
    ]:
        if np.isfinite(values).any():
            heights = np.histogram(values[np.isfinite(values)].clip(-1, 1), edges, density=True)
            axes.stairs(*heights, fill=color == NEUTRAL, color=color, linewidth=2, label=label)
    if axes.has_data():
        legend(figure)
    return figure


def spread(values: Floats, label: str, counted: str) -> Figure:
    figure, axes = canvas(label, counted)
    axes.stairs(*np.histogram(values[np.isfinite(values)].round(12), 50), fill=True, color=MAIN)
    return figure
