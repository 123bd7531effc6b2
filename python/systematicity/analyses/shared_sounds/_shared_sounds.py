"""An exact test of whether words that share sound sequences share meaning."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ..._errors import InputError
from ..._options import Within
from ..._resources import Resources, choose_seed, use_resources
from ..._result import INTERNAL, Summary, number, plain
from ..._types import Progress
from ...lexicon import Design, FromDesign, Lexicon
from ...stats import (
    Meanings,
    PermutationResult,
    Permuted,
    Shuffling,
    check_test,
    permutation_fields,
    permute,
    pvalue,
)
from ._sounds import Sounds

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SharedSoundsResult(PermutationResult, FromDesign):
    """The result of `shared_sounds`. Its `table` says which sequences carry the effect.

    Attributes:
        statistic: Pearson's r between the weight of a pair's shared sequences and its cosine.
        excess: The same less its mean over the shuffles.
        z_with_stems: z over all pairs, so with morphology.
        pvalue_with_stems: The p that goes with it.
        z_without_stems: z over the pairs that share no stem.
        stems: Whether the pairs that share a stem count in the other fields.
        stem_pairs: The number of those pairs.
        inflation: The factor by which the null's variance was widened, as words with one stem
            repeat each other's evidence. It is 1 with `stems`.
        n: The number of words that counted.
        tabulate: Makes the table.
    """

    title = "Shared sounds and shared meaning"

    excess: float
    z_with_stems: float
    pvalue_with_stems: float
    z_without_stems: float
    stems: bool
    stem_pairs: int
    inflation: float
    tabulate: Callable[[], pd.DataFrame] = field(metadata=INTERNAL)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each sequence's count of words, its pairs that count, their mean cosine's excess over
        chance, its contribution to the result's excess, and examples."""
        return self.tabulate()

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"table": plain(self.table)}

    def label(self) -> str:
        return "Pearson's r"

    def headline(self) -> Summary:
        both = f"{self.z_without_stems:.2f} without shared stems, {self.z_with_stems:.2f} with them"
        return [("shared sounds", f"p = {number(self.pvalue)}; z = {both}")]

    def summary(self) -> Summary:
        other = ("without", self.z_without_stems) if self.stems else ("with", self.z_with_stems)
        pairs = f"{self.stem_pairs:,} of {math.comb(self.n, 2):,} pairs share one"
        return [
            ("excess", number(self.excess)),
            *self.test_summary(),
            (f"z {other[0]} stems", f"{other[1]:.2f}"),
            ("stems", f"{pairs}, and {'count' if self.stems else 'do not count'}"),
            ("n", f"{self.n:,}"),
            *self.design_summary(),
            *self.origin.summary(),
        ]

    def preview(self) -> pd.DataFrame:
        return self.table.head(15)

    def plot(self) -> Figure:
        from ... import plots

        top = self.preview()
        contributions = {
            f"{row['sequence']} ({row['count']:,})": row["contribution"]
            for row in top.to_dict("records")
        }
        return plots.bars(contributions, "Contribution to the correlation")


def shared_sounds(
    lexicon: Lexicon,
    *,
    within: Within = "auto",
    bands: int | None = None,
    unit: str | None = None,
    stems: bool = False,
    permutations: int = 9999,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> SharedSoundsResult:
    """Test whether words that share sequences of one to three segments are close in meaning.

    Args:
        lexicon: The words. Each vector counts once, and so does a word with several meanings.
        within: Meanings trade only among words alike in these columns. "auto" is length, and part
            of speech where there is one. None holds nothing.
        bands: How many bands of equal size a numeric column is cut into. By default, ten.
        unit: A column of related words, such as "root". Each group counts once.
        stems: Whether pairs count that share a stem: four segments in a row, or three that are a
            word of the lexicon.
        permutations: The size of the null distribution.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        The correlation as `statistic`, with `z` and `pvalue`. `z_with_stems` shows how much more
        morphology adds, and `table` has the sequences that carry the effect.

    Example:
        >>> import systematicity as sy
        >>> result = sy.shared_sounds(sy.example(), permutations=999, seed=0)
        >>> result.pvalue, "ɡl-" in set(result.table.sequence[:10])
        (0.001, True)

    Source:
        This package's own statistic, in Mantel's (1967) test.
    """
    permutations, seed = check_test(permutations), choose_seed(seed)
    design, stems = Design.of(lexicon, within=within, bands=bands, unit=unit), bool(stems)
    origin = design.check_shuffles()
    with use_resources("Shared sounds", threads, progress) as resources:
        sounds = Sounds.of(design, resources.part(0, 0.1))
        has_unrelated = bool(sounds.pairs(with_stems=False).any())
        if not (stems or has_unrelated):
            raise InputError(
                "All the words that share a sound also share a stem, so no pair is left to test. "
                "stems=True (--stems) counts them."
            )
        variants = [False, True] if has_unrelated else [True]
        permuted = _permute(sounds, variants, permutations, seed, resources.part(0.1, 1))
    inflations = {False: sounds.inflation(), True: 1.0}
    tests = {
        variant: _test(permuted, place, inflations[variant])
        for place, variant in enumerate(variants)
    }
    norm = float(permuted.norms[0] * permuted.norms[1 + variants.index(stems)])
    return SharedSoundsResult(
        **tests[stems],
        z_with_stems=tests[True]["z"],
        pvalue_with_stems=tests[True]["pvalue"],
        z_without_stems=tests[False]["z"] if has_unrelated else math.nan,
        stems=stems,
        stem_pairs=sounds.stem_pairs,
        inflation=inflations[stems],
        tabulate=partial(_tabulate, sounds, stems, norm),
        n=permuted.n,
        seed=seed,
        origin=origin,
        **design.settings,
    )


def exact_pvalue(design: Design, seed: int, resources: Resources) -> float:
    """The test with stems, which is of any tie between form and meaning. NaN if it cannot run."""
    try:
        sounds = Sounds.of(design, resources, finds_stems=False)
        return float(_test(_permute(sounds, [True], 9999, seed, resources), 0, 1.0)["pvalue"])
    except InputError:
        return math.nan


def _permute(
    sounds: Sounds, variants: Sequence[bool], permutations: int, seed: int, resources: Resources
) -> Permuted:
    shuffling = Shuffling(permutations, seed, sounds.design.strata)
    meanings, overlaps = Meanings(sounds.vectors, clip=False), list(map(sounds.overlap, variants))
    return permute(
        meanings, overlaps, "pearson", shuffling, resources, among_fixed=False, coarse=True
    )


def _test(permuted: Permuted, place: int, inflation: float) -> dict[str, Any]:
    # The engine's meanings are distances.
    scores = -permuted.correlations[:, place]
    mean = float((scores if permuted.exact else scores[1:]).mean())
    unwidened = pvalue(scores, "greater", permuted.scale)
    scores[1:] += (scores[1:] - mean) * (math.sqrt(inflation) - 1)
    fields = permutation_fields(scores, permuted.exact, "greater", permuted.scale)
    # Never below the exact p, so the level holds whatever the inflation.
    return fields | {"pvalue": max(fields["pvalue"], unwidened), "excess": float(scores[0]) - mean}


def _tabulate(sounds: Sounds, with_stems: bool, norm: float) -> pd.DataFrame:
    from ._table import sequence_table

    return sequence_table(sounds, with_stems, norm)
