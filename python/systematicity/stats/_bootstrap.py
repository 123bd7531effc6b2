"""The bootstrap interval of a mean, where the values come in groups."""

import numpy as np

from .. import _core
from .._resources import Resources
from .._types import Floats

RESAMPLES = 9999


def bootstrap_interval(
    totals: Floats, sizes: Floats, seed: int, resources: Resources
) -> tuple[float, float]:
    """A 95% percentile interval, from resampling whole groups with these totals and sizes."""
    means = _core.bootstrap_ratios(totals, sizes, RESAMPLES, seed, resources)
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)
