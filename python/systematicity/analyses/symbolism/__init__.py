"""Which sounds go with a rating?"""

from ._symbolism import SymbolismResult, symbolism

__all__ = ["SymbolismResult", "symbolism"]
