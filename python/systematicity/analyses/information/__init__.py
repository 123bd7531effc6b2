"""How many bits does meaning tell of form?"""

from ._experiment import LEAST_WORDS, LONGEST_MODELLED_FORM, Experiment, check_protocol
from ._information import InformationResult, information, models_of, summarize
from ._models import LanguageModels, fit_models

__all__ = [
    "LEAST_WORDS",
    "LONGEST_MODELLED_FORM",
    "Experiment",
    "InformationResult",
    "LanguageModels",
    "check_protocol",
    "fit_models",
    "information",
    "models_of",
    "summarize",
]
