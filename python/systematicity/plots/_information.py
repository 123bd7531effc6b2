"""Figures of mutual information."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from .._types import Floats
from ._style import (
    ACCENT,
    MAIN,
    NEUTRAL,
    NotebookFigure,
    add_axes,
    canvas,
    counts_above,
    label_ticks,
    legend,
)


def information_by_position(means: Floats, standard_errors: Floats, counts: Floats) -> Figure:
    figure, axes = canvas("Position in the word", "Bits saved by meaning (95% interval)")
    positions = np.arange(1, len(means) + 1)
    axes.axhline(0, color=NEUTRAL, linewidth=1)
    axes.errorbar(positions, means, 1.96 * standard_errors, color=MAIN, marker="o", capsize=3)
    counts_above(axes, positions, counts, "Words")
    return figure


def densities(panels: Mapping[str, Mapping[str, Floats]]) -> Figure:
    """A panel a measure and a curve a condition, as in Pimentel et al.'s Figure 2."""
    from scipy.stats import gaussian_kde

    figure = NotebookFigure(figsize=(6.4, 3.2), layout="constrained")
    for place, (measure, conditions) in enumerate(panels.items(), 1):
        axes = add_axes(
            figure, measure, "Density of languages" if place == 1 else "", (1, len(panels), place)
        )
        axes.axvline(0, color=NEUTRAL, linewidth=1)
        for (label, values), color in zip(conditions.items(), (MAIN, ACCENT), strict=False):
            axes.plot(
                values, np.zeros(len(values)), "|", color=color, label=label if place == 1 else None
            )
            if len(set(values)) > 1:
                grid = np.linspace(values.min() - values.std(), values.max() + values.std(), 200)
                axes.fill_between(grid, gaussian_kde(values)(grid), color=color, alpha=0.35)
    legend(figure)
    return figure


def languages_by_family(families: Mapping[str, Mapping[str, Floats]], label: str) -> Figure:
    """`families` gives each family's values in each condition."""
    figure, axes = canvas(label, "", height=1.3 + 0.27 * max(len(families), 2))
    axes.axvline(0, color=NEUTRAL, linewidth=1)
    for row, conditions in enumerate(families.values()):
        for (name, values), color, shift in zip(
            conditions.items(), (MAIN, ACCENT), (-0.14, 0.14), strict=False
        ):
            axes.scatter(
                values,
                np.full(len(values), row + shift),
                s=14,
                color=color,
                alpha=0.7,
                label=None if row else name,
            )
    label_ticks(axes.yaxis, families)
    axes.invert_yaxis()
    legend(figure)
    return figure
