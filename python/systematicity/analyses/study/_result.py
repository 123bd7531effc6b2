"""The result of `analyze`, and its figures."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

from ..._result import INTERNAL, Result, Summary, number
from ...lexicon import FromLexicon, Lexicon
from ...neural import GPU_FAILED
from ...stats import qvalues
from ..cohesion import CohesionResult
from ..information import InformationResult
from ..local_mantel import LocalMantelResult
from ..mantel import LexiconMantelResult
from ..phonesthemes import PhonesthemeResult
from ..shared_sounds import SharedSoundsResult
from ..symbolism import SymbolismResult
from ..word_scores import WordScoresResult
from ._controls import BY_FREQUENCY, WITHOUT_COMPOUNDS
from ._map import group_maps
from ._profile import Profile

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TEST_COLUMNS = ["control", "words", "within", "statistic", "effect", "low", "high", "z", "pvalue"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Study(Result, FromLexicon):
    """The result of `analyze`. A part that was not run is None, and `skipped` says why one failed.

    Attributes:
        mantel: The main Mantel test.
        steps: The same test with less held. `effect` has all of them in order.
        controls: The same test under each further control. `table` sets them side by side.
        shared_sounds: The test of shared sequences, with and without stems.
        profile: The mean distance in meaning at each distance in form.
        cohesion: The beginnings whose words are close in meaning.
        local: The Mantel tests inside those groups of words.
        ratings: The result of `symbolism` for each rating.
        information: The mutual information of form and meaning.
        information_given_pos: The same, once part of speech is known.
        phonesthemes: The affixes that are tied to meaning.
        words: Each word's scores.
        skipped: Why each part that failed did.
        seed: The seed, which repeats the run.
        lexicon: The words that were studied.
    """

    title = "Systematicity of a lexicon"

    mantel: LexiconMantelResult | None = None
    steps: dict[str, LexiconMantelResult] = field(default_factory=dict)
    controls: dict[str, LexiconMantelResult] = field(default_factory=dict)
    shared_sounds: SharedSoundsResult | None = None
    profile: Profile | None = None
    cohesion: CohesionResult | None = None
    local: LocalMantelResult | None = None
    ratings: dict[str, SymbolismResult] = field(default_factory=dict)
    information: InformationResult | None = None
    information_given_pos: InformationResult | None = None
    phonesthemes: PhonesthemeResult | None = None
    words: WordScoresResult | None = None
    skipped: dict[str, str]
    seed: int
    lexicon: Lexicon = field(metadata=INTERNAL)

    @property
    def table(self) -> pd.DataFrame:
        """The Mantel test, and what each further control leaves of its excess."""
        return _side_by_side({"main test": self.mantel} | self.controls if self.mantel else {})

    @property
    def effect(self) -> pd.DataFrame:
        """The raw correlation, and what is left of it as each control is added. A test with too
        few arrangements to be significant has no row."""
        if self.mantel is None:
            return _side_by_side({})
        tests = {"Raw correlation": self.steps["no controls"]}
        if by_length := self.steps.get("within lengths"):
            tests |= {"Beyond length": by_length, "… and part of speech": self.mantel}
        else:
            tests["Beyond length"] = self.mantel
        if BY_FREQUENCY in self.controls:
            tests["… and frequency"] = self.controls[BY_FREQUENCY]
        if (simple := self.controls.get(WITHOUT_COMPOUNDS)) and simple is not self.mantel:
            tests["Without compounds"] = simple
        return _side_by_side({name: test for name, test in tests.items() if test.can_reject})

    @property
    def rating_table(self) -> pd.DataFrame:
        """A row for each rating, with its q-value among them."""
        rows = [
            (name, part.n, part.gain, part.z, part.pvalue) for name, part in self.ratings.items()
        ]
        table = pd.DataFrame(rows, columns=["rating", "words", "gain", "z", "pvalue"])
        return table.assign(qvalue=qvalues(table["pvalue"]))

    @property
    def has_exact_evidence(self) -> bool:
        """Whether any test of shared sounds, with or without stems, finds a tie at the 5% level."""
        fits = filter(None, [self.information, self.information_given_pos])
        pvalues = [fit.exact_pvalue for fit in fits]
        if self.shared_sounds:
            pvalues += [self.shared_sounds.pvalue, self.shared_sounds.pvalue_with_stems]
        return any(p <= 0.05 for p in pvalues)

    def summary(self) -> Summary:
        # In the order of the fields.
        parts = (part for part in vars(self).values() if isinstance(part, Result))
        rows = [row for part in parts for row in part.headline()]
        rows += [
            (name, f"held-out R² {number(part.gain)}, p = {number(part.pvalue)}")
            for name, part in self.ratings.items()
        ]
        rows += [("example", self.origin.example or "")]
        rows += [("note", note) for note in gpu_notes([self])]
        return rows + [("skipped", f"{name}: {reason}") for name, reason in self.skipped.items()]

    def preview(self) -> pd.DataFrame:
        return self.effect.drop(columns="within")

    def plot(self) -> Figure:
        """The effect taken apart, and beside it shared sounds with and without stems."""
        from ... import plots

        effect, sounds, z = self.effect, self.shared_sounds, {}
        if sounds and sounds.can_reject:
            z = {"With stems": sounds.z_with_stems, "Without": sounds.z_without_stems}
        labels = [f"{row.control} ({row.words:,})" for row in effect.itertuples()]
        return plots.effect_in_parts(labels, effect[["effect", "low", "high"]].to_numpy(), z)

    def plot_groups(self) -> Figure | None:
        """The most cohesive groups on a map of the meanings, if there are any."""
        if self.cohesion is None or not self.cohesion.table["significant"].any():
            return None
        return group_maps(self.lexicon, self.cohesion)

    def plot_ratings(self) -> Figure | None:
        """The strongest sounds for each rating, if there are any."""
        from ... import plots

        panels = {
            name: part.strongest(10) for name, part in self.ratings.items() if len(part.table)
        }
        label = "Effect on the rating (95% interval; * significant)"
        return plots.interval_panels(panels, label) if panels else None


def _side_by_side(tests: Mapping[str, LexiconMantelResult]) -> pd.DataFrame:
    rows = [
        (
            *(name, test.n, ", ".join(map(test.described, test.within))),
            *(test.statistic, test.excess, *test.excess_interval, test.z, test.pvalue),
        )
        for name, test in tests.items()
    ]
    return pd.DataFrame(rows, columns=TEST_COLUMNS)


def gpu_notes(parts: Iterable[object]) -> list[str]:
    notes = (note for part in parts if isinstance(part, FromLexicon) for note in part.origin.notes)
    return list(dict.fromkeys(note for note in notes if note.startswith(GPU_FAILED)))
