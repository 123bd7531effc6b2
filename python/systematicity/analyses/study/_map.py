"""Draws cohesive groups of words on a map of the meanings."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._types import Floats
from ...lexicon import Design, Lexicon, by_affix, centred, glossed, require_vectors, unit_vectors
from ..cohesion import CohesionResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GROUPS_DRAWN, WORDS_NAMED = 4, 8
#: The most words on the map from each group, and from the rest of the lexicon.
MEMBERS_DRAWN, OTHERS_DRAWN = 80, 900
NEAREST, MOVES = 10, 200


def group_maps(lexicon: Lexicon, cohesion: CohesionResult) -> Figure:
    from ... import plots

    words, random = Design.of(lexicon, unit=cohesion.unit).words, np.random.default_rng(0)
    units = unit_vectors(centred(require_vectors(words)))
    everyone = by_affix(words.forms, 2, "prefix")
    labels = cohesion.table.query("significant").nlargest(GROUPS_DRAWN, "z")["group"]
    members = {label: random.permutation(everyone[label])[:MEMBERS_DRAWN] for label in labels}
    others = random.permutation(len(words))[:OTHERS_DRAWN]
    drawn, groups = np.unique(np.concatenate([others, *members.values()])), {}
    for label, rows in members.items():
        typical = rows[np.argsort(-units[rows] @ units[rows].sum(axis=0))[:WORDS_NAMED]]
        names = zip(drawn.searchsorted(typical).tolist(), glossed(words, typical), strict=True)
        groups[f"{label} ({len(everyone[label]):,} words)"] = (
            drawn.searchsorted(rows),
            dict(names),
        )
    return plots.meaning_maps(layout(units[drawn]), groups)


def layout(units: Floats) -> Floats:
    """Places each meaning near its nearest ones, by t-SNE (van der Maaten and Hinton 2008).

    It sees only the vectors. Axes that were fitted to the groups would gather random ones too.
    """
    count = len(units)
    nearest = np.argsort(-units @ units.T, axis=1)[:, 1 : NEAREST + 1]
    attraction = np.zeros((count, count), np.float32)
    np.put_along_axis(attraction, nearest, 1 / (2 * nearest.size), axis=1)
    attraction += attraction.T
    start = units @ np.linalg.eigh(units.T @ units)[1][:, -2:]
    places = (start * 0.01 / start.std()).astype(np.float32)
    speed = np.zeros_like(places)
    for step in range(MOVES):
        squares = (places**2).sum(axis=1)
        nearness = 1 / (1 + squares[:, None] + squares - 2 * places @ places.T)
        # Neighbours pull harder at first, so that clusters form before they spread.
        forces = attraction * (4 if step < MOVES / 4 else 1) - nearness / (nearness.sum() - count)
        forces *= nearness
        speed = 0.8 * speed + count / 2 * (forces @ places - forces.sum(axis=1)[:, None] * places)
        places += speed
    return np.asarray(places, np.float64)
