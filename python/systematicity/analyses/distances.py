"""Distances between forms and between meanings."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from .._options import Distance
from .._resources import use_resources
from .._types import Floats, GivenForm, Progress
from ..lexicon import as_vectors, has_direction
from ..phonology import EditCosts, Metric, as_forms, encode
from ..stats import Meanings, condensed


def edit_distances(
    forms: Iterable[GivenForm],
    *,
    distance: Distance | EditCosts = "levenshtein",
    threads: int | None = None,
    progress: Progress = False,
) -> NDArray[Any]:
    """The edit distances of all pairs of forms.

    Args:
        forms: For each word, a string of letters, or segments as a list or with spaces between.
        distance: "levenshtein"; "normalized" by the longer form's length; "features"; or your
            own `EditCosts`.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        The distances, condensed in SciPy's order. Levenshtein distances come in the smallest
        unsigned type that holds them, and others in float64.

    Example:
        >>> import systematicity as sy
        >>> sy.edit_distances(["cat", "cap", "dog"]).tolist()
        [1, 3, 3]

    Source:
        Myers's (1999) algorithm. The features are PanPhon's (Mortensen et al. 2016).
    """
    encoded = encode(as_forms(forms))
    metric = Metric.of(distance, encoded.alphabet)
    for note in metric.notes():
        warnings.warn(note, stacklevel=2)
    dtype = np.min_scalar_type(encoded.longest) if distance == "levenshtein" else np.dtype(float)
    with use_resources("Distances", threads, progress) as resources:
        return condensed(metric.source(encoded), resources, dtype)


def semantic_distances(
    vectors: ArrayLike, *, clip: bool = True, threads: int | None = None, progress: Progress = False
) -> Floats:
    """The cosine distances of all pairs of vectors, which are used as given and not centred.

    Args:
        vectors: One row a word.
        clip: Whether negative cosines count as zero.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        1 − max(cosine, 0), or 1 − cosine unless `clip`, condensed in SciPy's order.

    Example:
        >>> import systematicity as sy
        >>> sy.semantic_distances([[1, 0], [2, 0], [-1, 0]]).tolist()
        [0.0, 1.0, 1.0]

    Source:
        Kutuzov (2017), "Arbitrariness of linguistic sign questioned".
    """
    array = as_vectors(vectors)
    if not (usable := has_direction(array)).all():
        raise InputError(
            f"Row {usable.argmin()} of vectors is zero or not finite, so it has no cosine."
        )
    with use_resources("Distances", threads, progress) as resources:
        return condensed(Meanings(array, bool(clip)), resources)
