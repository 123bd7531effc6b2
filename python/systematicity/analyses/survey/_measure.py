"""Measures some languages: each one's row of a survey."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from ..._errors import InputError
from ..._options import Distance, Protocol, SurveyMeasure, Within
from ..._resources import Resources
from ...lexicon import FromDesign, Lexicon, part_of_speech
from ...neural import on_device
from ..information import Experiment, LanguageModels, fit_models, summarize
from ..mantel import mantel
from ..shared_sounds import shared_sounds

LanguageRow = dict[str, Any]
#: A language's row, or why it has none.
Outcomes = dict[str, LanguageRow | str]
INFORMATION_FIELDS = (
    "entropy",
    "mutual_information",
    "uncertainty_coefficient",
    "cohens_d",
    "pvalue",
    "exact_pvalue",
)


@dataclass(frozen=True)
class Settings:
    protocol: Protocol
    permutations: int
    seed: int
    within: Within = "auto"
    unit: str | None = None
    center: bool = True
    distance: Distance = "levenshtein"
    measures: tuple[SurveyMeasure, ...] = get_args(SurveyMeasure)

    @property
    def trains(self) -> bool:
        return "information" in self.measures


def measure(
    lexicons: Mapping[str, Lexicon], settings: Settings, device: str, threads: int | None
) -> Outcomes:
    """Trains these languages together. One that fails does not stop the others."""
    outcomes: Outcomes = {}
    plans: dict[str, list[Experiment]] = {}
    tests: dict[str, LanguageRow] = {}
    for name, lexicon in lexicons.items():
        try:
            planned = _experiments(lexicon, settings) if settings.trains else []
            # Before the training, so that a column which is missing costs no time.
            tests[name] = _test_columns(lexicon, settings, threads)
            plans[name] = planned
        except InputError as error:
            outcomes[name] = str(error)
    if not settings.trains:
        return outcomes | {name: {"n": len(lexicons[name])} | tests[name] for name in plans}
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


def _experiments(lexicon: Lexicon, settings: Settings) -> list[Experiment]:
    return [
        Experiment.plan(lexicon, given, settings.protocol, settings.seed, unit=settings.unit)
        for given in dict.fromkeys([None, part_of_speech(lexicon)])
    ]


def _test_columns(lexicon: Lexicon, settings: Settings, threads: int | None) -> LanguageRow:
    options: dict[str, Any] = {"within": settings.within, "unit": settings.unit}
    options.update(seed=settings.seed, threads=threads)
    row, notes = LanguageRow(), list[str]()

    def add(name: str, test: FromDesign, **values: float) -> None:
        row[f"{name}_within"] = ", ".join(map(test.described, test.within))
        row.update({f"{name}_{column}": value for column, value in values.items()})
        notes.extend(note for note in test.origin.notes if note not in lexicon.origin.notes)

    if "mantel" in settings.measures:
        test = mantel(lexicon, center=settings.center, distance=settings.distance, **options)
        low, high = test.excess_interval
        add(
            "mantel",
            test,
            n=test.n,
            statistic=test.statistic,
            excess=test.excess,
            low=low,
            high=high,
            pvalue=test.pvalue,
        )
    if "shared_sounds" in settings.measures:
        try:
            sounds = shared_sounds(lexicon, **options)
            add(
                "shared_sounds",
                sounds,
                n=sounds.n,
                excess=sounds.excess,
                z=sounds.z,
                z_with_stems=sounds.z_with_stems,
                pvalue=sounds.pvalue,
            )
        except InputError as error:
            if not row:
                raise
            notes.append(f"Shared sounds were not tested. {error}")
    return row | {"note": " ".join(dict.fromkeys(notes))}


def _row(
    fits: list[LanguageModels], test: LanguageRow, settings: Settings, threads: int | None
) -> LanguageRow:
    experiment = fits[0].experiment
    row: LanguageRow = {"n": len(experiment.lexicon)}
    for suffix, fit in zip(("", "_given_pos"), fits, strict=False):
        result = summarize(fit, settings.permutations, threads)
        row |= {name + suffix: getattr(result, name) for name in INFORMATION_FIELDS}
        row[f"low{suffix}"], row[f"high{suffix}"] = result.interval
    return row | test | {"note": " ".join([*experiment.notes(), test["note"]]).strip()}
