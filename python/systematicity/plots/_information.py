"""Figures of mutual information."""

import numpy as np
from matplotlib.figure import Figure

from .._types import Floats
from ._style import MAIN, NEUTRAL, canvas


def information_by_position(means: Floats, standard_errors: Floats) -> Figure:
    figure, axes = canvas("Position in the word", "Bits saved by meaning (95% interval)")
    positions = np.arange(1, len(means) + 1)
    axes.axhline(0, color=NEUTRAL, linewidth=1)
    axes.errorbar(positions, means, 1.96 * standard_errors, color=MAIN, marker="o", capsize=3)
    axes.locator_params(axis="x", integer=True)
    return figure
