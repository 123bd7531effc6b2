"""Do words that sound alike mean alike? Kutuzov's (2017) Mantel test, with controls."""

from dataclasses import dataclass, replace

from ..._options import Alternative, Distance, MantelProtocol, Method, Within
from ..._resources import choose_seed, use_resources
from ..._result import Summary, number, with_interval
from ..._types import Progress
from ...lexicon import Lexicon
from ...phonology import EditCosts
from ...stats import MantelResult, Shuffling, check_test, correlation_test, permute
from ._comparison import Comparison, FromComparison, design_under, learning_share


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LexiconMantelResult(MantelResult, FromComparison):
    """The result of `mantel`.

    Attributes:
        excess: The effect: the correlation less what the controls explain.
        excess_interval: A 95% jackknife interval for it, with words as the sample.
        interval: The same for the correlation, `statistic`.
        n: The number of words that counted.
        protocol: "default" or "paper".
    """

    title = "Mantel test of form against meaning"

    excess_interval: tuple[float, float]
    interval: tuple[float, float]
    protocol: MantelProtocol

    def headline(self) -> Summary:
        return [
            ("excess", with_interval(self.excess, self.excess_interval)),
            (self.label(), with_interval(self.statistic, self.interval)),
        ]

    def summary(self) -> Summary:
        return [
            *self.headline(),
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

    Source:
        Kutuzov (2017), "Arbitrariness of linguistic sign questioned". Mantel (1967), "The
        detection of disease clustering and a generalized regression approach".
    """
    permutations, seed = check_test(permutations, alternative), choose_seed(seed)
    design, share = design_under(protocol, lexicon, within, bands, unit), learning_share(distance)
    center = center and protocol != "paper"
    with use_resources("Mantel test", threads, progress) as resources:
        comparison = Comparison.plan(design, distance, clip, center, seed, resources.part(0, share))
        forms, meanings = comparison.sources()
        shuffling = Shuffling(permutations, seed, comparison.design.strata)
        with comparison.explaining_clip():
            # The forms move, since they are cheaper to lay out afresh.
            permuted = permute(
                forms, [meanings], method, shuffling, resources.part(share, 1), jackknife=True
            )
    result, jackknife = correlation_test(permuted, method, alternative), permuted.jackknife
    assert jackknife is not None
    interval = jackknife.interval(ranks=method == "spearman")
    null_mean = jackknife.null_mean if result.strata > 1 else 0.0
    return LexiconMantelResult(
        **vars(replace(result, null_mean=null_mean, excess=result.statistic - null_mean)),
        excess_interval=jackknife.excess_interval() if result.strata > 1 else interval,
        interval=interval,
        protocol=protocol,
        **comparison.settings,
    )
