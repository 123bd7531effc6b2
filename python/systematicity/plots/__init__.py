"""Figures, drawn from plain arrays."""

from ._bars import bars
from ._information import information_by_position
from ._tests import null_distribution

__all__ = ["bars", "information_by_position", "null_distribution"]
