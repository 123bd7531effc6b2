"""Do words that share sound sequences share meaning?"""

from ._shared_sounds import SharedSoundsResult, exact_pvalue, shared_sounds

__all__ = ["SharedSoundsResult", "exact_pvalue", "shared_sounds"]
