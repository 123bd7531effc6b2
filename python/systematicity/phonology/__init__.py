"""Notations, segments, syllables, articulatory features and edit costs."""

from ._costs import EditCosts, check_longest, with_gap
from ._forms import MOST_SEGMENTS, Encoded, as_forms, composed, decomposed, encode, spelled
from ._ipa import Segmenter, folded
from ._metric import Metric
from ._notation import divide_if_segmented, first_spelling, parse_forms
from ._syllables import count_syllables

__all__ = [
    "MOST_SEGMENTS",
    "EditCosts",
    "Encoded",
    "Metric",
    "Segmenter",
    "as_forms",
    "check_longest",
    "composed",
    "count_syllables",
    "decomposed",
    "divide_if_segmented",
    "encode",
    "first_spelling",
    "folded",
    "parse_forms",
    "spelled",
    "with_gap",
]
