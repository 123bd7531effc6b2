"""Do words that sound alike mean alike? Kutuzov's (2017) Mantel test, with controls."""

from dataclasses import dataclass, replace

from .._options import Alternative, Distance, MantelProtocol, Method, Within
from .._resources import choose_seed, resources
from .._result import Summary, number, with_interval
from .._sources import Shuffling
from .._types import Progress
from ..lexicon._costs import EditCosts
from ..lexicon._lexicon import Lexicon
from ..stats._jackknife import Jackknife
from ..stats._mantel import MantelResult, run_mantel
from ..stats._permutation import check_test
from ._comparison import Comparison, FromComparison, design_under, learning_share


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LexiconMantelResult(MantelResult, FromComparison):
    """The effect is `excess`: the correlation `statistic`, less the `null_mean` that the controls
    alone would give. `excess_interval` and `interval` are 95% jackknife intervals for the excess
    and for the correlation, with words as the sample."""

    title = "Mantel test of form against meaning"

    excess_interval: tuple[float, float]
    interval: tuple[float, float]
    protocol: MantelProtocol

    def summary(self) -> Summary:
        return [
            ("excess", with_interval(self.excess, self.excess_interval)),
            (self.label(), with_interval(self.statistic, self.interval)),
            ("controls explain", self._explained()),
            *self.test_summary(),
            self.size_summary(),
            *self.comparison_summary(),
        ]

    def _explained(self) -> str:
        if self.strata == 1:
            return "nothing"
        explained = number(self.null_mean)
        if 0 < self.null_mean < self.statistic:
            explained += f", or {self.null_mean / self.statistic:.0%} of the correlation"
        return f"{explained} ({self.strata:,} strata)"


def mantel(
    lexicon: Lexicon,
    *,
    within: Within = "auto",
    bands: int | None = None,
    unit: str | None = None,
    center: bool = True,
    protocol: MantelProtocol = "default",
    method: Method = "spearman",
    distance: Distance | EditCosts = "levenshtein",
    clip: bool = True,
    permutations: int = 9999,
    alternative: Alternative = "greater",
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> LexiconMantelResult:
    """Test the correlation between form distance and meaning distance, over all pairs of words.

    Args:
        lexicon: The words. Of those that share a vector, one is used.
        within: Meanings trade only among words alike in these columns. "auto" is length, and part
            of speech where there is one. None holds nothing.
        bands: How many bands of equal size a numeric column is cut into. By default, ten.
        unit: A column of related words, such as "root". Each group counts once.
        center: Whether the lexicon's mean direction is taken out of the vectors.
        protocol: "paper" is Kutuzov's test exactly, with no centring and no controls.
        method: "spearman" or "pearson".
        distance: "levenshtein"; "normalized" by the longer form's length; "features"; "learned" on
            half of the words and tested on the rest; or your own `EditCosts`.
        clip: Whether negative cosines count as zero.
        permutations: The size of the null distribution.
        alternative: "greater", "less" or "two-sided".
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        The effect beyond the controls as `excess`, with `excess_interval`, `pvalue` and `z`. The
        correlation itself is `statistic`, of which the controls explain `null_mean`.

    Example:
        >>> import systematicity as sy
        >>> result = sy.mantel(sy.example(), permutations=999, seed=0)
        >>> result.within, round(result.excess, 3), result.pvalue
        (('length', 'pos'), 0.005, 0.001)
    """
    permutations, seed = check_test(permutations, alternative), choose_seed(seed)
    design, share = design_under(protocol, lexicon, within, bands, unit), learning_share(distance)
    center = center and protocol != "paper"
    with resources("Mantel test", threads, progress) as granted:
        comparison = Comparison.plan(design, distance, clip, center, seed, granted.part(0, share))
        with comparison.explaining_clip():
            result, sums = run_mantel(
                comparison.sources(),
                len(comparison.design.rows),
                method,
                alternative,
                Shuffling(permutations, seed, comparison.design.strata),
                granted.part(share, 1),
                item_sums=True,
            )
    assert sums is not None
    jackknife = Jackknife.of(sums)
    interval = jackknife.interval(ranks=method == "spearman")
    null_mean = jackknife.null_mean if result.strata > 1 else 0.0
    return LexiconMantelResult(
        **vars(replace(result, null_mean=null_mean, excess=result.statistic - null_mean)),
        excess_interval=jackknife.excess_interval() if result.strata > 1 else interval,
        interval=interval,
        protocol=protocol,
        **comparison.settings,
    )
