from .associations import AssociationsResult as AssociationsResult
from .information import InformationResult as InformationResult
from .local_mantel import LocalMantelResult as LocalMantelResult
from .phonesthemes import PhonesthemeResult as PhonesthemeResult
from .shared_sounds import SharedSoundsResult as SharedSoundsResult
from .study import Study as Study
from .survey import SurveyResult as SurveyResult
from .word_scores import WordScoresResult as WordScoresResult
