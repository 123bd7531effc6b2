"""Which sounds go with which concepts, across unrelated languages?"""

from ._associations import associations
from ._result import AssociationsResult

__all__ = ["AssociationsResult", "associations"]
