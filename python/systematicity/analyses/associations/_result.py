"""The result of `associations`, and its figures."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..._errors import InputError, sample
from ..._options import MantelProtocol, SoundKind
from ..._result import INTERNAL, Result, Summary
from ...lexicon import Origin
from ...phonology import describe_class
from ._shares import Chance
from ._sounds import Sounds
from ._words import Words

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ASSOCIATIONS_DRAWN = 8
MOST_CONCEPTS_DRAWN = 100
MOST_SOUNDS_DRAWN = 45
SOUND_KINDS = {"asjp": "ASJP's classes", "phones": "phones", "features": "articulatory features"}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class AssociationsResult(Result):
    """The result of `associations`.

    Attributes:
        table: A row for each concept and sound, the strongest first: the `ratio` to chance with
            its 95% interval from `low` to `high`; `z`, `pvalue`, `qvalue` and `significant`; the
            `families` that have the concept; the `areas` in which it holds, their `area_count`,
            and the `reversed_areas`; and `examples`.
        area_table: The same ratios within each area, with the p of each tail.
        languages: The lists that were used, with their families, areas and places.
        families: The number of families.
        n: The number of words that were used.
        sounds: What counted as a sound.
        within: What was held.
        protocol: "default" or "paper".
        permutations: The size of each null distribution.
        most_permutations: Its size for the smallest p-values.
        alpha: The false discovery rate.
        seed: The seed, which repeats the run.
        origin: The columns and files that were read, and any notes.
        left_out: Each word that was not used, with its language and the reason.
        evidence: Each word's sounds, from which the maps are drawn.
    """

    title = "Concepts and sounds across languages"

    table: pd.DataFrame
    area_table: pd.DataFrame
    languages: pd.DataFrame
    families: int
    n: int
    sounds: SoundKind
    within: tuple[str, ...]
    protocol: MantelProtocol
    permutations: int
    most_permutations: int
    alpha: float
    seed: int
    origin: Origin
    left_out: pd.DataFrame
    evidence: tuple[Words, Sounds, Chance] = field(metadata=INTERNAL)

    @property
    def found(self) -> pd.DataFrame:
        """The significant rows of `table`."""
        return self.table[self.table["significant"]]

    @property
    def widespread(self) -> int:
        """How many significant associations hold in two areas or more, and reverse in none."""
        return len(self.found.query("area_count > 1 and reversed_areas == ''"))

    @property
    def has_places(self) -> bool:
        """Whether any language has coordinates."""
        return bool(self.languages[["latitude", "longitude"]].notna().all(axis=1).any())

    def labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows of `table`, with a `meaning` and a `symbol` that a reader can follow."""
        meanings = rows.get("gloss", rows["concept"])
        symbols = rows["sound"].map(describe_class) if self.sounds == "asjp" else rows["sound"]
        return rows.assign(meaning=meanings.where(meanings != "", rows["concept"]), symbol=symbols)

    def summary(self) -> Summary:
        favoured, table = int((self.found["z"] > 0).sum()), self.table
        counts = f"{len(self.found) or 'none'} of {len(table):,} (q ≤ {self.alpha:g})"
        if len(self.found):
            counts += f": {favoured} favoured and {len(self.found) - favoured} avoided"
        drawn = f"{self.permutations:,}"
        if self.most_permutations > self.permutations:
            drawn += f", and {self.most_permutations:,} for the smallest p-values"
        reasons = Counter(self.left_out["reason"]).most_common()
        return [
            ("significant", counts),
            ("words", f"{self.n:,} in {len(self.languages):,} lists of {self.families} families"),
            ("concepts", f"{table['concept'].nunique():,}"),
            ("sounds", f"{table['sound'].nunique()} ({SOUND_KINDS[self.sounds]})"),
            ("within", ", ".join(self.within) or "nothing is held"),
            ("permutations", f"{drawn}; seed {self.seed}"),
            *(row for row in self.origin.summary() if row[0] in ("form", "example")),
            ("left out", "; ".join(f"{n:,} {reason}" for reason, n in reasons) or "none"),
            *(("note", note) for note in self.origin.notes),
        ]

    def preview(self) -> pd.DataFrame:
        shown = ["concept", "gloss", "sound", "ratio", "low", "high", "z", "qvalue", "families"]
        return self.found.filter(shown).head(20)

    def plot(self) -> Figure:
        """A heat map of z, for the concepts and sounds with the strongest associations."""
        from ... import plots

        table, sounds = self.labelled(self.table), self.evidence[1].names
        concepts = table.drop_duplicates("concept").head(MOST_CONCEPTS_DRAWN)
        concepts = concepts.sort_values("meaning", key=lambda names: names.str.casefold())
        strongest = set(table["sound"].drop_duplicates().head(MOST_SOUNDS_DRAWN))
        columns = [sound for sound in sounds if sound in strongest]
        z, significant = (
            table.pivot(index="concept", columns="sound", values=name)
            .loc[concepts["concept"], columns]
            .to_numpy()
            for name in ("z", "significant")
        )
        return plots.heat_map(z, significant, concepts["meaning"].tolist(), columns, "z")

    def plot_areas(self) -> Figure:
        """The strongest associations' ratios in each area."""
        from ... import plots

        panels, areas = {}, self.area_table
        for row in self.labelled(self._strongest()).itertuples():
            parts = areas[(areas["concept"] == row.concept) & (areas["sound"] == row.sound)]
            whole = {f"All ({row.families})": (row.ratio, row.low, row.high)}
            panels[f"{row.meaning}: {row.symbol}"] = whole | {
                f"{part.area} ({part.families})": (part.ratio, part.low, part.high)
                for part in parts.itertuples()
            }
        return plots.ratio_panels(panels)

    def plot_maps(self, *pairs: tuple[str, str]) -> Figure:
        """Map the languages whose word for a concept has a sound.

        Args:
            pairs: Each is a concept and a sound, as in `table`. By default, the strongest.

        Returns:
            A figure with a map for each.

        Example:
            result.plot_maps(("nose", "n")).savefig("nose.pdf")
        """
        from ... import plots

        if not self.has_places:
            raise InputError("No language has coordinates. Give them with --language-table.")
        words, sounds, chance = self.evidence
        rows = pd.concat([self._row(*pair) for pair in pairs]) if pairs else self._strongest()
        places = words.lists[["longitude", "latitude"]].to_numpy()
        panels = {}
        for row in self.labelled(rows).itertuples():
            concept = words.concepts["concept"].tolist().index(row.concept)
            own = np.flatnonzero(words.concept_rows == concept)
            sound = [sounds.names.index(str(row.sound))]
            values = sounds.matrix[own][:, sound].toarray()
            if self.sounds == "features":
                values -= chance.shares[chance.classes[own]][:, sound].toarray()
            title = f"{row.meaning}: {row.symbol}, {row.ratio:.2f} times chance"
            panels[title] = (places[words.list_rows[own]], values[:, 0] > 1e-9)
        marked = "More of it than usual" if self.sounds == "features" else "The word has the sound"
        return plots.world_maps(panels, marked)

    def _strongest(self) -> pd.DataFrame:
        return (self.found if len(self.found) else self.table).head(ASSOCIATIONS_DRAWN)

    def _row(self, concept: str, sound: str) -> pd.DataFrame:
        for name, value in {"concept": concept, "sound": sound}.items():
            if value not in (known := self.table[name].unique().tolist()):
                raise InputError(f"There is no {name} {value!r}. There are {sample(known, 20)}.")
        return self.table[(self.table["concept"] == concept) & (self.table["sound"] == sound)]
