"""Figures, drawn from plain arrays."""

from ._bars import bars
from ._information import information_by_position
from ._tests import group_correlations, null_distribution, spread

__all__ = ["bars", "group_correlations", "information_by_position", "null_distribution", "spread"]
