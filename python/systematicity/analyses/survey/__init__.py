"""Is systematicity found across languages?"""

from ._result import SurveyResult
from ._survey import survey

__all__ = ["SurveyResult", "survey"]
