"""Measures some languages: each one's row of a survey."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..._errors import InputError
from ..._options import Protocol, Within
from ..._resources import Resources
from ...lexicon import Lexicon, part_of_speech
from ...neural import on_device
from ..information import Experiment, LanguageModels, fit_models, summarize
from ..mantel import mantel

LanguageRow = dict[str, Any]
#: A language's row, or why it has none.
Outcomes = dict[str, LanguageRow | str]
MEASURES = ("entropy", "mutual_information", "uncertainty_coefficient", "cohens_d", "pvalue")


@dataclass(frozen=True)
class Settings:
    protocol: Protocol
    permutations: int
    seed: int
    within: Within = "auto"
    unit: str | None = None
    center: bool = True


def measure(
    lexicons: Mapping[str, Lexicon], settings: Settings, device: str, threads: int | None
) -> Outcomes:
    """Trains these languages together. One that fails does not stop the others."""
    outcomes: Outcomes = {}
    plans: dict[str, list[Experiment]] = {}
    tests: dict[str, LanguageRow] = {}
    for name, lexicon in lexicons.items():
        try:
            conditions = dict.fromkeys([None, part_of_speech(lexicon)])
            planned = [
                Experiment.plan(
                    lexicon, given, settings.protocol, settings.seed, unit=settings.unit
                )
                for given in conditions
            ]
            # Before the training, so that a column which is missing costs no time.
            tests[name] = _mantel_columns(lexicon, settings, threads)
            plans[name] = planned
        except InputError as error:
            outcomes[name] = str(error)
    try:
        experiments = [experiment for planned in plans.values() for experiment in planned]
        trained, notes = on_device(
            device, lambda chosen: fit_models(experiments, chosen, Resources(threads))
        )
    except (InputError, RuntimeError, MemoryError) as error:
        return outcomes | dict.fromkeys(plans, f"Training failed: {error!r}")
    fits = iter(trained)
    for name, planned in plans.items():
        tests[name]["note"] = " ".join([tests[name]["note"], *notes])
        try:
            outcomes[name] = _row([next(fits) for _ in planned], tests[name], settings, threads)
        except InputError as error:
            outcomes[name] = str(error)
    return outcomes


def _mantel_columns(lexicon: Lexicon, settings: Settings, threads: int | None) -> LanguageRow:
    test = mantel(
        lexicon,
        within=settings.within,
        unit=settings.unit,
        center=settings.center,
        seed=settings.seed,
        threads=threads,
    )
    return {
        "mantel_within": ", ".join(map(test.described, test.within)),
        "mantel_statistic": test.statistic,
        "mantel_excess": test.excess,
        "mantel_low": test.excess_interval[0],
        "mantel_high": test.excess_interval[1],
        "mantel_pvalue": test.pvalue,
        "note": " ".join(note for note in test.origin.notes if note not in lexicon.origin.notes),
    }


def _row(
    fits: list[LanguageModels], test: LanguageRow, settings: Settings, threads: int | None
) -> LanguageRow:
    experiment = fits[0].experiment
    row: LanguageRow = {"n": len(experiment.lexicon)}
    for suffix, fit in zip(("", "_given_pos"), fits, strict=False):
        result = summarize(fit, settings.permutations, threads)
        row |= {name + suffix: getattr(result, name) for name in MEASURES}
        row[f"low{suffix}"], row[f"high{suffix}"] = result.interval
    return row | test | {"note": " ".join([*experiment.notes(), test["note"]]).strip()}
