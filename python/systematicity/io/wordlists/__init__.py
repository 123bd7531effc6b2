"""Readers of word lists. Each gives a `Table` of text."""

from ._languages import with_languages
from ._open import open_word_list

__all__ = ["open_word_list", "with_languages"]
