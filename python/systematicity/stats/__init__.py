"""Permutation tests on plain arrays."""

from ._mantel import MantelResult, mantel
from ._permutation import qvalues
from ._sign_flip import SignFlipResult, sign_flip
from ._subsets import SubsetMeansResult, subset_means

__all__ = [
    "MantelResult",
    "SignFlipResult",
    "SubsetMeansResult",
    "mantel",
    "qvalues",
    "sign_flip",
    "subset_means",
]
