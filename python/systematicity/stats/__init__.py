"""Permutation tests on plain arrays."""

from ._mantel import MantelResult, mantel

__all__ = ["MantelResult", "mantel"]
