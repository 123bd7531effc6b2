"""Do words that sound alike mean alike? Kutuzov's (2017) Mantel test, with controls."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..._errors import check_count
from ..._options import Alternative, Distance, MantelProtocol, Method, Within
from ..._resources import Resources, choose_seed, use_resources
from ..._result import Summary, number, with_interval
from ..._types import Progress
from ...lexicon import Lexicon, Meaning
from ...phonology import EditCosts
from ...stats import (
    LEAST_SAMPLED_PAIRS,
    MantelResult,
    Permuted,
    Shuffling,
    check_test,
    correlation_test,
    permute_each,
)
from ._comparison import Comparison, FromComparison, design_under, learning_share

#: Roughly one core's seconds on a pair: for each dimension, and for 10,000 permutations.
SECONDS_A_DIMENSION, SECONDS_A_PASS = 6e-11, 1e-8
LONG_SECONDS = 600


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LexiconMantelResult(MantelResult, FromComparison):
    """The result of `mantel`.

    Attributes:
        excess: The effect: the correlation less what the controls explain.
        excess_interval: A 95% jackknife interval for it, with words as the sample.
        interval: The same for the correlation, `statistic`.
        n: The number of words that counted.
        pairs: The number of pairs that were scored.
        sampling_error: If those are a sample, the standard error of `statistic` from that, else 0.
        protocol: "default" or "paper".
    """

    title = "Mantel test of form against meaning"

    excess_interval: tuple[float, float]
    interval: tuple[float, float]
    sampling_error: float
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

    def size_summary(self) -> tuple[str, str]:
        if self.pairs == (every := math.comb(self.n, 2)):
            return super().size_summary()
        sample = f"{self.pairs:,} of {every:,} pairs, at random"
        return "n", f"{self.n:,} ({sample}; standard error {number(self.sampling_error)})"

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
    meaning: Meaning | None = None,
    item: str | None = None,
    within: Within = "auto",
    bands: int | None = None,
    unit: str | None = None,
    center: bool = True,
    protocol: MantelProtocol = "default",
    method: Method = "spearman",
    distance: Distance | EditCosts = "levenshtein",
    clip: bool = True,
    permutations: int = 9999,
    max_pairs: int | None = None,
    alternative: Alternative = "greater",
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> LexiconMantelResult:
    """Test the correlation between form distance and meaning distance, over all pairs of words.

    Args:
        lexicon: The words. Each vector counts once, and so does a word with several meanings.
        meaning: In place of the vectors: columns, such as ["size", "shape:category"] or
            {"direction": "angle"}; or a matrix of distances between the meanings.
        item: With a matrix, the column that gives each word's row in it.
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
        max_pairs: Score a random sample of up to this many pairs. The p-value stays exact, and the
            intervals include the sampling. By default, all pairs are scored.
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
    if max_pairs is not None:
        max_pairs = check_count("max_pairs", _whole(max_pairs), LEAST_SAMPLED_PAIRS, 2**62)
    design = design_under(protocol, lexicon, within, bands, unit, None, meaning, item)
    share = learning_share(distance)
    center = center and (protocol != "paper" or meaning is not None)
    with use_resources("Mantel test", threads, progress) as resources:
        comparison = Comparison.plan(design, distance, clip, center, seed, resources.part(0, share))
        shuffling = Shuffling(permutations, seed, None, max_pairs)
        testing = resources.part(share, 1)
        return mantel_tests([comparison], shuffling, testing, method, alternative, protocol)[0]


def mantel_tests(
    comparisons: Sequence[Comparison],
    shuffling: Shuffling,
    resources: Resources,
    method: Method = "spearman",
    alternative: Alternative = "greater",
    protocol: MantelProtocol = "default",
) -> list[LexiconMantelResult]:
    """A test of each comparison within its own strata. All are of the same words and distances."""
    first = comparisons[0]
    forms, meanings = first.sources()
    shufflings = [replace(shuffling, strata=one.design.strata) for one in comparisons]
    if shuffling.max_pairs is None:
        _warn_if_long(first, shufflings[0], resources)
    with first.explaining_clip():
        # The forms move, since they are cheaper to lay out afresh.
        tests = permute_each(forms, [meanings], method, shufflings, resources, jackknife=True)
    return [
        _result(comparison, permuted, method, alternative, protocol)
        for comparison, permuted in zip(comparisons, tests, strict=True)
    ]


def _result(
    comparison: Comparison,
    permuted: Permuted,
    method: Method,
    alternative: Alternative,
    protocol: MantelProtocol,
) -> LexiconMantelResult:
    result, jackknife = correlation_test(permuted, method, alternative), permuted.jackknife
    assert jackknife is not None
    interval = jackknife.interval(ranks=method == "spearman")
    null_mean = jackknife.null_mean if result.strata > 1 else 0.0
    statistic = result.statistic
    if permuted.scale > 1:
        # The arrangements were scored in float32, and the items' sums are finer.
        statistic = min(max(jackknife.statistic, -1.0), 1.0)
    result = replace(result, statistic=statistic, null_mean=null_mean, excess=statistic - null_mean)
    return LexiconMantelResult(
        **vars(result),
        excess_interval=jackknife.excess_interval() if result.strata > 1 else interval,
        interval=interval,
        sampling_error=jackknife.sampling_error,
        protocol=protocol,
        **comparison.settings,
    )


def _whole(count: object) -> object:
    """1e9 is a float."""
    return int(count) if isinstance(count, float) and count.is_integer() else count


def _warn_if_long(comparison: Comparison, shuffling: Shuffling, resources: Resources) -> None:
    words = len(comparison.design.rows)
    width = 0 if comparison.design.described else comparison.vectors.shape[1]
    passes = math.ceil(shuffling.permutations / 10_000) * (1 if shuffling.strata is None else 2)
    pairs = math.comb(words, 2)
    seconds = pairs * (width * SECONDS_A_DIMENSION + passes * SECONDS_A_PASS) / resources.workers
    if seconds > LONG_SECONDS and pairs > 10**9:
        warnings.warn(
            f"Scoring all {pairs:,} pairs will take roughly {seconds / 60:,.0f} minutes. "
            "max_pairs=1_000_000_000 (--max-pairs) scores a random sample, with an exact p-value.",
            stacklevel=4,
        )
