"""Which affixes are tied to meaning?"""

from ._phonesthemes import PhonesthemeResult, phonesthemes
from ._ratings import RatingsResult, compare_ratings

__all__ = ["PhonesthemeResult", "RatingsResult", "compare_ratings", "phonesthemes"]
