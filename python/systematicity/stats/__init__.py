"""Permutation tests on plain arrays."""

from ._mantel import MantelResult, mantel
from ._sign_flip import SignFlipResult, sign_flip

__all__ = ["MantelResult", "SignFlipResult", "mantel", "sign_flip"]
