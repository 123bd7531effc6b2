"""What do the distances look like? A description to read beside the Mantel test."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._result import INTERNAL
from .._types import Floats
from ..lexicon import Design, centred, require_vectors
from .distances import edit_distances, semantic_distances

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SAMPLED_WORDS = 3000
LEAST_PAIRS = 30


@dataclass(frozen=True, eq=False)
class Profile:
    """The pairs of `n` words, drawn at random from a larger lexicon."""

    n: int
    #: For each edit distance: its pairs, and their mean meaning distance.
    table: pd.DataFrame
    meaning_distances: Floats = field(metadata=INTERNAL)

    @classmethod
    def of(cls, design: Design, center: bool, seed: int, threads: int | None) -> Profile:
        lexicon = design.words.sampled(SAMPLED_WORDS, seed)
        edits = edit_distances(lexicon.forms, threads=threads)
        vectors = require_vectors(lexicon)
        meanings = semantic_distances(centred(vectors) if center else vectors, threads=threads)
        pairs = np.bincount(edits)
        seen = np.flatnonzero(pairs)
        means = np.bincount(edits, meanings)[seen] / pairs[seen]
        table = pd.DataFrame(
            {"edit_distance": seen, "pairs": pairs[seen], "meaning_distance": means}
        )
        return cls(len(lexicon), table, meanings)

    def plot(self) -> Figure:
        from .. import plots

        common = self.table[self.table["pairs"] >= min(LEAST_PAIRS, self.table["pairs"].median())]
        return plots.mean_by_edit_distance(
            common["edit_distance"].to_numpy(), common["meaning_distance"].to_numpy()
        )

    def plot_histogram(self) -> Figure:
        from .. import plots

        return plots.spread(
            self.meaning_distances, "Distance between two meanings", "Pairs of words"
        )
