"""Reads word lists and vector files, and joins them into lexicons."""

from ._example import example
from ._join import with_columns
from ._ratings import read_ratings
from ._read import read_lexicon, read_lexicons
from .vector_files import open_vectors, untagged

__all__ = [
    "example",
    "open_vectors",
    "read_lexicon",
    "read_lexicons",
    "read_ratings",
    "untagged",
    "with_columns",
]
