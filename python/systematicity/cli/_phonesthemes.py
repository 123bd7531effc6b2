from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import systematicity as sy

from .._options import Side
from ._groups import RequiredPath
from ._shared import PLOTTING, Input, Plotting


def phonesthemes(
    lexicon: RequiredPath,
    /,
    *,
    source: Input,
    given: str = "auto",
    unit: str | None = None,
    lengths: Annotated[tuple[int, ...], Parameter(consume_multiple=True)] = (2, 3),
    sides: Annotated[tuple[Side, ...], Parameter(consume_multiple=True)] = ("prefix", "suffix"),
    min_words: int = 21,
    permutations: int = 100_000,
    alpha: float = 0.05,
    ratings: Path | None = None,
    ratings_column: str | None = None,
    device: str = "auto",
    running: Plotting = PLOTTING,
) -> None:
    """Find the prefixes and suffixes that are tied to meaning.

    Args:
        lexicon: The word list.
        given: A column to control for. "auto" is part of speech, and an empty name is nothing.
        unit: A column of related words, such as root. Each group counts once.
        lengths: The affixes' lengths in segments.
        sides: Where the affixes stand.
        min_words: Rarer affixes are not tested.
        permutations: The number of random sets of words.
        alpha: The false discovery rate.
        ratings: A table of people's ratings of words, to compare the scores with.
        ratings_column: Its column of ratings, if that has no usual name.
        device: auto, cpu, cuda or another device of PyTorch.
    """
    from ..io import read_ratings

    if ratings is None and ratings_column is not None:
        raise sy.InputError("--ratings-column names a column of --ratings, which is not given.")
    # Read before the training, so that a mistake in the file costs no time.
    rated = None if ratings is None else read_ratings(ratings, ratings_column)
    result = sy.phonesthemes(
        source.read(lexicon),
        given=given or None,
        unit=unit,
        lengths=lengths,
        sides=sides,
        min_words=min_words,
        permutations=permutations,
        alpha=alpha,
        device=device,
        **running.keywords(),
    )
    extra = (
        {} if rated is None else {"ratings": sy.compare_ratings(result, rated, seed=running.seed)}
    )
    running.show(result, (), **extra)
