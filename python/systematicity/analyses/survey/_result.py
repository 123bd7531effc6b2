"""A survey's result, and the tests across its languages."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from ..._options import Distance, Protocol, SurveyMeasure, Within
from ..._result import Result, Summary, number
from ..._types import Floats
from ...lexicon import Origin
from ...neural import GPU_FAILED
from ...stats import doubled_upper_tail
from ._measure import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_NAMED_LANGUAGES = 20
CONDITIONS = {"": "no control", "_given_pos": "given part of speech"}


@dataclass(frozen=True)
class Overall:
    """One condition across languages. The p-values are twice the upper tail of sign flips."""

    languages: int
    significant: int
    #: The languages in which the exact test finds a tie, and those of them where the models do not.
    exact_significant: int
    too_small_to_measure: int
    mutual_information: float
    uncertainty_coefficient: float
    cohens_d: float
    pvalue: float
    #: The test of the families' means. It is None unless every language has a family.
    families: int | None
    family_pvalue: float | None


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SurveyResult(Result):
    """The result of `survey`.

    Attributes:
        table: A row for each language, with its family and every measure.
        overall: The tests across languages and across families, with and without part of
            speech.
        failed: Why each language that has no row failed.
        origins: How each language was read.
        checksums: A SHA-256 of each language's lexicon.
        measures: What was measured.
        distance: How the Mantel tests compared forms.
        protocol: The language models' protocol.
        within: What the Mantel tests and shared sounds were asked to hold.
        unit: The column of related words, if any.
        center: Whether the Mantel tests centred the vectors.
        words: The size that each language was sampled down to, if any.
        permutations: The number of sign flips.
        alpha: The false discovery rate across languages.
        seed: The seed, which repeats the run.
    """

    title = "Systematicity across languages"

    table: pd.DataFrame
    overall: dict[str, Overall]
    failed: dict[str, str]
    origins: dict[str, Origin]
    checksums: dict[str, str]
    measures: tuple[SurveyMeasure, ...]
    distance: Distance
    protocol: Protocol
    within: Within
    unit: str | None
    center: bool
    words: int | None
    permutations: int
    alpha: float
    seed: int

    @property
    def left_out(self) -> pd.DataFrame:
        return self.left_out_table()

    def left_out_table(self, with_glosses: bool = False) -> pd.DataFrame:
        tables = {
            name: origin.left_out_table(with_glosses) for name, origin in self.origins.items()
        }
        return pd.concat(tables, names=["language"]).reset_index(0).reset_index(drop=True)

    def found(self, test: str) -> int:
        """The languages in which "mantel" or "shared_sounds" is significant."""
        return int((self.table[f"{test}_qvalue"] <= self.alpha).sum())

    def can_test(self, count: int | None) -> bool:
        """Whether flipping the signs of so many languages or families can reach significance."""
        return count is not None and 2 * 0.5**count <= self.alpha

    @property
    def names_languages(self) -> bool:
        """Whether the languages are few enough for the figure to name each."""
        return len(self.table) <= MOST_NAMED_LANGUAGES

    @property
    def held(self) -> list[str]:
        """The different sets of columns that the languages' tests held."""
        names = self.table.filter(like="_within").to_numpy().flat
        return list(dict.fromkeys(name for name in names if isinstance(name, str) and name))

    def summary(self) -> Summary:
        rows = []
        for label, part in self.overall.items():
            tests = {"languages": (part.languages, part.pvalue)}
            tests[f"{part.families} families"] = (part.families or 0, part.family_pvalue or 1)
            overall = [
                f"{number(p)} over {name}" for name, (n, p) in tests.items() if self.can_test(n)
            ]
            means = f"{part.mutual_information:.4f} bits, {part.uncertainty_coefficient:.2%}"
            rows += [
                (
                    label,
                    f"{part.significant} of {part.languages} languages (q ≤ {self.alpha:g}); means "
                    f"{means}, d = {part.cohens_d:.3f}",
                ),
                (
                    "",
                    f"overall p = {', '.join(overall)}"
                    if overall
                    else "too few for an overall test",
                ),
                ("", f"the exact test finds a tie in {part.exact_significant}"),
            ]
            if small := part.too_small_to_measure:
                rows.append(
                    ("", f"in {small} the effect is there, but too small to measure in bits")
                )
        count = len(self.table)
        if "mantel_qvalue" in self.table:
            excess = f"mean excess {number(self.table['mantel_excess'].mean())}"
            rows.append(("Mantel test", f"{self.found('mantel')} of {count} languages; {excess}"))
        if "shared_sounds_qvalue" in self.table:
            without, with_stems = self.table[
                ["shared_sounds_z", "shared_sounds_z_with_stems"]
            ].mean()
            z = f"mean z {without:.1f}, and {with_stems:.1f} with stems"
            rows.append(
                ("shared sounds", f"{self.found('shared_sounds')} of {count} languages; {z}")
            )
        if self.measures != ("information",):
            rows.append(("within", "; ".join(self.held) or "nothing is held"))
        if self.overall:
            rows.append(("models", f"{self.protocol} protocol"))
        rows.append(("seed", str(self.seed)))
        rows += [
            row
            for row in next(iter(self.origins.values())).summary()
            if row[0] in ("form", "example")
        ]
        notes = self.table["note"].str.extract(f"({GPU_FAILED}.*)", expand=False).dropna()
        rows += [("note", note) for note in notes.head(1)]
        return rows + [("failed", f"{name}: {reason}") for name, reason in self.failed.items()]

    def preview(self) -> pd.DataFrame:
        shown = ["language", "n", "mutual_information", "qvalue", "exact_qvalue", "mantel_excess"]
        shown += ["mantel_qvalue", "shared_sounds_z", "shared_sounds_qvalue"]
        return self.table.filter(shown).head(120)

    def _main_measure(self) -> tuple[str, str]:
        """The label and the column of what the figures show."""
        if "information" in self.measures:
            return "Mutual information (bits per phone)", "mutual_information"
        if "shared_sounds_z" in self.table:
            return "Shared sounds, without stems (z)", "shared_sounds_z"
        return "Mantel correlation beyond the controls", "mantel_excess"

    def plot(self) -> Figure:
        from ... import plots

        if self.names_languages:
            return plots.interval_panels(self._named_estimates(), "")
        if "information" not in self.measures:
            label, column = self._main_measure()
            return plots.spread(self.table[column].to_numpy(), label, "Languages")
        measures = {
            "Mutual information (bits per phone)": "mutual_information",
            "Uncertainty coefficient": "uncertainty_coefficient",
        }
        return plots.densities(
            {label: _by_condition(self.table, name) for label, name in measures.items()}
        )

    def _named_estimates(self) -> dict[str, tuple[list[str], Floats]]:
        names = [f"{row.language} ({row.n:,})" for row in self.table.itertuples()]
        panels = {
            "Mantel excess": ["mantel_excess", "mantel_low", "mantel_high"],
            "Shared sounds, without stems (z)": ["shared_sounds_z"] * 3,
        }
        for suffix, label in reversed(CONDITIONS.items()):
            columns = [name + suffix for name in ("mutual_information", "low", "high")]
            panels[f"Bits saved, {label}"] = columns
        return {
            title: (names, self.table[columns].to_numpy(float))
            for title, columns in panels.items()
            if columns[0] in self.table
        }

    def plot_families(self) -> Figure:
        from ... import plots

        label, column = self._main_measure()
        groups = sorted(self.table.groupby("family"), key=lambda group: -len(group[1]))
        families = {
            f"{name or 'unknown'!s} ({len(rows)})": _by_condition(rows, column)
            for name, rows in groups
        }
        return plots.languages_by_family(families, label)


def _by_condition(table: pd.DataFrame, name: str) -> dict[str, Floats]:
    return {
        label: table[name + suffix].dropna().to_numpy()
        for suffix, label in CONDITIONS.items()
        if name + suffix in table
    }


def overall_test(table: pd.DataFrame, suffix: str, alpha: float, settings: Settings) -> Overall:
    rows = table.dropna(subset=f"pvalue{suffix}")
    estimates = rows[f"mutual_information{suffix}"]

    def test(values: pd.Series[float]) -> float:
        return doubled_upper_tail(values, settings.permutations, settings.seed).pvalue

    by_models, exactly = (rows[f"{test}qvalue{suffix}"] <= alpha for test in ("", "exact_"))
    families = estimates.groupby(rows["family"]).mean() if all(rows["family"]) else None
    return Overall(
        languages=len(rows),
        significant=int(by_models.sum()),
        exact_significant=int(exactly.sum()),
        too_small_to_measure=int((exactly & ~by_models).sum()),
        mutual_information=float(estimates.mean()),
        uncertainty_coefficient=float(rows[f"uncertainty_coefficient{suffix}"].mean()),
        cohens_d=float(rows[f"cohens_d{suffix}"].mean()),
        pvalue=test(estimates),
        families=None if families is None else len(families),
        family_pvalue=None if families is None else test(families),
    )
