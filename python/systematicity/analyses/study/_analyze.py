"""Runs the parts of a study."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, get_args

from ..._errors import InputError, MissingExtraError, check_choice, refuse_together
from ..._options import Distance, StudyMeasure
from ..._resources import choose_seed, use_resources
from ..._result import Result
from ...lexicon import Lexicon, Meaning, check_lexicon, part_of_speech, require_vectors
from ...neural import choose_device
from ...phonology import EditCosts
from ...stats import Shuffling, check_test
from ..cohesion import cohesion
from ..information import information
from ..local_mantel import local_mantel
from ..mantel import Comparison, design_under
from ..phonesthemes import phonesthemes
from ..shared_sounds import shared_sounds
from ..symbolism import symbolism
from ..word_scores import word_scores
from ._controls import Controlled
from ._profile import Profile
from ._ratings import Ratings, rated
from ._result import Study, gpu_notes

Part = TypeVar("Part", bound=Result)
#: The measures that can take their meanings from columns.
WITHOUT_VECTORS = ("mantel", "words")


def analyze(
    lexicon: Lexicon,
    *,
    measures: Sequence[StudyMeasure] | None = None,
    meaning: Meaning | None = None,
    item: str | None = None,
    ratings: Ratings = (),
    distance: Distance | EditCosts = "levenshtein",
    unit: str | None = None,
    center: bool = True,
    permutations: int = 9999,
    device: str = "auto",
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = False,
    on_result: Callable[[Result], object] | None = None,
) -> Study:
    """Run every analysis at its defaults.

    Args:
        lexicon: The words.
        measures: Any of "mantel", "shared_sounds", "cohesion", "local", "information",
            "phonesthemes" and "words". By default, all that the meanings allow.
        meaning: Columns or a matrix in place of the vectors, as for `mantel`. Only "mantel" and
            "words" can use them.
        item: With a matrix, the column that gives each word's row in it.
        ratings: Columns for `symbolism` to predict, or a table of them to join by word.
        distance: How "mantel", "local" and "words" compare forms, as in `mantel`.
        unit: A column of related words, such as "root". Each group counts once, and stays in one
            fold.
        center: Whether the lexicon's mean direction is taken out before cosines are taken.
        permutations: The size of the null distribution in the Mantel tests, of shared sounds and
            of ratings.
        device: As for `information`.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar.
        on_result: A function that gets each main result once it is ready.

    Returns:
        A study, for `write_report`. It has a part for each measure, and `ratings`. Its `effect`
        takes the Mantel test's correlation apart.

    Example:
        >>> import systematicity as sy
        >>> study = sy.analyze(sy.example(), measures=["mantel"], permutations=99, seed=0)
        >>> study.effect.effect.round(3).tolist()[:3]
        [0.027, 0.006, 0.005]

    Source:
        Kutuzov (2017), "Arbitrariness of linguistic sign questioned". Pimentel et al. (2019),
        "Meaning to form: measuring systematicity as information".
    """
    check_lexicon(lexicon)
    seed, permutations = choose_seed(seed), check_test(permutations)
    with_ratings, rating_names = rated(lexicon, ratings)
    chosen = _chosen(measures, lexicon, meaning is not None, bool(rating_names))
    if not {"mantel", "local", "words"} & set(chosen) and distance != "levenshtein":
        refuse_together("these measures", "None of them takes a distance.", distance=distance)
    if unit is not None:
        lexicon.column(unit)
    # A mistaken device should stop the study before it starts, but a missing extra should not.
    with suppress(MissingExtraError):
        if device != "auto":
            choose_device(device)
    skipped: dict[str, str] = {}

    def attempt(name: str, analysis: Callable[..., Part], announce: bool = True) -> Part | None:
        try:
            result = analysis(unit=unit, seed=seed, threads=threads, progress=progress)
        except InputError as error:
            skipped[name] = str(error)
            return None
        if announce and on_result:
            on_result(result)
        return result

    parts: dict[str, Any] = {}
    origin = with_ratings.origin
    if "mantel" in chosen:
        with use_resources("Mantel tests", threads, progress) as resources:

            def plan(words: Lexicon) -> Comparison:
                design = design_under("default", words, "auto", None, unit, None, meaning, item)
                return Comparison.plan(design, distance, True, center, seed, resources.part(0, 0))

            comparison = plan(lexicon)
            tests = Controlled.of(comparison, plan, Shuffling(permutations, seed), resources)
        parts |= {"mantel": tests.main, "steps": tests.steps, "controls": tests.controls}
        parts["profile"] = Profile.of(comparison, seed, threads)
        skipped |= tests.skipped
        origin = tests.main.origin.noting(origin.notes[len(lexicon.origin.notes) :])
        if on_result:
            on_result(tests.main)
    quick: dict[str, tuple[str, Callable[..., Result]]] = {
        "shared_sounds": ("shared sounds", partial(shared_sounds, permutations=permutations)),
        "cohesion": ("cohesion", partial(cohesion, center=center)),
        "local": ("groups", partial(local_mantel, center=center, distance=distance)),
    }
    for measure, (name, analysis) in quick.items():
        if measure in chosen:
            parts[measure] = attempt(name, partial(analysis, lexicon))
    predict = partial(symbolism, with_ratings, permutations=permutations)
    predicted = {
        name: attempt(f"the rating {name}", partial(predict, text))
        for name, text in rating_names.items()
    }
    parts["ratings"] = {name: result for name, result in predicted.items() if result}
    parts |= _modelled(lexicon, chosen, device, attempt)
    if "words" in chosen:
        options: dict[str, Any] = {"meaning": meaning, "item": item}
        options |= {"center": center, "distance": distance}
        scores = partial(word_scores, lexicon, fit=parts.get("information"), **options)
        parts["words"] = attempt("word scores", scores, False)
    if not any(parts.values()):
        raise InputError("Nothing could be run. {}: {}".format(*next(iter(skipped.items()))))
    origin = origin.noting(gpu_notes(parts.values()))
    return Study(**parts, skipped=skipped, seed=seed, lexicon=lexicon, origin=origin)


def _chosen(
    measures: Sequence[StudyMeasure] | None, lexicon: Lexicon, has_meaning: bool, has_ratings: bool
) -> Sequence[str]:
    if measures is None:
        if has_meaning:
            return WITHOUT_VECTORS
        measures = () if has_ratings and lexicon.vectors is None else get_args(StudyMeasure)
    names = [measures] if isinstance(measures, str) else list(measures)
    for name in names:
        check_choice("measures", name, get_args(StudyMeasure))
    if has_meaning and (others := [name for name in names if name not in WITHOUT_VECTORS]):
        raise InputError(f"{others[0]} needs vectors, so it cannot be used with meaning.")
    if not (names or has_ratings):
        raise InputError("measures names nothing to run.")
    if names and not has_meaning:
        require_vectors(lexicon)
    return names


def _modelled(
    lexicon: Lexicon, chosen: Sequence[str], device: str, attempt: Callable[..., Any]
) -> dict[str, Any]:
    """The parts that train language models."""
    parts, fit = {}, None
    if "information" in chosen:
        estimate = partial(information, lexicon, device=device)
        name = "information and phonesthemes" if "phonesthemes" in chosen else "information"
        if not (plain := attempt(name, estimate)):
            return {}
        parts["information"] = fit = plain
        if given := part_of_speech(lexicon):
            controlled = attempt("information given part of speech", partial(estimate, given=given))
            parts["information_given_pos"], fit = controlled, controlled or plain
    if "phonesthemes" in chosen:
        search = partial(phonesthemes, lexicon, fit=fit, device=device)
        parts["phonesthemes"] = attempt("phonesthemes", search)
    return parts
