"""Do a word's sounds predict a rating of it, and which sounds do?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ..._arrays import linked_groups, number_labels
from ..._errors import InputError, check_count
from ..._options import Within
from ..._resources import Resources, choose_seed, use_resources
from ..._result import INTERNAL, Summary, number
from ..._types import Floats, GivenForm, Indices, Progress
from ...lexicon import (
    MOST_WORDS,
    Described,
    Design,
    FromDesign,
    Lexicon,
    categories,
    require_words,
    word_columns,
)
from ...phonology import read_as_ipa, spelled
from ...stats import (
    FLOAT32_SCALE,
    PermutationResult,
    Shuffling,
    check_level,
    check_test,
    permutation_fields,
    score_shuffles,
)
from ._effects import Effects
from ._fit import Fit
from ._model import RatingModel
from ._ridge import ShuffleScorer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEAST_RATED_WORDS = 10
MOST_RATED_CATEGORIES = 30


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SymbolismResult(PermutationResult, FromDesign):
    """The result of `symbolism`.

    Attributes:
        gain: The held-out R²: the share of the controls' squared error that sounds remove.
        statistic: The same.
        table: Each sound's count of words, its effect on the rating with a 95% interval from low to
            high, z, a pvalue that is corrected for all the sounds, and significant. For
            categories, the effect is on the share of the row's category.
        words: Each word's rating, and its prediction by a model that saw no related word.
        rating: The column that was predicted.
        n: The number of words that counted.
        alpha: The chance that any sound is falsely significant.
        model: What `predict` uses.
    """

    title = "Sounds and a rating"

    gain: float
    table: pd.DataFrame
    words: pd.DataFrame
    rating: str
    alpha: float
    model: RatingModel = field(metadata=INTERNAL)

    def predict(self, forms: Iterable[GivenForm]) -> pd.DataFrame:
        """Rate made-up words.

        Args:
            forms: Words in the lexicon's notation. Spaces may divide their segments.

        Returns:
            Each word's segments and prediction. `unseen` names its phones that no word had.

        Example:
            >>> import systematicity as sy
            >>> result = sy.symbolism(sy.example(), "frequency", permutations=9)
            >>> result.predict(["kiki", "buʘu"]).unseen.tolist()
            ['', 'ʘ']
        """
        return self.model.predict(forms)

    def label(self) -> str:
        return "held-out R²"

    def summary(self) -> Summary:
        chance = f"{self.null_distribution.mean():z.4f}"
        found = self.table.query("significant")["sound"].nunique()
        return [
            ("rating", self.rating),
            (
                "gain",
                f"{number(self.gain)} (held-out R² beyond the controls; shuffles average {chance})",
            ),
            *self.test_summary(),
            (
                "sounds",
                f"{found:,} of {self.table['sound'].nunique():,} (corrected p ≤ {self.alpha:g})",
            ),
            ("n", f"{self.n:,}"),
            *self.design_summary(),
            *self.origin.summary(),
        ]

    def preview(self) -> pd.DataFrame:
        return self.table.head(15)

    def plot(self) -> Figure:
        from ... import plots

        axis = f"Effect on {self.rating} (95% interval; * corrected p ≤ {self.alpha:g})"
        return plots.intervals(*self.strongest(20), axis)

    def strongest(self, count: int) -> tuple[list[str], Floats]:
        """The strongest sounds' labels, and a row for each: its effect and its interval's ends."""
        top = self.table.head(count).sort_values("effect", ascending=False)
        labels = top["sound"] + np.where(top["significant"], " *", "")
        if "category" in top:
            labels = top["category"].astype(str) + ": " + labels
        labels += top["count"].map(" ({:,})".format).astype(str)
        return labels.tolist(), top[["effect", "low", "high"]].to_numpy()


def symbolism(
    lexicon: Lexicon,
    rating: str,
    *,
    features: bool = False,
    within: Within = "auto",
    bands: int | None = None,
    unit: str | None = None,
    min_words: int = 5,
    permutations: int = 9999,
    alpha: float = 0.05,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> SymbolismResult:
    """Test whether a word's sounds predict a rating of it, and find which sounds do.

    Args:
        lexicon: The words. They need no vectors.
        rating: A column of numbers or of categories. For a few whole numbers, say which, as in
            "size:number".
        features: Whether articulatory features join the phones. They need forms in IPA.
        within: Ratings trade only among words alike in these columns. "auto" is length, and part
            of speech where there is one. None holds nothing.
        bands: How many bands of equal size a numeric column is cut into. By default, ten.
        unit: A column of related words, such as "root". Each group is held out together, and
            counts once. So are words with one form or one spelling.
        min_words: Rarer sounds are not tested.
        permutations: The size of the null distribution.
        alpha: The chance that any sound is falsely significant.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        The held-out `gain` with its `pvalue`, a `table` of the sounds, each word's held-out
        prediction in `words`, and `predict` for made-up words.

    Example:
        >>> import systematicity as sy
        >>> result = sy.symbolism(sy.example(), "pos", permutations=999, seed=0)
        >>> result.within, result.pvalue
        (('length',), 0.001)

    Source:
        Ridge regression with leave-one-out errors. The sounds' p-values are Westfall and Young's
        (1993). Winter and Perlman (2021) asked this question of size.
    """
    permutations, seed = check_test(permutations), choose_seed(seed)
    min_words = check_count("min_words", min_words, 2, MOST_WORDS)
    check_level(alpha)
    described = _described(lexicon, rating)
    (name,), (kind,) = described.names, described.kinds
    names = categories(lexicon.column(name)) if kind == "category" else None
    design, groups = _design(lexicon, described, within, bands, unit)
    origin, (values,) = design.check_shuffles(), described.values
    rated = np.flatnonzero(~np.isnan(values))
    shuffling = Shuffling(permutations, seed, design.strata)
    # The matrices are small, so threads take whole batches of shuffles instead.
    with use_resources("Shuffles", threads, progress) as resources, threadpool_limits(1, "blas"):
        fit = Fit.of(design, values[design.rows], names, bool(features))
        scale = float(abs(fit.ratings).max())
        effects = Effects.of(
            fit.ridge, fit.ratings / scale, np.flatnonzero(fit.counts >= min_words)
        )
        gains, largest, exact = _shuffled(effects, shuffling, resources)
        predictions = fit.model.named(fit.held_out(rated, groups))
    words = {
        **word_columns(lexicon, rated),
        "form": [spelled(lexicon.forms[row]) for row in rated],
        "rating": lexicon.column(name)[rated],
    }
    table = _sound_table(effects, fit.model.cues.labels, fit.counts, names, largest)
    table[["effect", "low", "high"]] *= scale
    fields = permutation_fields(gains, exact, "greater", FLOAT32_SCALE)
    fields["statistic"] = fit.gain
    return SymbolismResult(
        **fields,
        gain=fit.gain,
        table=table.assign(significant=table["pvalue"] <= alpha),
        words=pd.DataFrame(words | predictions),
        rating=name,
        n=len(design.rows),
        alpha=alpha,
        seed=seed,
        model=fit.model,
        origin=origin.noting(read_as_ipa(origin.units) if features else []),
        **design.settings,
    )


def _described(lexicon: Lexicon, rating: str) -> Described:
    described = Described.of(lexicon, [rating]) if isinstance(rating, str) else None
    if described is None or described.kinds == ("angle",):
        raise InputError(f"rating must name one column of numbers or categories, not {rating!r}.")
    count = int(np.nanmax(described.values)) + 1
    if described.kinds == ("category",) and count > MOST_RATED_CATEGORIES:
        raise InputError(
            f"{rating!r} has {count:,} categories. The limit is {MOST_RATED_CATEGORIES}."
        )
    return described


def _design(
    lexicon: Lexicon, described: Described, within: Within, bands: int | None, unit: str | None
) -> tuple[Design, Indices]:
    """One word counts for each group of related words and homophones. Also gives those groups."""
    design = Design.of(lexicon, within=within, bands=bands, unit=unit, described=described)
    groups = linked_groups(
        [design.units, number_labels(map(tuple, lexicon.forms)), number_labels(lexicon.words)]
    )
    shared = f"form, spelling or {unit}" if unit else "form or spelling"
    design = design.one_of_each(groups, f"sharing another word's {shared}")
    require_words(design.words, LEAST_RATED_WORDS, "Predicting a rating")
    design.check_shuffles()
    classes = design.classes[design.rows]
    design = design.without(
        design.rows[np.bincount(classes)[classes] == 1], "alone in their stratum"
    )
    require_words(design.words, LEAST_RATED_WORDS, "Predicting a rating")
    return design, groups


def _shuffled(
    effects: Effects, shuffling: Shuffling, resources: Resources
) -> tuple[Floats, Floats, bool]:
    """Each arrangement's gain and largest |z|. Each chooses its own penalty."""
    scorer, baseline = ShuffleScorer(effects.ridge), effects.ridge.baseline_squares(effects.ratings)

    def score(shuffled: NDArray[np.float32]) -> Floats:
        squares, places = (
            part.reshape(*shuffled.shape[:2], -1)
            for part in scorer(shuffled.reshape(-1, shuffled.shape[2]))
        )
        largest = abs(effects.z(places)).max(axis=(1, 2), initial=0)
        return np.column_stack([1 - squares.sum(axis=1).min(axis=1) / baseline, largest])

    scores, exact = score_shuffles(effects.ratings, score, shuffling, resources)
    return scores[:, 0].copy(), scores[:, 1], exact


def _sound_table(
    effects: Effects,
    labels: list[str],
    counts: Indices,
    names: Sequence[Any] | None,
    largest: Floats,
) -> pd.DataFrame:
    sounds = pd.DataFrame(
        {"sound": np.array(labels, object)[effects.tested], "count": counts[effects.tested]}
    )
    parts = [sounds.join(effects.table(column)) for column in range(effects.ratings.shape[1])]
    for part, name in zip(parts, (names or ())[-len(parts) :], strict=False):
        part.insert(1, "category", name)
    table = pd.concat(parts).sort_values(
        "z", key=lambda z: -z.abs().round(9), kind="stable", ignore_index=True
    )
    # The margin lets float32's scores tie with these.
    below = np.searchsorted(np.sort(largest), table["z"].abs() * (1 - 1e-5) - 1e-5)
    return table.assign(pvalue=np.maximum(len(largest) - below, 1) / len(largest))
