"""Every analysis of one lexicon, with each model fitted once."""

from ._analyze import analyze
from ._result import Study

__all__ = ["Study", "analyze"]
