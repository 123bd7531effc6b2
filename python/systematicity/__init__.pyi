from . import stats as stats
from ._core import __version__ as __version__
from ._errors import InputError as InputError
from ._options import ReadOptions as ReadOptions
from .analyses.associations import (
    AssociationsResult as AssociationsResult,
    associations as associations,
)
from .analyses.check import CheckResult as CheckResult, check as check
from .analyses.cohesion import CohesionResult as CohesionResult, cohesion as cohesion
from .analyses.compare import CompareResult as CompareResult, compare as compare
from .analyses.distances import (
    edit_distances as edit_distances,
    semantic_distances as semantic_distances,
)
from .analyses.information import InformationResult as InformationResult, information as information
from .analyses.local_mantel import (
    LocalMantelResult as LocalMantelResult,
    local_mantel as local_mantel,
)
from .analyses.mantel import LexiconMantelResult as LexiconMantelResult, mantel as mantel
from .analyses.phonesthemes import (
    PhonesthemeResult as PhonesthemeResult,
    RatingsResult as RatingsResult,
    compare_ratings as compare_ratings,
    phonesthemes as phonesthemes,
)
from .analyses.shared_sounds import (
    SharedSoundsResult as SharedSoundsResult,
    shared_sounds as shared_sounds,
)
from .analyses.structure import StructureResult as StructureResult, structure as structure
from .analyses.study import Study as Study, analyze as analyze
from .analyses.survey import SurveyResult as SurveyResult, survey as survey
from .analyses.symbolism import SymbolismResult as SymbolismResult, symbolism as symbolism
from .analyses.word_scores import WordScoresResult as WordScoresResult, word_scores as word_scores
from .io import example as example, read_lexicon as read_lexicon, read_lexicons as read_lexicons
from .lexicon import Language as Language, Lexicon as Lexicon
from .phonology import EditCosts as EditCosts
from .report import write_report as write_report
from .vectors import (
    EvaluationResult as EvaluationResult,
    evaluate_vectors as evaluate_vectors,
    train_vectors as train_vectors,
)
