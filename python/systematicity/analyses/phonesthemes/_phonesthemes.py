"""Which affixes are tied to meaning? Pimentel et al.'s (2019) search, with a sounder test."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, get_args

import numpy as np
import pandas as pd

from ..._errors import InputError, check_choice, check_count
from ..._options import Side
from ..._resources import Resources, choose_seed, use_resources
from ..._result import INTERNAL, Result, Summary
from ..._types import Indices, Progress
from ...lexicon import (
    MOST_WORDS,
    Design,
    FromDesign,
    Lexicon,
    part_of_speech,
    require_vectors,
    unit_vectors,
)
from ...neural import on_device
from ...stats import Shuffling, check_level, check_test, findings, qvalues
from ..information import (
    LONGEST_MODELLED_FORM,
    Experiment,
    InformationResult,
    LanguageModels,
    fit_models,
    models_of,
)
from ._affixes import AffixRow, AffixTests, common_affixes

if TYPE_CHECKING:
    import torch
    from matplotlib.figure import Figure

AFFIX_COLUMNS = {
    "affix": str,
    "side": str,
    "count": int,
    "score": float,
    "pvalue": float,
    "qvalue": float,
    "significant": bool,
    "examples": str,
    "neighbours": str,
    "paper_pvalue": float,
    "swap_pvalue": float,
    "low": float,
    "high": float,
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PhonesthemeResult(Result, FromDesign):
    """The result of `phonesthemes`.

    Attributes:
        table: Each affix's side, count, score in bits, pvalue, qvalue, significant, examples
            and neighbours. Its pvalue is the larger of paper_pvalue and swap_pvalue. The
            score's 95% interval is from low to high.
        tested: The number of affixes that were tested.
        n: The number of words that counted.
        lengths: The affixes' lengths in segments.
        min_words: The fewest words that a tested affix has.
        given: The column that the models were told, if any.
        permutations: The number of random sets of words.
        alpha: The false discovery rate.
        seed: The seed, which repeats the run.
        counted: The rows of the lexicon that counted.
        models: The models that read words forwards.
        members: The rows of the lexicon that have each affix of the table.
    """

    title = "Phonesthemes"

    table: pd.DataFrame
    tested: int
    n: int
    lengths: tuple[int, ...]
    min_words: int
    given: str | None
    permutations: int
    alpha: float
    seed: int
    counted: Indices = field(metadata=INTERNAL)
    models: LanguageModels = field(metadata=INTERNAL)
    members: tuple[Indices, ...] = field(metadata=INTERNAL)

    def headline(self) -> Summary:
        return [("phonesthemes", self._found())]

    def _found(self) -> str:
        return findings(int(self.table["significant"].sum()), self.tested, self.alpha, "affixes")

    def summary(self) -> Summary:
        lengths = " or ".join(map(str, self.lengths))
        return [
            ("found", self._found()),
            ("affixes", f"{lengths} segments, in at least {self.min_words} of {self.n:,} words"),
            ("given", self.given or "nothing"),
            ("random sets", f"{self.permutations:,}, seed {self.seed}"),
            *self.design_summary(),
            *self.origin.summary(),
        ]

    def preview(self) -> pd.DataFrame:
        shown = self.table.head(max(5, min(30, int(self.table["significant"].sum()))))
        return shown[["affix", "count", "score", "pvalue", "qvalue", "examples", "neighbours"]]

    def plot(self) -> Figure:
        from ... import plots

        top = self.table.head(15).sort_values("score", ascending=False)
        labels = top["affix"] + np.where(top["significant"], " *", "")
        return plots.intervals(
            (labels + top["count"].map(" ({:,})".format).astype(str)).tolist(),
            top[["score", "low", "high"]].to_numpy(),
            f"Bits per phone saved by meaning (95% interval; * q ≤ {self.alpha:g})",
        )


def phonesthemes(
    lexicon: Lexicon,
    *,
    fit: InformationResult | None = None,
    given: str | None = "auto",
    unit: str | None = None,
    lengths: Sequence[int] = (2, 3),
    sides: Sequence[Side] = ("prefix", "suffix"),
    min_words: int = 21,
    permutations: int = 100_000,
    alpha: float = 0.05,
    device: str = "auto",
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> PhonesthemeResult:
    """Find the prefixes and suffixes that meaning helps to predict.

    Args:
        lexicon: The words. Models train on all, and tests count each word and each vector once.
        fit: A result of `information` on this lexicon, whose models and folds are reused. A `given`
            or `unit` that it was not fitted with is refused.
        given: A column to control for, or None. "auto" is part of speech, where there is one.
            The swap test also holds length.
        unit: A column of related words, such as "root". Each group stays in one fold, and counts
            once.
        lengths: The affixes' lengths in segments.
        sides: "prefix", "suffix" or both.
        min_words: Rarer affixes are not tested.
        permutations: The number of random sets of words.
        alpha: The false discovery rate.
        device: As for `information`.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        A result whose `table` has each affix's `score` in bits, `pvalue`, `qvalue`, `significant`,
        `examples`, and the `neighbours` that hint at its meaning.

    Example:
        >>> import systematicity as sy
        >>> words = sy.example().sampled(100, seed=0)
        >>> result = sy.phonesthemes(words, lengths=[1], sides=["prefix"], min_words=8, seed=0)
        >>> "s-" in set(result.table.affix)
        True

    Source:
        Pimentel et al. (2019), "Meaning to form: measuring systematicity as information". The
        swap test is this package's.
    """
    require_vectors(lexicon)
    permutations, seed = check_test(permutations), choose_seed(seed)
    lengths = tuple(
        sorted(
            {
                check_count("lengths", size, 1, LONGEST_MODELLED_FORM)
                for size in np.ravel(lengths).tolist()
            }
        )
    )
    sides = list(dict.fromkeys(np.array(sides, object).flat))
    for side in sides:
        check_choice("sides", side, get_args(Side))
    min_words = check_count("min_words", min_words, 2, MOST_WORDS)
    check_level(alpha)
    control = part_of_speech(lexicon) if given == "auto" else given
    forwards = None if fit is None else models_of(fit, lexicon)
    if forwards:
        experiment = forwards.experiment
        _check_fitted_with(
            "given", experiment.given, experiment.given if given == "auto" else given
        )
        _check_fitted_with("unit", experiment.unit, unit or experiment.unit)
    else:
        experiment = Experiment.plan(lexicon, control, "default", seed, unit=unit)
    held = list(filter(None, ["length", control, experiment.given]))
    design = Design.of(lexicon, within=held, unit=experiment.unit)
    design = design.without(np.flatnonzero(~experiment.scored), "reserved for tuning")
    counted, shuffling = design.rows, Shuffling(permutations, seed, design.strata)
    affixes = common_affixes(lexicon, counted, lengths, sides, min_words)
    vectors = unit_vectors(require_vectors(lexicon))
    vectors -= vectors[counted].mean(axis=0)

    def test(chosen: torch.device) -> tuple[LanguageModels, dict[str, AffixRow]]:
        has_suffixes = any(affix.side == "suffix" for affix in affixes)
        models = _models_by_side(experiment, forwards, has_suffixes, chosen, resources.part(0, 0.9))
        tests, testing = AffixTests(counted, vectors, shuffling, chosen), resources.part(0.9, 1)
        rows: dict[str, AffixRow] = {}
        for side in dict.fromkeys(affix.side for affix in affixes):
            alike = [affix for affix in affixes if affix.side == side]
            part = testing.part(len(rows) / len(affixes), (len(rows) + len(alike)) / len(affixes))
            rows |= tests.table_rows(alike, models[side], part)
        return models["prefix"], rows

    with use_resources("Phonesthemes", threads, progress) as resources:
        (models, rows), notes = on_device(device, test)

    table = pd.DataFrame([rows[affix.label] for affix in affixes], columns=list(AFFIX_COLUMNS))
    table["pvalue"] = table[["paper_pvalue", "swap_pvalue"]].max(axis=1)
    table["qvalue"] = qvalues(table["pvalue"])
    table["significant"] = table["qvalue"] <= alpha
    table = table.astype(AFFIX_COLUMNS).sort_values(["pvalue", "score"], ascending=[True, False])
    return PhonesthemeResult(
        table=table.reset_index(drop=True),
        tested=len(affixes),
        n=len(counted),
        lengths=lengths,
        min_words=min_words,
        given=experiment.given,
        permutations=permutations,
        alpha=alpha,
        seed=seed,
        models=models,
        counted=counted,
        members=tuple(affixes[place].rows for place in table.index),
        origin=design.words.origin.noting(notes),
        **design.settings,
    )


def _models_by_side(
    experiment: Experiment,
    forwards: LanguageModels | None,
    has_suffixes: bool,
    device: torch.device,
    resources: Resources,
) -> dict[Side, LanguageModels]:
    """Trains those that are still needed. Suffixes are the onsets of words read backwards."""
    needed: dict[Side, Experiment] = {}
    if forwards is None:
        needed["prefix"] = experiment
    if has_suffixes:
        needed["suffix"] = experiment.reversed()
    models = dict(zip(needed, fit_models(list(needed.values()), device, resources), strict=True))
    if forwards is not None:
        models["prefix"] = forwards
    return models


def _check_fitted_with(option: str, fitted: str | None, wanted: str | None) -> None:
    if wanted != fitted:
        raise InputError(
            f"{option}={wanted!r} cannot be used with a fit that has {option}={fitted!r}. Pass "
            f"{option}={wanted!r} to information too, or leave fit out."
        )
