"""Words from unrelated languages that show each association."""

import numpy as np
import pandas as pd

from ..._types import Floats
from ._shares import Chance, Shares
from ._sounds import Sounds
from ._words import Words

FAMILIES_SHOWN = 3


def examples(
    words: Words, sounds: Sounds, chance: Chance, shares: Shares, directions: Floats
) -> list[str]:
    """For each concept and sound, a word from each of the families that lean most its way, and
    from different areas where possible. A word for an avoided sound lacks it."""
    lists, found = words.lists, list[str]()
    languages = lists["name"].fillna(lists["language"]).to_numpy()[words.list_rows]
    areas = words.areas[0]
    by_concept = pd.Series(words.concept_rows).groupby(words.concept_rows).indices
    for concept, direction in enumerate(directions):
        rows = by_concept[concept]
        families, has = words.families[rows], sounds.matrix[rows].toarray()
        leaning = (has - chance.shares[chance.classes[rows]].toarray()) * direction
        own = np.flatnonzero(shares.trades.totals == concept)
        of_family = np.zeros((families.max() + 1, len(direction)))
        of_family[shares.trades.blocks[own]] = shares.trades.values[own] * direction
        scores = np.where(leaning > 1e-9, of_family[families] + leaning / 100, -np.inf).T.copy()
        shown: list[list[str]] = [[] for _ in direction]
        for _ in range(FAMILIES_SHOWN):
            best = scores.argmax(axis=1)
            for sound, place in enumerate(best.tolist()):
                if scores[sound, place] > -np.inf:
                    shown[sound].append(f"{words.names[rows[place]]} ({languages[rows[place]]})")
            scores -= 2 * (areas[rows] == areas[rows[best], None])
            scores[families == families[best, None]] = -np.inf
        found += map(", ".join, shown)
    return found
