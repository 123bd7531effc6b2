"""Notations, segments, syllables, articulatory features and edit costs."""

from ._annotation import Entry
from ._classes import ASJP_CLASSES, classes_of_asjp, classes_of_ipa, describe_class, typical_phone
from ._codes import is_asjp
from ._costs import EditCosts, check_longest, with_gap
from ._detection import is_transcription, notation_of, with_casing
from ._features import feature_names, features, read_as_ipa
from ._forms import MOST_SEGMENTS, Encoded, as_forms, encode, spelled
from ._ipa import TIE, folded, unknown_symbols
from ._letters import composed, decomposed, lower_case
from ._metric import Metric
from ._notation import Notation
from ._syllables import count_syllables, syllables_in_ipa

__all__ = [
    "ASJP_CLASSES",
    "MOST_SEGMENTS",
    "TIE",
    "EditCosts",
    "Encoded",
    "Entry",
    "Metric",
    "Notation",
    "as_forms",
    "check_longest",
    "classes_of_asjp",
    "classes_of_ipa",
    "composed",
    "count_syllables",
    "decomposed",
    "describe_class",
    "encode",
    "feature_names",
    "features",
    "folded",
    "is_asjp",
    "is_transcription",
    "lower_case",
    "notation_of",
    "read_as_ipa",
    "spelled",
    "syllables_in_ipa",
    "typical_phone",
    "unknown_symbols",
    "with_casing",
    "with_gap",
]
