"""The Lexicon, its filters, and the Design: which words count, and which may trade meanings."""

from ._classes import Classes
from ._described import Described, Meaning, categories, listed_columns, name_and_kind
from ._design import Design, FromDesign, as_strata, related_by
from ._glosses import glossed, telling_gloss, word_columns
from ._groups import EXAMPLES, Groups, by_affix, by_patterns, examples, grouped, neighbours
from ._held import Held, part_of_speech
from ._language import Language
from ._lexicon import (
    MOST_WORDS,
    Lexicon,
    check_lexicon,
    concepts_or_keys,
    require_vectors,
    require_words,
    shuffled_rows,
)
from ._meanings import (
    MOST_DIMENSIONS,
    as_vectors,
    centred,
    centred_within,
    first_with_vector,
    has_direction,
    mean_direction,
    unit_vectors,
)
from ._origin import FromLexicon, LeftOut, Origin

__all__ = [
    "EXAMPLES",
    "MOST_DIMENSIONS",
    "MOST_WORDS",
    "Classes",
    "Described",
    "Design",
    "FromDesign",
    "FromLexicon",
    "Groups",
    "Held",
    "Language",
    "LeftOut",
    "Lexicon",
    "Meaning",
    "Origin",
    "as_strata",
    "as_vectors",
    "by_affix",
    "by_patterns",
    "categories",
    "centred",
    "centred_within",
    "check_lexicon",
    "concepts_or_keys",
    "examples",
    "first_with_vector",
    "glossed",
    "grouped",
    "has_direction",
    "listed_columns",
    "mean_direction",
    "name_and_kind",
    "neighbours",
    "part_of_speech",
    "related_by",
    "require_vectors",
    "require_words",
    "shuffled_rows",
    "telling_gloss",
    "unit_vectors",
    "word_columns",
]
