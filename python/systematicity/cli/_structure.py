from dataclasses import replace

import systematicity as sy

from .._options import Distance, Method, listed
from ._groups import RequiredPath
from ._shared import (
    MEANINGS,
    PLAIN_INPUT,
    PLOTTING,
    Holding,
    Meanings,
    PlainInput,
    Plotting,
)


def structure(
    word_list: RequiredPath,
    /,
    *,
    meanings: Meanings = MEANINGS,
    by: str | None = None,
    within: str | None = None,
    method: Method = "pearson",
    distance: Distance = "normalized",
    permutations: int = 9999,
    source: PlainInput = PLAIN_INPUT,
    running: Plotting = PLOTTING,
) -> None:
    """Score the structure of each language of an experiment.

    Args:
        word_list: One long table, with a row for each word of each language.
        by: The columns that tell the languages apart, such as chain,generation.
        within: Columns to hold, such as length. By default, none.
        method: The correlation. With spearman, it is topographic similarity.
        distance: How forms are compared.
        permutations: The size of each null distribution.
    """
    options = meanings.keywords()
    if options["meaning"] is None:
        raise sy.InputError("Give the meanings with --meaning or --meaning-matrix.")
    columns = listed(by)
    if columns and source.language is None and source.language_column is None:
        source = replace(source, language_column="")
    options |= {"within": Holding(within=within).keywords().get("within"), **running.keywords()}
    options |= {"method": method, "distance": distance, "permutations": permutations}
    running.show(sy.structure(source.read(word_list), by=columns, **options))
