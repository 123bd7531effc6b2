"""How many bits does meaning tell of form? Pimentel et al.'s (2019) mutual information."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..._errors import InputError, check_count
from ..._options import Protocol
from ..._resources import Resources, choose_seed, use_resources
from ..._result import INTERNAL, Result, Summary, number
from ..._types import Floats, Progress
from ...lexicon import FromLexicon, Lexicon, require_vectors, word_columns
from ...neural import FOLDS, Recipe, on_device
from ...phonology import spelled
from ...stats import bootstrap_interval, check_test, doubled_upper_tail, pvalue
from ..shared_sounds import exact_pvalue
from ._experiment import Experiment
from ._models import LanguageModels, fit_models

if TYPE_CHECKING:
    import torch
    from matplotlib.figure import Figure


TUNING_ROUNDS = 50
LEAST_REFITS = 19


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class InformationResult(Result, FromLexicon):
    """The result of `information`. With `given`, every figure is conditional on that column.

    Attributes:
        entropy: H(W), in bits per phone.
        conditional_entropy: H(W | V), the same when the meaning is known.
        mutual_information: Their difference.
        interval: A 95% bootstrap interval for it.
        uncertainty_coefficient: The mutual information as a share of the entropy.
        cohens_d: The mean of the words' gains over their standard deviation.
        pvalue: Twice the upper tail of the sign flips, or 1 for a negative estimate.
        exact_pvalue: The p of `shared_sounds` with stems, within `given`, on one word of each
            linked group. It finds ties that are too small to measure in bits.
        z: The estimate's distance from the flips' mean, in their standard deviations.
        null_estimates: With `null_refits`, the estimates on shuffled meanings.
        excess: With `null_refits`, this estimate less their mean.
        null_pvalue: With `null_refits`, the permutation p.
        n: The number of words that were scored.
        groups: The number of independent groups that they form.
        helped_folds: The folds, of ten, in which meaning helped. The others count no saving.
        permutations: The number of sign flips.
        given: The column that both models were told, if any.
        unit: The column of related words, if any.
        protocol: "default", "paper-folds" or "paper".
        tuned: Whether the models' settings were searched for.
        recipes: The settings of the models without meanings and with them.
        seed: The seed, which repeats the run.
        table: Each word's form, length, fold, entropy, conditional_entropy and information.
        models: The trained models, which `phonesthemes` and `word_scores` reuse.
    """

    title = "Mutual information of form and meaning"

    entropy: float
    conditional_entropy: float
    mutual_information: float
    interval: tuple[float, float]
    uncertainty_coefficient: float
    cohens_d: float
    pvalue: float
    exact_pvalue: float
    z: float
    null_estimates: Floats | None
    excess: float | None
    null_pvalue: float | None
    n: int
    groups: int
    helped_folds: int
    permutations: int
    given: str | None
    unit: str | None
    protocol: Protocol
    tuned: bool
    recipes: tuple[Recipe, Recipe]
    seed: int
    table: pd.DataFrame
    models: LanguageModels = field(metadata=INTERNAL)

    @property
    def positions(self) -> pd.DataFrame:
        """The held-out bits of each segment of each word. The end of a word is segment "#"."""
        experiment = self.models.experiment
        corpus, lexicon = experiment.corpus, experiment.lexicon
        rows = np.repeat(np.arange(len(lexicon)), corpus.steps)
        without, within = self.models.step_bits()
        table = pd.DataFrame(
            {
                **word_columns(lexicon, rows.tolist()),
                "position": np.arange(len(rows)) - corpus.starts[rows] + 1,
                "segment": [segment for form in lexicon.forms for segment in (*form, "#")],
                "bits": without,
                "conditional_bits": within,
                "information": without - within,
            }
        )
        return table[experiment.scored[rows]].reset_index(drop=True)

    def headline(self) -> Summary:
        given = f" | {self.given}" if self.given else ""
        low, high = self.interval
        estimate = f"{self.mutual_information:.4f} (95% interval {low:.4f} to {high:.4f})"
        if self.is_too_small_to_measure:
            estimate += ". The effect is there, but too small to measure in bits"
        return [(f"I(W; V{given})", estimate)]

    @property
    def is_too_small_to_measure(self) -> bool:
        """Whether the exact test finds a tie at the 5% level, and the models do not."""
        return self.exact_pvalue <= 0.05 < self.pvalue

    def summary(self) -> Summary:
        given, also = (f" | {self.given}", f", {self.given}") if self.given else ("", "")
        rows = [
            (f"H(W{given})", f"{self.entropy:.4f} bits per phone"),
            (f"H(W | V{also})", f"{self.conditional_entropy:.4f}"),
            *self.headline(),
            ("uncertainty", f"{self.uncertainty_coefficient:.2%}"),
            ("Cohen's d", f"{self.cohens_d:.3f}"),
            ("p", f"{number(self.pvalue)} ({self.permutations:,} sign flips, seed {self.seed})"),
            ("exact p", f"{number(self.exact_pvalue)} (shared sounds, stems included)"),
        ]
        if self.null_estimates is not None and self.null_pvalue is not None:
            refits = f"{len(self.null_estimates)} refits average {self.null_estimates.mean():.4f}"
            rows.append(
                ("shuffled", f"{refits}; excess {self.excess:.4f}, p = {number(self.null_pvalue)}")
            )
        models = f"{self.protocol} protocol, {'tuned' if self.tuned else 'untuned'}"
        if self.helped_folds < FOLDS:
            models += f"; meaning helped in {self.helped_folds} of {FOLDS} folds"
        linked = f", with each {self.unit} in one" if self.unit else ""
        rows += [("n", f"{self.n:,} words in {self.groups:,} groups{linked}"), ("models", models)]
        return rows + self.origin.summary()

    def plot(self) -> Figure:
        from ... import plots

        positions = self.positions.groupby("position")["information"].agg(["mean", "sem", "size"])
        common = positions[positions["size"] >= 30]
        return plots.information_by_position(*common.to_numpy().T)


def information(
    lexicon: Lexicon,
    *,
    given: str | None = None,
    unit: str | None = None,
    protocol: Protocol = "default",
    null_refits: int = 0,
    tune: bool | int = False,
    permutations: int = 100_000,
    device: str = "auto",
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> InformationResult:
    """Estimate the mutual information of form and meaning with LSTMs, on held-out words.

    Args:
        lexicon: At least 100 words.
        given: A column, such as "pos", that both models are told. Numbers are cut into ten bands.
        unit: A column of related words, such as "root". Each group stays in one fold.
        protocol: "paper" gives Pimentel et al.'s folds and model. "paper-folds" keeps our model.
        null_refits: Refits on shuffled meanings, for a permutation test: 0, or at least 19.
        tune: True for 50 rounds of search, or their number. A sixth of the words go unscored.
        permutations: The number of sign flips.
        device: "auto", "cpu", "cuda" or any other device of PyTorch.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        `mutual_information` in bits per phone, with its `interval`, the paper's `pvalue` and the
        more powerful `exact_pvalue`; the `entropy` and `conditional_entropy` that it is the
        difference of; and a `table` of each word's bits.

    Example:
        >>> import systematicity as sy
        >>> result = sy.information(sy.example().sampled(100, seed=0), given="pos", seed=0)
        >>> result.n, result.given
        (100, 'pos')

    Source:
        Pimentel et al. (2019), "Meaning to form: measuring systematicity as information".
    """
    permutations = check_test(permutations)
    if null_refits:
        check_count("null_refits", null_refits, LEAST_REFITS, 9999)
    rounds = TUNING_ROUNDS if tune is True else check_count("tune", tune or 0, 0, 1000)
    experiment = Experiment.plan(lexicon, given, protocol, choose_seed(seed), rounds > 0, unit)

    def fit(chosen: torch.device) -> LanguageModels:
        share, planned = rounds / (rounds + 2 + null_refits), experiment
        if rounds:
            planned = experiment.tuned(rounds, chosen, resources.part(0, share))
        return fit_models([planned], chosen, resources.part(share, 1), null_refits)[0]

    with use_resources("Training", threads, progress) as resources:
        models, notes = on_device(device, fit)
    result = summarize(models, permutations, threads)
    return replace(result, origin=result.origin.noting(notes))


def models_of(result: InformationResult, lexicon: Lexicon) -> LanguageModels:
    """The models behind a result, which must be this lexicon's."""
    if isinstance(result, InformationResult):
        fitted = result.models.lexicon
        if fitted.forms == lexicon.forms and np.array_equal(
            require_vectors(fitted), require_vectors(lexicon)
        ):
            return result.models
    raise InputError("fit must be the result of information(...) on this same lexicon.")


def summarize(models: LanguageModels, permutations: int, threads: int | None) -> InformationResult:
    experiment, lexicon, scored = models.experiment, models.lexicon, models.scored
    without, within = (bits[scored] for bits in models.word_bits())
    gains = without - within
    estimate = float(gains.mean())

    linked = experiment.groups if experiment.protocol == "default" else np.arange(len(lexicon))
    _, units = np.unique(linked[scored], return_inverse=True)
    totals, sizes = (np.bincount(units, weights).astype(np.float64) for weights in (gains, None))
    flips = doubled_upper_tail(totals, permutations, experiment.seed, threads)

    nulls = excess = null_pvalue = None
    if models.refits:
        nulls = np.array([refit.word_gains()[scored].mean() for refit in models.refits])
        excess = estimate - float(nulls.mean())
        null_pvalue = pvalue(np.r_[estimate, nulls], "greater", scale=1.0) if estimate > 0 else 1.0
    independent = experiment.design.one_of_each(experiment.groups, "linked to another word")
    origin = lexicon.select(scored, "reserved for tuning").origin
    return InformationResult(
        entropy=float(without.mean()),
        conditional_entropy=float(within.mean()),
        mutual_information=estimate,
        interval=bootstrap_interval(totals, sizes, experiment.seed, Resources(threads)),
        uncertainty_coefficient=estimate / float(without.mean()),
        cohens_d=estimate / float(gains.std(ddof=1)) if gains.any() else 0.0,
        pvalue=flips.pvalue if estimate > 0 else 1.0,
        exact_pvalue=exact_pvalue(independent, experiment.seed, Resources(threads)),
        z=flips.z,
        null_estimates=nulls,
        excess=excess,
        null_pvalue=null_pvalue,
        n=len(gains),
        groups=len(totals),
        helped_folds=sum(models.helped()),
        permutations=flips.permutations,
        given=experiment.given,
        unit=experiment.unit,
        protocol=experiment.protocol,
        tuned=not scored.all(),
        recipes=experiment.recipes,
        seed=experiment.seed,
        table=pd.DataFrame(
            {
                **word_columns(lexicon, np.flatnonzero(scored)),
                "form": list(map(spelled, compress(lexicon.forms, scored))),
                "length": lexicon.lengths[scored],
                "fold": experiment.folds[scored],
                "entropy": without,
                "conditional_entropy": within,
                "information": gains,
            }
        ),
        origin=origin.noting(experiment.notes()),
        models=replace(models, refits=()),
    )
