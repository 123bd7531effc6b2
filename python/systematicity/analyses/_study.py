"""Every analysis of one lexicon, with each model fitted once."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from .._errors import InputError, MissingExtraError
from .._resources import choose_seed
from .._result import INTERNAL, Result, Summary
from ..lexicon._lexicon import Lexicon, check_lexicon
from ..lexicon._origin import FromLexicon
from ._experiment import choose_device, part_of_speech
from ._information import InformationResult, information
from ._local import LocalMantelResult, local_mantel
from ._mantel import LexiconMantelResult, mantel
from ._phonesthemes import PhonesthemeResult, phonesthemes
from ._profile import Profile
from ._words import WordScoresResult, word_scores

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Part = TypeVar("Part", bound=Result)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Study(Result, FromLexicon):
    """A part that could not be run is None, and `skipped` says why."""

    title = "Systematicity of a lexicon"

    mantel: LexiconMantelResult
    controls: dict[str, LexiconMantelResult]
    profile: Profile
    local: LocalMantelResult | None
    information: InformationResult | None
    information_given_pos: InformationResult | None
    phonesthemes: PhonesthemeResult | None
    words: WordScoresResult | None
    skipped: dict[str, str]
    seed: int
    lexicon: Lexicon = field(metadata=INTERNAL)

    @property
    def table(self) -> pd.DataFrame:
        """The Mantel test, and what each control leaves of it."""
        tests = {"no control": self.mantel} | self.controls
        rows = [
            (
                name,
                test.n,
                test.statistic,
                test.excess if test.within else test.statistic,
                test.z,
                test.pvalue,
            )
            for name, test in tests.items()
        ]
        return pd.DataFrame(
            rows, columns=["control", "words", "statistic", "effect", "z", "pvalue"]
        )

    def summary(self) -> Summary:
        rows = self.mantel.summary()[:1]
        rows += [fit.summary()[2] for fit in (self.information, self.information_given_pos) if fit]
        rows += [("phonesthemes", self.phonesthemes.summary()[0][1])] if self.phonesthemes else []
        return rows + [("skipped", f"{name}: {reason}") for name, reason in self.skipped.items()]

    def preview(self) -> pd.DataFrame:
        return self.table

    def plot(self) -> Figure:
        from .. import plots

        return plots.bars(
            dict(zip(self.table["control"], self.table["effect"], strict=True)),
            "Spearman's ρ above its mean under the control",
        )


def analyze(
    lexicon: Lexicon,
    *,
    permutations: int = 9999,
    device: str = "auto",
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = False,
    on_result: Callable[[Result], object] | None = None,
) -> Study:
    """Run every analysis at its defaults. `on_result` gets each main result once it is ready.

    `permutations` is for the Mantel tests. Pass the study to `write_report` for its files.
    """
    check_lexicon(lexicon)
    seed = choose_seed(seed)
    running: dict[str, Any] = {"threads": threads, "progress": progress}
    skipped: dict[str, str] = {}
    # A mistaken device should stop the study before it starts, but a missing extra should not.
    with suppress(MissingExtraError):
        if device != "auto":
            choose_device(device)

    def attempt(name: str, analysis: Callable[..., Part], announce: bool = True) -> Part | None:
        try:
            result = analysis(**running)
        except InputError as error:
            skipped[name] = str(error)
            return None
        if announce and on_result:
            on_result(result)
        return result

    main = mantel(lexicon, permutations=permutations, seed=seed, **running)
    if on_result:
        on_result(main)
    tried = {
        name: attempt(name, control, False)
        for name, control in _controls(lexicon, permutations, seed).items()
    }
    local = attempt("groups", partial(local_mantel, lexicon, seed=seed))
    estimate = partial(information, lexicon, device=device, seed=seed)
    plain, given = attempt("information and phonesthemes", estimate), part_of_speech(lexicon)
    controlled = (
        attempt("information given part of speech", partial(estimate, given=given))
        if plain and given
        else None
    )
    fit = controlled or plain
    found = (
        attempt("phonesthemes", partial(phonesthemes, lexicon, fit=fit, device=device, seed=seed))
        if fit
        else None
    )
    return Study(
        mantel=main,
        controls={name: result for name, result in tried.items() if result},
        profile=Profile.of(lexicon, seed, threads),
        local=local,
        information=plain,
        information_given_pos=controlled,
        phonesthemes=found,
        words=attempt("word scores", partial(word_scores, lexicon, fit=plain, seed=seed), False),
        skipped=skipped,
        seed=seed,
        lexicon=lexicon,
        origin=main.origin,
    )


def _controls(
    lexicon: Lexicon, permutations: int, seed: int
) -> dict[str, Callable[..., LexiconMantelResult]]:
    frequency = next(
        (name for name in lexicon.columns if "freq" in name.lower() or name == "zipf"), None
    )
    columns = {
        "lengths": "length",
        "parts of speech": part_of_speech(lexicon),
        "frequency bands": frequency,
    }
    strata = {f"within {label}": [name] for label, name in columns.items() if name}
    if len(strata) > 1:
        strata["within all of these"] = [name for name in columns.values() if name]
    test = partial(mantel, permutations=permutations, seed=seed)
    simple = lexicon.filter(single_words=True, drop_compounds=True)
    controls = {name: partial(test, lexicon, within=within) for name, within in strata.items()}
    return controls | {"without compounds": partial(test, simple)}
