"""Partial correlations, from the engine's correlations with y and with the controls."""

import numpy as np

from .._errors import InputError
from .._types import Floats
from ._engine import Permuted

COLLINEAR = 1e-10


def partial_correlations(permuted: Permuted) -> tuple[Floats, float]:
    """One for each arrangement, and the factor by which they magnify rounding. The fixed sources
    are y and then the controls."""
    among = permuted.fixed_correlations[1:, 1:]
    if (least := float(np.linalg.eigvalsh(among)[0])) < COLLINEAR:
        raise InputError("One control follows from the others. Leave it out.")
    # The correlations with controls that have been made uncorrelated.
    whitening = np.linalg.inv(np.linalg.cholesky(among)).T
    xz = permuted.correlations[:, 1:] @ whitening
    yz = permuted.fixed_correlations[0, 1:] @ whitening
    free_x, free_y = 1 - (xz**2).sum(axis=1), 1 - float(yz @ yz)
    if min(free_x[0], free_y) < COLLINEAR:
        name = "x" if free_x[0] < free_y else "y"
        raise InputError(f"control is collinear with {name}, so it leaves nothing to test.")
    sizes = np.sqrt(np.where(free_x < COLLINEAR, np.inf, free_x) * free_y)
    return (permuted.correlations[:, 0] - xz @ yz) / sizes, float(1 / sizes[0] / least)
