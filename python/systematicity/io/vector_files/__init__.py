"""Readers of meaning vectors."""

from ._found import TAGS, Vectors, untagged
from ._open import circular, embeds_sentences, open_vectors

__all__ = ["TAGS", "Vectors", "circular", "embeds_sentences", "open_vectors", "untagged"]
