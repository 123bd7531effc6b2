"""Figures, drawn from plain arrays."""

from ._tests import null_distribution

__all__ = ["null_distribution"]
