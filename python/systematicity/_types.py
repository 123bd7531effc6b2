"""Type aliases shared across the package."""

import os
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Reals = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Column = NDArray[Any]
FilePath = str | os.PathLike[str]
#: A string of letters, or a tuple of segments.
Form = str | tuple[str, ...]
#: A form as a user may give it. Whole numbers are symbols.
GivenForm = str | Iterable[str] | Iterable[int]
#: True draws a bar on standard error. A function gets the share of the work that is done.
Progress = bool | Callable[[float], object]
