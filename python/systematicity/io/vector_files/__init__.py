"""Readers of meaning vectors."""

from ._found import TAGS, Vectors, untagged
from ._open import circular, open_vectors

__all__ = ["TAGS", "Vectors", "circular", "open_vectors", "untagged"]
