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
        plan: Callable[[Lexicon], Comparison],
        shuffling: Shuffling,
        resources: Resources,
    ) -> Controlled:
        """`plan` makes the comparison of other words."""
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
        if len(simple) == len(lexicon):
            controls[WITHOUT_COMPOUNDS] = main
        else:
            try:
                (test,) = mantel_tests([plan(simple)], shuffling, resources.part(0.8, 1))
                controls[WITHOUT_COMPOUNDS] = test
            except InputError as error:
                skipped[WITHOUT_COMPOUNDS] = str(error)
        return cls(main, {name: tests[name] for name in steps}, controls, skipped)


def _frequency_column(lexicon: Lexicon) -> str | None:
    names = (name for name in lexicon.columns if "freq" in name.lower() or name == "zipf")
    return next(names, None)
