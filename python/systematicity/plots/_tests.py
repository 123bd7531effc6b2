"""Figures of permutation tests."""

import numpy as np
from matplotlib.figure import Figure

from .._types import Floats
from ._style import ACCENT, NEUTRAL, canvas, legend


def null_distribution(null: Floats, observed: float, label: str) -> Figure:
    figure, axes = canvas(label, "Permutations")
    # Rounding keeps tied scores from asking for bins narrower than a float.
    axes.stairs(*np.histogram(null.round(12), 40), fill=True, color=NEUTRAL, label="By chance")
    axes.axvline(observed, color=ACCENT, linewidth=2, label=f"Observed, {observed:.3g}")
    legend(figure)
    return figure
