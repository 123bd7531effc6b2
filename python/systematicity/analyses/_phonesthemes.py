"""Which affixes are tied to meaning? Pimentel et al.'s (2019) search, with a sounder test."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
import pandas as pd

from .._arrays import number_labels
from .._errors import check_choice, check_count
from .._options import Side
from .._resources import Resources, choose_seed, resources
from .._result import INTERNAL, Result, Summary
from .._types import Floats, Indices, Progress, Reals
from ..lexicon._lexicon import MOST_WORDS, SYNONYM, Lexicon, check_lexicon
from ..lexicon._meanings import unit_vectors
from ..lexicon._origin import FromLexicon
from ..stats import subset_means
from ..stats._permutation import check_test, pvalue, qvalues
from ..stats._subsets import random_sums
from . import _groups
from ._experiment import LONGEST_FORM, Experiment, choose_device, part_of_speech
from ._fit import Fit, fit_models
from ._information import InformationResult, models_of

if TYPE_CHECKING:
    import torch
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


@dataclass(frozen=True)
class Affix:
    label: str
    side: Side
    length: int
    rows: Indices


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PhonesthemeResult(Result, FromLexicon):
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
        fit: A result of `information` on this lexicon, whose models, folds and `given` are reused.
        given: A column to control for, or None. "auto" is part of speech, where there is one.
        lengths: The affixes' lengths in segments.
        sides: "prefix", "suffix" or both.
        min_words: Rarer affixes are not tested.
        permutations: The number of random sets of words.
        alpha: The false discovery rate.
        device: As for `information`.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.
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
    forwards = None if fit is None else models_of(fit, lexicon)
    if forwards:
        experiment = forwards.experiment
    else:
        experiment = Experiment.plan(
            lexicon, part_of_speech(lexicon) if given == "auto" else given, "default", seed
        )
    counted = np.flatnonzero(experiment.scored & lexicon.is_distinct())
    affixes = _affixes(lexicon, counted, lengths, sides, min_words)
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
        rows: dict[str, dict[str, Any]] = {}
        for side, length in dict.fromkeys((affix.side, affix.length) for affix in affixes):
            alike = [affix for affix in affixes if (affix.side, affix.length) == (side, length)]
            models = forwards if side == "prefix" else fitted[-1]
            rows |= _test(
                alike, models, counted, units, permutations, seed, chosen, Resources(threads)
            )
            granted.tell(0.9 + 0.1 * len(rows) / len(affixes))

    table = pd.DataFrame([rows[affix.label] for affix in affixes], columns=list(COLUMNS))
    table["pvalue"] = table[["paper_pvalue", "swap_pvalue"]].max(axis=1)
    table["qvalue"] = qvalues(table["pvalue"])
    table["significant"] = table["qvalue"] <= alpha
    table = table.astype(COLUMNS).sort_values(["pvalue", "score"], ascending=[True, False])
    origin = lexicon.select(experiment.scored, "reserved for tuning").origin.without(
        (lexicon.words[row] for row in np.flatnonzero(experiment.scored & ~lexicon.is_distinct())),
        SYNONYM,
    )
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
        members=tuple(affixes[place].rows for place in table.index),
        origin=origin,
    )


def _affixes(
    lexicon: Lexicon,
    counted: Indices,
    lengths: Sequence[int],
    sides: Sequence[Side],
    min_words: int,
) -> list[Affix]:
    """Of affixes with the same words, the longest."""
    forms, by_words = [lexicon.forms[row] for row in counted], {}
    for side in sides:
        for length in lengths:
            for label, places in _groups.by_affix(forms, length, side).items():
                if len(places) >= min_words:
                    by_words[places.tobytes()] = Affix(label, side, length, counted[places])
    return list(by_words.values())


def _test(
    affixes: Sequence[Affix],
    fit: Fit,
    counted: Indices,
    units: Reals,
    permutations: int,
    seed: int,
    device: torch.device,
    granted: Resources,
) -> dict[str, dict[str, Any]]:
    """The rows of affixes that have one side and one length."""
    from ..neural._model import onset_bits

    experiment, length = fit.experiment, affixes[0].length
    corpus, lexicon = experiment.corpus, experiment.lexicon
    long_enough = counted[corpus.steps[counted] > length]
    gains = np.subtract(*fit.step_bits())[
        corpus.starts[long_enough, None] + np.arange(length)
    ].mean(axis=1)
    places = [np.searchsorted(long_enough, affix.rows) for affix in affixes]
    paper = subset_means(
        gains, places, permutations=permutations, seed=seed, threads=granted.threads
    )

    classes = np.zeros(len(lexicon), int) if experiment.classes is None else experiment.classes
    cells = number_labels(
        zip(experiment.folds[counted].tolist(), classes[counted].tolist(), strict=True)
    )
    onsets = [corpus.stream[corpus.starts[affix.rows[0]] + 1 :][:length] for affix in affixes]
    return {
        affix.label: {
            "affix": affix.label,
            "side": affix.side,
            "count": len(affix.rows),
            "score": paper.statistic[index],
            "examples": _groups.examples(lexicon, affix.rows, gains[places[index]]),
            "neighbours": _neighbours(lexicon, units, counted, affix.rows, gains[places[index]]),
            "paper_pvalue": paper.pvalue[index],
            "swap_pvalue": _swap_test(
                -bits[counted],
                cells,
                np.searchsorted(counted, affix.rows),
                permutations,
                seed,
                granted,
            ),
        }
        for index, (affix, bits) in enumerate(
            zip(affixes, onset_bits(fit.conditional, onsets, device), strict=True)
        )
    }


def _swap_test(
    scores: Floats, cells: Indices, own: Indices, permutations: int, seed: int, granted: Resources
) -> float:
    """Is the affix likelier under its own words' meanings than under others'?

    `scores` is its log-probability under each meaning. Centring them in each fold and class
    removes the affix's base rate, on which the models may err.
    """
    centred = scores - (np.bincount(cells, scores) / np.bincount(cells))[cells]
    null = random_sums(centred[:, None], [len(own)], permutations, seed, granted)[len(own)]
    # The affix's words train each other's models, which can double the variance.
    observed = centred[own].sum() / math.sqrt(2)
    return pvalue(np.r_[observed, null], "greater", scale=float(np.abs(scores).max()) * len(own))


def _neighbours(
    lexicon: Lexicon, units: Reals, counted: Indices, members: Indices, gains: Floats
) -> str:
    """The words without the affix that lie nearest the meaning of its better half."""
    shared = units[members[gains >= np.median(gains)]].sum(axis=0)
    others = np.setdiff1d(counted, members, assume_unique=True)
    return _groups.examples(lexicon, others, np.asarray(units @ shared, np.float64)[others])
