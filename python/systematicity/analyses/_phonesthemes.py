"""Which affixes are tied to meaning? Pimentel et al.'s (2019) search, with a sounder test."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, get_args

import numpy as np
import pandas as pd

from .._errors import InputError, check_choice, check_count
from .._options import Side
from .._resources import choose_seed, resources
from .._result import INTERNAL, Result, Summary
from .._sources import Shuffling
from .._types import Indices, Progress
from ..lexicon._design import Design, FromDesign, part_of_speech
from ..lexicon._lexicon import MOST_WORDS, Lexicon, check_lexicon
from ..lexicon._meanings import unit_vectors
from ..stats._permutation import check_test, qvalues
from . import _groups
from ._affixes import Row, affix_rows, common_affixes
from ._experiment import LONGEST_FORM, Experiment, choose_device
from ._fit import Fit, fit_models
from ._information import InformationResult, models_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMNS = {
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
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PhonesthemeResult(Result, FromDesign):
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
    #: The rows of the lexicon that the tests counted.
    counted: Indices = field(metadata=INTERNAL)
    #: The models that read words forwards, and the words of each row of the table.
    fit: Fit = field(metadata=INTERNAL)
    members: tuple[Indices, ...] = field(metadata=INTERNAL)

    def summary(self) -> Summary:
        lengths = " or ".join(map(str, self.lengths))
        return [
            (
                "found",
                _groups.findings(
                    int(self.table["significant"].sum()), self.tested, self.alpha, "affixes"
                ),
            ),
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
        from .. import plots

        top = self.table.head(15).sort_values("score", ascending=False)
        labels = top["affix"] + np.where(top["significant"], " *", "")
        return plots.bars(
            dict(zip(labels, top["score"], strict=True)),
            f"Bits per phone saved by meaning (* q ≤ {self.alpha:g})",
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
        lexicon: The words. Models train on all, and tests count one word for each vector.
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
    """
    check_lexicon(lexicon)
    permutations, seed = check_test(permutations), choose_seed(seed)
    lengths = tuple(
        sorted(
            {check_count("lengths", size, 1, LONGEST_FORM) for size in np.ravel(lengths).tolist()}
        )
    )
    sides = list(dict.fromkeys(np.array(sides, object).flat))
    for side in sides:
        check_choice("sides", side, get_args(Side))
    min_words = check_count("min_words", min_words, 2, MOST_WORDS)
    _groups.check_level(alpha)
    control = part_of_speech(lexicon) if given == "auto" else given
    forwards = None if fit is None else models_of(fit, lexicon)
    if forwards:
        experiment = forwards.experiment
        _check_fitted_with(
            "given", experiment.given, experiment.given if given == "auto" else given
        )
        _check_fitted_with("unit", experiment.design.unit, unit or experiment.design.unit)
    else:
        experiment = Experiment.plan(lexicon, control, "default", seed, unit=unit)
    held = list(filter(None, ["length", control, experiment.given]))
    design = Design.of(lexicon, within=held, unit=experiment.design.unit)
    design = design.without(np.flatnonzero(~experiment.scored), "reserved for tuning")
    counted, shuffling = design.rows, Shuffling(permutations, seed, design.strata)
    affixes = common_affixes(lexicon, counted, lengths, sides, min_words)
    chosen = choose_device(device)

    with resources("Phonesthemes", threads, progress) as granted:
        needed = [experiment] * (forwards is None)
        needed += [replace(experiment, backwards=True)] * any(
            affix.side == "suffix" for affix in affixes
        )
        fitted = fit_models(needed, chosen, granted.part(0, 0.9))
        forwards = forwards or fitted[0]
        units = unit_vectors(lexicon.vectors)
        units -= units[counted].mean(axis=0)
        rows: dict[str, Row] = {}
        for side in dict.fromkeys(affix.side for affix in affixes):
            alike = [affix for affix in affixes if affix.side == side]
            models = forwards if side == "prefix" else fitted[-1]
            shares = (
                0.9 + 0.1 * done / len(affixes) for done in (len(rows), len(rows) + len(alike))
            )
            part = granted.part(*shares)
            rows |= affix_rows(alike, models, counted, units, shuffling, chosen, part)

    table = pd.DataFrame([rows[affix.label] for affix in affixes], columns=list(COLUMNS))
    table["pvalue"] = table[["paper_pvalue", "swap_pvalue"]].max(axis=1)
    table["qvalue"] = qvalues(table["pvalue"])
    table["significant"] = table["qvalue"] <= alpha
    table = table.astype(COLUMNS).sort_values(["pvalue", "score"], ascending=[True, False])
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
        fit=forwards,
        counted=counted,
        members=tuple(affixes[place].rows for place in table.index),
        origin=design.words.origin,
        **design.settings,
    )


def _check_fitted_with(option: str, fitted: str | None, wanted: str | None) -> None:
    if wanted != fitted:
        raise InputError(
            f"{option}={wanted!r} cannot be used with a fit that has {option}={fitted!r}. Pass "
            f"{option}={wanted!r} to information too, or leave fit out."
        )
