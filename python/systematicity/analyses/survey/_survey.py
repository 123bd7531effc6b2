"""Is systematicity found across languages? Pimentel et al.'s (2019) section 5.2."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ..._errors import InputError, check_count, refuse_together, sample
from ..._options import Protocol, Within
from ..._resources import choose_seed, use_resources
from ..._result import Result, Summary, number
from ..._types import FilePath, Floats, Progress
from ...lexicon import MOST_WORDS, Lexicon, Origin, require_vectors
from ...neural import GPU_FAILED
from ...stats import check_level, check_test, doubled_upper_tail, qvalues
from ..information import LEAST_WORDS, check_protocol
from ._measure import Outcomes, Settings
from ._saved import save_row, saved_path, saved_row
from ._scheduling import schedule

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CONDITIONS = {"": "no control", "_given_pos": "given part of speech"}


@dataclass(frozen=True)
class Overall:
    """One condition across languages. The p-values are twice the upper tail of sign flips."""

    languages: int
    significant: int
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
        protocol: The language models' protocol.
        within: What the Mantel tests were asked to hold.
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
        tables = {name: origin.left_out_table() for name, origin in self.origins.items()}
        return pd.concat(tables, names=["language"]).reset_index(0).reset_index(drop=True)

    def summary(self) -> Summary:
        rows = []
        for label, part in self.overall.items():
            families = (
                ""
                if part.family_pvalue is None
                else f", {number(part.family_pvalue)} over {part.families} families"
            )
            means = f"{part.mutual_information:.4f} bits, {part.uncertainty_coefficient:.2%}"
            rows += [
                (
                    label,
                    f"{part.significant} of {part.languages} languages (q ≤ {self.alpha:g}); means "
                    f"{means}, d = {part.cohens_d:.3f}",
                ),
                ("", f"overall p = {number(part.pvalue)} over languages{families}"),
            ]
        found = int((self.table["mantel_qvalue"] <= self.alpha).sum())
        excess = number(float(self.table["mantel_excess"].mean()))
        rows += [
            ("Mantel test", f"{found} of {len(self.table)} languages; mean excess {excess}"),
            ("within", "; ".join(self.table["mantel_within"].unique()) or "nothing is held"),
            ("models", f"{self.protocol} protocol, seed {self.seed}"),
        ]
        rows += [
            row
            for row in next(iter(self.origins.values())).summary()
            if row[0] in ("form", "example")
        ]
        notes = self.table["note"].str.extract(f"({GPU_FAILED}.*)", expand=False).dropna()
        rows += [("note", note) for note in notes.head(1)]
        return rows + [("failed", f"{name}: {reason}") for name, reason in self.failed.items()]

    def preview(self) -> pd.DataFrame:
        shown = ["language", "n", "entropy", "mutual_information", "qvalue"]
        return self.table[[*shown, "mantel_excess", "mantel_qvalue"]].head(120)

    def plot(self) -> Figure:
        from ... import plots

        measures = {
            "Mutual information (bits per phone)": "mutual_information",
            "Uncertainty coefficient": "uncertainty_coefficient",
        }
        return plots.densities(
            {label: _by_condition(self.table, name) for label, name in measures.items()}
        )

    def plot_families(self) -> Figure:
        from ... import plots

        groups = sorted(self.table.groupby("family"), key=lambda group: -len(group[1]))
        families = {
            f"{name or 'unknown'!s} ({len(rows)})": _by_condition(rows, "mutual_information")
            for name, rows in groups
        }
        return plots.languages_by_family(families, "Mutual information (bits per phone)")


def _by_condition(table: pd.DataFrame, name: str) -> dict[str, Floats]:
    return {
        label: table[name + suffix].dropna().to_numpy()
        for suffix, label in CONDITIONS.items()
        if name + suffix in table
    }


def survey(
    lexicons: Mapping[str, Lexicon],
    *,
    out: FilePath | None = None,
    exclude: Iterable[str] = (),
    equalize: bool | int = False,
    protocol: Protocol = "default",
    within: Within = "auto",
    unit: str | None = None,
    center: bool = True,
    permutations: int = 100_000,
    alpha: float = 0.05,
    device: str = "auto",
    scheduler: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> SurveyResult:
    """Estimate mutual information, with and without part of speech, and the Mantel excess.

    Args:
        lexicons: By language, as `read_lexicons` gives them.
        out: A folder where each language is saved as it finishes. A run with the same inputs and
            settings, the seed included, takes up from there.
        exclude: Languages to leave out.
        equalize: Sample each language down to this many words, or for True to the smallest's.
        protocol: As for `information`.
        within: What the Mantel test holds, as for `mantel`.
        unit: A column of related words, as for `mantel` and `information`.
        center: Whether the Mantel test centres each language's vectors.
        permutations: The number of sign flips.
        alpha: The false discovery rate across languages.
        device: As for `information`.
        scheduler: The address of a Dask scheduler, whose workers then do the training.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        A result with a row of `table` for each language, the tests across languages in `overall`,
        and the reasons in `failed` for any language that has no row.

    Example:
        >>> import systematicity as sy
        >>> result = sy.survey({"English": sy.example().sampled(100, seed=0)}, seed=0)
        >>> result.table.mantel_within.tolist()
        ['length, pos']

    Source:
        Pimentel et al. (2019), "Meaning to form: measuring systematicity as information".
    """
    check_protocol(protocol, unit)
    if scheduler is not None:
        refuse_together("scheduler", "Each of its workers uses one thread.", threads=threads)
    check_level(alpha)
    # Every language reads it, and it names their saved rows.
    within = within if within is None or isinstance(within, str) else list(within)
    settings = Settings(
        protocol, check_test(permutations), choose_seed(seed), within, unit, bool(center)
    )
    chosen, words = _choose(lexicons, exclude, equalize, settings.seed)
    checksums = {name: lexicon.checksum() for name, lexicon in chosen.items()}
    paths = {}
    if out is not None:
        paths = {name: saved_path(Path(out), checksums[name], settings) for name in chosen}
    outcomes: Outcomes = {name: kept for name, path in paths.items() if (kept := saved_row(path))}
    outcomes |= {
        name: f"It has under {words:,} words."
        for name in chosen
        if words and len(chosen[name]) < words
    }
    remaining = {name: lexicon for name, lexicon in chosen.items() if name not in outcomes}
    with use_resources("Languages", threads, progress) as resources:
        for finished in schedule(remaining, settings, device, resources, scheduler):
            for name, row in finished.items():
                if paths and not isinstance(row, str):
                    save_row(paths[name], name, row)
            outcomes |= finished
            resources.tell(len(outcomes.keys() & remaining) / len(remaining))

    failed = {name: reason for name in chosen if isinstance(reason := outcomes[name], str)}
    if len(failed) == len(chosen):
        raise InputError(
            "No language could be measured. {}: {}".format(*next(iter(failed.items())))
        )
    table = pd.DataFrame(
        {"language": name, "family": lexicon.language.family or "", **row}
        for name, lexicon in chosen.items()
        if not isinstance(row := outcomes[name], str)
    )
    for name in [column for column in table.columns if "pvalue" in column]:
        table.insert(
            list(table.columns).index(name) + 1,
            name.replace("pvalue", "qvalue"),
            qvalues(table[name]),
        )
    return SurveyResult(
        table=table,
        overall={
            label: _overall(table, suffix, alpha, settings)
            for suffix, label in CONDITIONS.items()
            if f"pvalue{suffix}" in table
        },
        failed=failed,
        origins={name: lexicon.origin for name, lexicon in chosen.items()},
        checksums=checksums,
        words=words,
        alpha=alpha,
        **asdict(settings),
    )


def _choose(
    lexicons: Mapping[str, Lexicon], exclude: Iterable[str], equalize: bool | int, seed: int
) -> tuple[dict[str, Lexicon], int | None]:
    if not isinstance(lexicons, Mapping):
        raise InputError("survey takes a dict of lexicons by language, as read_lexicons gives.")
    excluded = {exclude} if isinstance(exclude, str) else set(exclude)
    if unknown := sorted(excluded - set(lexicons)):
        raise InputError(
            f"There is no language {sample(unknown)} to exclude, among {sample(lexicons, 20)}."
        )
    chosen = {name: lexicon for name, lexicon in lexicons.items() if name not in excluded}
    if not chosen:
        raise InputError("No language is left to survey.")
    for lexicon in chosen.values():
        require_vectors(lexicon)
    if equalize is False or equalize is None:
        return chosen, None
    smallest = min(
        (size for size in map(len, chosen.values()) if size >= LEAST_WORDS), default=LEAST_WORDS
    )
    words = (
        smallest if equalize is True else check_count("equalize", equalize, LEAST_WORDS, MOST_WORDS)
    )
    return {name: lexicon.sampled(words, seed) for name, lexicon in chosen.items()}, words


def _overall(table: pd.DataFrame, suffix: str, alpha: float, settings: Settings) -> Overall:
    rows = table.dropna(subset=f"pvalue{suffix}")
    estimates = rows[f"mutual_information{suffix}"]

    def test(values: pd.Series[float]) -> float:
        return doubled_upper_tail(values, settings.permutations, settings.seed).pvalue

    families = estimates.groupby(rows["family"]).mean() if all(rows["family"]) else None
    return Overall(
        languages=len(rows),
        significant=int((rows[f"qvalue{suffix}"] <= alpha).sum()),
        mutual_information=float(estimates.mean()),
        uncertainty_coefficient=float(rows[f"uncertainty_coefficient{suffix}"].mean()),
        cohens_d=float(rows[f"cohens_d{suffix}"].mean()),
        pvalue=test(estimates),
        families=None if families is None else len(families),
        family_pvalue=None if families is None else test(families),
    )
