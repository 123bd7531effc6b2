"""Do words that sound alike mean alike? Kutuzov's (2017) Mantel test."""

from dataclasses import dataclass

from .._options import Alternative, Distance, Method
from .._resources import choose_seed, resources
from .._result import Summary
from .._sources import Meanings
from .._types import Progress
from ..lexicon._lexicon import Lexicon, check_lexicon
from ..lexicon._origin import FromLexicon
from ..stats._mantel import MantelResult, run_mantel
from ._distances import form_source


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LexiconMantelResult(MantelResult, FromLexicon):
    title = "Mantel test of form against meaning"

    distance: str
    clip: bool

    def summary(self) -> Summary:
        meaning = "1 − max(cosine, 0)" if self.clip else "1 − cosine"
        distances = ("distances", f"{self.distance} against {meaning}")
        return [*super().summary(), distances, *self.origin.summary()]


def mantel(
    lexicon: Lexicon,
    *,
    method: Method = "spearman",
    distance: Distance = "levenshtein",
    clip: bool = True,
    permutations: int = 9999,
    alternative: Alternative = "greater",
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> LexiconMantelResult:
    """Test the correlation between form distance and meaning distance, over all pairs of words.

    Args:
        lexicon: The words. Of those that share a vector, the first is used.
        method: "spearman" or "pearson".
        distance: "levenshtein", or "normalized" to divide by the longer form's length.
        clip: Whether negative cosines count as zero.
        permutations: The size of the null distribution.
        alternative: "greater", "less" or "two-sided".
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.
    """
    check_lexicon(lexicon)
    lexicon = lexicon.distinct()
    lexicon.require_words(3, "A Mantel test")
    sources = {
        "form distances": form_source(lexicon.forms, distance),
        "meaning distances": Meanings(lexicon.vectors, bool(clip)),
    }
    with resources("Mantel test", threads, progress) as granted:
        result = run_mantel(
            sources,
            len(lexicon),
            method=method,
            permutations=permutations,
            alternative=alternative,
            seed=choose_seed(seed),
            granted=granted,
        )
    return LexiconMantelResult(
        **vars(result), distance=distance, clip=bool(clip), origin=lexicon.origin
    )
