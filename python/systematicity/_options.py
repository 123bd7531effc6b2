"""The values that options take. The command line reads them without importing NumPy."""

from typing import Literal

Method = Literal["spearman", "pearson"]
Alternative = Literal["greater", "less", "two-sided"]
Protocol = Literal["default", "paper"]
Distance = Literal["levenshtein", "normalized"]
