"""Do words that sound alike mean alike? Kutuzov's (2017) Mantel test."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._options import Alternative, Distance, Method
from .._resources import choose_seed, resources
from .._result import Summary, number
from .._sources import Shuffling
from .._types import Progress
from ..lexicon._costs import EditCosts
from ..lexicon._lexicon import Lexicon
from ..stats._jackknife import Jackknife
from ..stats._mantel import MantelResult, run_mantel
from ..stats._permutation import check_test
from ._comparison import Comparison, FromComparison, learning_share
from ._strata import strata_of


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LexiconMantelResult(MantelResult, FromComparison):
    title = "Mantel test of form against meaning"

    #: A 95% jackknife interval for the statistic, with words as the sample.
    interval: tuple[float, float]
    within: tuple[str, ...]
    #: The columns of `within` that were cut into bands, and into how many.
    bands: dict[str, int]

    def summary(self) -> Summary:
        (label, value), *rest = super().summary()
        meaning = "1 − max(cosine, 0)" if self.clip else "1 − cosine"
        low, high = map(number, self.interval)
        rows = [(label, f"{value} (95% interval {low} to {high})"), *rest]
        held = [
            f"{self.bands[name]} bands of {name}" if name in self.bands else name
            for name in self.within
        ]
        rows += [("within", ", ".join(held))] * bool(held)
        return [*rows, ("distances", f"{self.distance} against {meaning}"), *self.origin.summary()]


def mantel(
    lexicon: Lexicon,
    *,
    method: Method = "spearman",
    distance: Distance | EditCosts = "levenshtein",
    clip: bool = True,
    permutations: int = 9999,
    alternative: Alternative = "greater",
    within: str | Sequence[str] | None = None,
    bands: int = 10,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> LexiconMantelResult:
    """Test the correlation between form distance and meaning distance, over all pairs of words.

    Args:
        lexicon: The words. Of those that share a vector, the first is used.
        method: "spearman" or "pearson".
        distance: "levenshtein"; "normalized" by the longer form's length; "features"; "learned" on
            half of the words and tested on the rest; or your own `EditCosts`.
        clip: Whether negative cosines count as zero.
        permutations: The size of the null distribution.
        alternative: "greater", "less" or "two-sided".
        within: Columns, such as "length" or "pos". Meanings trade only among words alike in all.
        bands: How many bands of equal size a numeric column of `within` is cut into.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.
    """
    permutations, seed = check_test(permutations, alternative), choose_seed(seed)
    names, share = (
        (within,) if isinstance(within, str) else tuple(within or ()),
        learning_share(distance),
    )
    with resources("Mantel test", threads, progress) as granted:
        comparison = Comparison.plan(lexicon, distance, clip, seed, granted.part(0, share))
        strata, banded = strata_of(comparison.lexicon, names, bands)
        shuffling = Shuffling(permutations, seed, strata)
        result, sums = run_mantel(
            comparison.sources(),
            len(comparison.rows),
            method,
            alternative,
            shuffling,
            granted.part(share, 1),
            item_sums=True,
        )
    assert sums is not None
    return LexiconMantelResult(
        **vars(result),
        interval=Jackknife.of(sums).interval(method == "spearman"),
        within=names,
        bands=dict.fromkeys(banded, bands),
        **comparison.settings,
    )
