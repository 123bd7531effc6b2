"""Every analysis of one lexicon, with each model fitted once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from .._errors import InputError, MissingExtraError
from .._resources import choose_seed
from .._result import INTERNAL, Result, Summary
from ..lexicon import Design, FromLexicon, Lexicon, part_of_speech
from ..neural import GPU_FAILED, choose_device
from .information import InformationResult, information
from .local_mantel import LocalMantelResult, local_mantel
from .mantel import LexiconMantelResult, mantel
from .phonesthemes import PhonesthemeResult, phonesthemes
from .profile import Profile
from .shared_sounds import SharedSoundsResult, shared_sounds
from .word_scores import WordScoresResult, word_scores

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Part = TypeVar("Part", bound=Result)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Study(Result, FromLexicon):
    """The result of `analyze`. A part that could not be run is None, and `skipped` says why.

    Attributes:
        mantel: The main Mantel test.
        controls: The same test under each further control. `table` sets them side by side.
        shared_sounds: The test of shared sequences, with and without stems.
        profile: The mean distance in meaning at each distance in form.
        local: The tests inside groups of words.
        information: The mutual information of form and meaning.
        information_given_pos: The same, once part of speech is known.
        phonesthemes: The affixes that are tied to meaning.
        words: Each word's scores.
        skipped: Why each missing part was not run.
        seed: The seed, which repeats the run.
        lexicon: The words that were studied.
    """

    title = "Systematicity of a lexicon"

    mantel: LexiconMantelResult
    controls: dict[str, LexiconMantelResult]
    shared_sounds: SharedSoundsResult | None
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
        """The Mantel test, and what each further control leaves of its excess."""
        tests = {"main test": self.mantel} | self.controls
        rows = [
            {
                "control": name,
                "words": test.n,
                "within": ", ".join(map(test.described, test.within)),
                "statistic": test.statistic,
                "effect": test.excess,
                "low": test.excess_interval[0],
                "high": test.excess_interval[1],
                "z": test.z,
                "pvalue": test.pvalue,
            }
            for name, test in tests.items()
        ]
        return pd.DataFrame(rows)

    @property
    def has_exact_evidence(self) -> bool:
        """Whether any test of shared sounds, with or without stems, finds a tie at the 5% level."""
        fits = filter(None, [self.information, self.information_given_pos])
        pvalues = [fit.exact_pvalue for fit in fits]
        if self.shared_sounds:
            pvalues += [self.shared_sounds.pvalue, self.shared_sounds.pvalue_with_stems]
        return any(p <= 0.05 for p in pvalues)

    def summary(self) -> Summary:
        # In the order of the fields.
        parts = (part for part in vars(self).values() if isinstance(part, Result))
        rows = [row for part in parts for row in part.headline()]
        rows += [("example", self.origin.example or "")]
        rows += [("note", note) for note in _gpu_notes([self])]
        return rows + [("skipped", f"{name}: {reason}") for name, reason in self.skipped.items()]

    def preview(self) -> pd.DataFrame:
        return self.table

    def plot(self) -> Figure:
        from .. import plots

        return plots.bars(
            dict(zip(self.table["control"], self.table["effect"], strict=True)),
            "Spearman's ρ beyond the controls",
        )


def analyze(
    lexicon: Lexicon,
    *,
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
        unit: A column of related words, such as "root". Each group counts once, and stays in one
            fold.
        center: Whether the lexicon's mean direction is taken out before cosines are taken.
        permutations: The size of the null distribution in the Mantel tests and of shared sounds.
        device: As for `information`.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar.
        on_result: A function that gets each main result once it is ready.

    Returns:
        A study, for `write_report`. Its parts are `mantel`, its further `controls`,
        `shared_sounds`, `local`, `information`, `information_given_pos`, `phonesthemes` and
        `words`.

    Example:
        >>> import systematicity as sy
        >>> study = sy.analyze(sy.example().sampled(60, seed=0), seed=0)
        >>> list(study.controls)
        ['within frequency bands', 'without compounds']

    Source:
        Kutuzov (2017), "Arbitrariness of linguistic sign questioned". Pimentel et al. (2019),
        "Meaning to form: measuring systematicity as information".
    """
    design, seed = Design.of(lexicon, unit=unit), choose_seed(seed)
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

    test = partial(mantel, unit=unit, center=center, permutations=permutations, seed=seed)
    main = test(lexicon, **running)
    if on_result:
        on_result(main)
    tried = {
        name: attempt(name, partial(test, words, within=within), False)
        for name, (words, within) in _controls(lexicon, main.within).items()
    }
    sounds = attempt(
        "shared sounds",
        partial(shared_sounds, lexicon, unit=unit, permutations=permutations, seed=seed),
    )
    local = attempt("groups", partial(local_mantel, lexicon, unit=unit, center=center, seed=seed))
    estimate = partial(information, lexicon, unit=unit, device=device, seed=seed)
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
    scores = partial(word_scores, lexicon, fit=plain, unit=unit, center=center, seed=seed)
    return Study(
        mantel=main,
        controls={name: result for name, result in tried.items() if result},
        shared_sounds=sounds,
        profile=Profile.of(design, center, seed, threads),
        local=local,
        information=plain,
        information_given_pos=controlled,
        phonesthemes=found,
        words=attempt("word scores", scores, False),
        skipped=skipped,
        seed=seed,
        lexicon=lexicon,
        origin=main.origin.noting(_gpu_notes([plain, controlled, found])),
    )


def _gpu_notes(parts: Iterable[FromLexicon | None]) -> list[str]:
    notes = (note for part in parts if part for note in part.origin.notes)
    return list(dict.fromkeys(note for note in notes if note.startswith(GPU_FAILED)))


def _controls(
    lexicon: Lexicon, held: tuple[str, ...]
) -> dict[str, tuple[Lexicon, tuple[str, ...]]]:
    """The words and strata of each further control. All hold what the main test holds."""
    frequency = next(
        (name for name in lexicon.columns if "freq" in name.lower() or name == "zipf"), None
    )
    controls = {"within frequency bands": (lexicon, (*held, frequency))} if frequency else {}
    simple = lexicon.filter(single_words=True, drop_compounds=True)
    return controls | {"without compounds": (simple, held)}
