"""Is systematicity found across languages? Pimentel et al.'s (2019) section 5.2."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import pandas as pd

from ..._errors import InputError, check_choice, check_count, refuse_together, sample
from ..._options import Distance, Protocol, SurveyMeasure, Within
from ..._resources import choose_seed, use_resources
from ..._types import FilePath, Progress
from ...lexicon import MOST_WORDS, Lexicon, require_vectors
from ...stats import check_level, check_test, qvalues
from ..information import LEAST_WORDS, check_protocol
from ._measure import Outcomes, Settings
from ._result import CONDITIONS, SurveyResult, overall_test
from ._saved import save_row, saved_path, saved_row
from ._scheduling import schedule


def survey(
    lexicons: Mapping[str, Lexicon],
    *,
    measures: Iterable[SurveyMeasure] = get_args(SurveyMeasure),
    out: FilePath | None = None,
    exclude: Iterable[str] = (),
    equalize: bool | int = False,
    protocol: Protocol = "default",
    within: Within = "auto",
    unit: str | None = None,
    center: bool = True,
    distance: Distance = "levenshtein",
    permutations: int = 100_000,
    alpha: float = 0.05,
    device: str = "auto",
    scheduler: str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> SurveyResult:
    """Measure each language by mutual information, the Mantel test and shared sounds.

    Args:
        lexicons: By language, as `read_lexicons` gives them.
        measures: Any of "information", "mantel" and "shared_sounds". Only the first needs PyTorch,
            and it takes nearly all the time.
        out: A folder where each language is saved as it finishes. A run with the same inputs and
            settings, the seed included, takes up from there.
        exclude: Languages to leave out.
        equalize: Sample each language down to this many words, or for True to the smallest's.
        protocol: As for `information`.
        within: What the Mantel test and shared sounds hold, as for `mantel`.
        unit: A column of related words, as for `mantel` and `information`.
        center: Whether the Mantel test centres each language's vectors.
        distance: How the Mantel test compares forms, as for `mantel`.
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
        >>> result = sy.survey({"English": sy.example().sampled(100, seed=0)}, measures=["mantel"])
        >>> result.table.mantel_within.tolist()
        ['length, pos']

    Source:
        Pimentel et al. (2019), "Meaning to form: measuring systematicity as information".
    """
    check_protocol(protocol, unit)
    if scheduler is not None:
        refuse_together("scheduler", "Each of its workers uses one thread.", threads=threads)
    check_level(alpha)
    check_choice("distance", distance, get_args(Distance))
    # Every language reads it, and it names their saved rows.
    within = within if within is None or isinstance(within, str) else list(within)
    settings = Settings(
        protocol,
        check_test(permutations),
        choose_seed(seed),
        within,
        unit,
        bool(center),
        distance,
        _checked(measures),
    )
    _refuse_idle_options(settings, device)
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
            label: overall_test(table, suffix, alpha, settings)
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


def _checked(measures: Iterable[SurveyMeasure]) -> tuple[SurveyMeasure, ...]:
    named = [measures] if isinstance(measures, str) else list(measures)
    for name in named or [""]:
        check_choice("measures", name, get_args(SurveyMeasure))
    return tuple(name for name in get_args(SurveyMeasure) if name in named)


def _refuse_idle_options(settings: Settings, device: str) -> None:
    is_set = {
        "protocol": (settings.protocol != "default", {"information"}),
        "device": (device not in ("auto", "cpu"), {"information"}),
        "distance": (settings.distance != "levenshtein", {"mantel"}),
        "center": (not settings.center, {"mantel"}),
        "within": (settings.within != "auto", {"mantel", "shared_sounds"}),
    }
    for option, (is_given, users) in is_set.items():
        if is_given and not users & set(settings.measures):
            raise InputError(
                f"{option} has no effect unless measures has {' or '.join(sorted(users))}."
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
