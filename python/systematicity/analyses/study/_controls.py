"""The main Mantel test of a study, and the same test with less held and with more."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..._errors import InputError
from ..._resources import Resources
from ...lexicon import Lexicon
from ...stats import Shuffling
from ..mantel import Comparison, LexiconMantelResult, mantel_tests

BY_FREQUENCY, WITHOUT_COMPOUNDS = "within frequency bands", "without compounds"
EACH_ONCE = "with each word once"


@dataclass(frozen=True)
class Controlled:
    main: LexiconMantelResult
    steps: dict[str, LexiconMantelResult]
    controls: dict[str, LexiconMantelResult]
    skipped: dict[str, str]

    @classmethod
    def of(
        cls,
        comparison: Comparison,
        plan: Callable[[Lexicon, str | None], Comparison],
        shuffling: Shuffling,
        resources: Resources,
    ) -> Controlled:
        """`plan` makes the comparison of other words, or with another unit."""
        lexicon, held, skipped = comparison.design.lexicon, comparison.design.within, {}
        steps = {"no controls": comparison.holding(None)}
        if len(held) > 1:
            steps["within lengths"] = comparison.holding("length")
        further = {}
        if frequency := _frequency_column(lexicon):
            try:
                further[BY_FREQUENCY] = comparison.holding((*held, frequency))
            except InputError as error:
                skipped[BY_FREQUENCY] = str(error)
        comparisons = [comparison, *steps.values(), *further.values()]
        main, *others = mantel_tests(comparisons, shuffling, resources.part(0, 0.8))
        tests = dict(zip(steps | further, others, strict=True))
        controls = {name: tests[name] for name in further}
        simple = lexicon.filter(single_words=True, drop_compounds=True)
        fewer = {WITHOUT_COMPOUNDS: (simple, comparison.design.unit)}
        if main.unit is None and has_repeats(comparison.design.words):
            fewer[EACH_ONCE] = (lexicon, "word")
        for name, (words, unit) in fewer.items():
            if len(words) == len(lexicon) and unit == main.unit:
                controls[name] = main
                continue
            try:
                testing = resources.part(0.8, 1)
                (controls[name],) = mantel_tests([plan(words, unit)], shuffling, testing)
            except InputError as error:
                skipped[name] = str(error)
        return cls(main, {name: tests[name] for name in steps}, controls, skipped)


def has_repeats(lexicon: Lexicon) -> bool:
    """Whether a word is listed under several meanings, which are then alike for a plain reason."""
    return len(set(lexicon.words)) < len(lexicon)


def _frequency_column(lexicon: Lexicon) -> str | None:
    names = (name for name in lexicon.columns if "freq" in name.lower() or name == "zipf")
    return next(names, None)
