"""Is systematicity found across languages?"""

from ._survey import SurveyResult, survey

__all__ = ["SurveyResult", "survey"]
