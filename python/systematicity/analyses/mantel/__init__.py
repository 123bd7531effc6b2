"""Do words that sound alike mean alike?"""

from ._comparison import Comparison, FromComparison, design_under, learning_share
from ._mantel import LexiconMantelResult, mantel, mantel_tests

__all__ = [
    "Comparison",
    "FromComparison",
    "LexiconMantelResult",
    "design_under",
    "learning_share",
    "mantel",
    "mantel_tests",
]
