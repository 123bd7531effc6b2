"""The test of every concept against every sound, with the family as the unit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd

from ..._errors import InputError, check_choice, refuse_together, sample
from ..._options import MantelProtocol, SoundKind
from ..._resources import Resources, choose_seed, use_resources
from ..._types import Floats, Indices, Progress
from ...lexicon import Lexicon
from ...stats import Shuffling, Trades, check_level, check_test, qvalues, sharpened
from ._examples import examples
from ._notation import with_notation
from ._result import AssociationsResult
from ._shares import Chance, Shares
from ._sounds import Sounds
from ._words import Words

FIRST_PERMUTATIONS = 99_999
AREA_PERMUTATIONS = 1999
#: The one-tailed p at which an association holds, or reverses, in one area.
AREA_LEVEL = 0.05
MOST_AREAS = 100


def associations(
    lexicons: Mapping[str, Lexicon],
    *,
    sounds: SoundKind = "asjp",
    within: str | None = "auto",
    protocol: MantelProtocol = "default",
    loans: str | None = "auto",
    permutations: int | None = None,
    alpha: float = 0.05,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> AssociationsResult:
    """Find the sounds that unrelated languages favour or avoid in their words for each concept.

    Args:
        lexicons: A word list for each language, with concepts and a family, as from
            `read_lexicons`. Of a list's words for one concept, the first counts.
        sounds: "asjp" for ASJP's 41 classes, into which IPA is mapped; "phones" for the segments
            as they are; or "features" for each word's share of phones with each feature.
        within: "auto" holds length, and part of speech where there is one. "length" holds that
            alone, and None nothing.
        protocol: "paper" gives Blasi et al.'s plain ratios, which hold nothing.
        loans: The column that marks loans, which are left out. "auto" takes one with a usual
            name, such as loan, and ASJP's mark %. None keeps them.
        permutations: The size of the null distributions. By default 99,999, and more where the
            correction for many tests needs them.
        alpha: The false discovery rate among all the pairs of a concept and a sound.
        seed: Repeats a run. When None, one is drawn and recorded.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        A result whose `table` has a row for each concept and sound, the strongest first. It goes
        to `write_report`.

    Example:
        >>> import numpy as np, systematicity as sy
        >>> rng, lexicons = np.random.default_rng(0), {}
        >>> for family in "ABCDEFGHIJKL":
        ...     forms = ["".join(rng.choice(list("ptkmnslaiu"), 3)) for _ in range(20)]
        ...     forms[0] = "n" + forms[0][1:]
        ...     columns = {"concept": ["nose", *range(19)], "family": [family] * 20}
        ...     lexicons[family] = sy.Lexicon(forms, columns=columns)
        >>> table = sy.associations(lexicons, seed=0).table
        >>> table.loc[table.significant, ["concept", "sound"]].values.tolist()
        [['nose', 'n']]

    Source:
        Blasi, Wichmann, Hammarström, Stadler and Christiansen (2016), "Sound–meaning association
        biases evidenced across thousands of languages".
    """
    check_choice("sounds", sounds, get_args(SoundKind))
    check_choice("within", within, ("auto", "length", None))
    check_choice("protocol", protocol, get_args(MantelProtocol))
    check_level(alpha)
    if protocol == "paper":
        asked = within if within == "length" else None
        refuse_together("protocol='paper'", "The paper's ratios hold nothing.", within=asked)
    count = FIRST_PERMUTATIONS if permutations is None else check_test(permutations)
    shuffling = Shuffling(permutations=count, seed=choose_seed(seed))
    with use_resources("Associations", threads, progress) as resources:
        lexicons = with_notation(lexicons)
        words = Words.of(lexicons, loans)
        origins = [lexicon.origin for lexicon in lexicons.values() if len(lexicon)]
        found = Sounds.of(words.forms, words.families, sounds, origins)
        held = () if protocol == "paper" else _held(words, within)
        chance = Chance.of(words, found, held)
        shares = Shares.of(words, found, chance, held, np.arange(len(words.forms)))
        cells = _cells(words, found)
        _require_power(shares.trades, len(cells), alpha)
        is_sharpened, testing = permutations is None, resources.part(0, 0.9)
        pvalues, most = _pvalues(shares.trades, shuffling, is_sharpened, alpha, testing)
        by_area = _by_area(words, found, chance, held, shuffling, Resources(resources.threads))

    z, estimates = shares.trades.z(), shares.estimates()
    directions = np.where(z < 0, -1.0, 1.0)
    table = cells.assign(**{name: estimates[name].ravel() for name in ("ratio", "low", "high")})
    table = table.assign(z=z.ravel(), pvalue=pvalues, qvalue=qvalues(pvalues))
    table["significant"] = table["qvalue"] <= alpha
    table["families"] = estimates["families"].ravel()
    holding = _areas_leaning(by_area, directions.ravel())
    table["areas"], table["area_count"] = list(map(", ".join, holding)), list(map(len, holding))
    table["reversed_areas"] = list(map(", ".join, _areas_leaning(by_area, -directions.ravel())))
    table["examples"] = examples(words, found, chance, shares, directions)
    # Of the significant ones, the p-values are mostly tied at their floor.
    order = np.lexsort((-np.nan_to_num(np.abs(table["z"])), ~table["significant"]))
    example = f"{words.names[0]}: {' '.join(words.forms[0])}"
    notes = [*found.notes, *_notes(words, len(cells), permutations, alpha)]
    return AssociationsResult(
        table=table.iloc[order].reset_index(drop=True),
        area_table=_area_table(cells, by_area, order),
        languages=words.lists.iloc[np.unique(words.list_rows)].reset_index(drop=True),
        families=len(np.unique(words.families)),
        n=len(words.forms),
        sounds=sounds,
        within=held,
        protocol=protocol,
        permutations=count,
        most_permutations=most,
        alpha=alpha,
        seed=shuffling.seed,
        origin=replace(origins[0], language=None, example=example, left_out=(), notes=()).noting(
            [*_shared_notes(lexicons), *notes]
        ),
        left_out=words.left_out,
        evidence=(words, found, chance),
    )


def _held(words: Words, within: str | None) -> tuple[str, ...]:
    if within is None:
        return ()
    has_parts = within == "auto" and np.ptp(words.parts_of_speech) > 0
    return ("length", "pos") if has_parts else ("length",)


def _cells(words: Words, sounds: Sounds) -> pd.DataFrame:
    concepts = words.concepts
    if (concepts["gloss"].eq("") | concepts["gloss"].eq(concepts["concept"])).all():
        concepts = concepts[["concept"]]
    return concepts.merge(pd.DataFrame({"sound": sounds.names}), how="cross")


def _require_power(trades: Trades, cells: int, alpha: float) -> None:
    if (least := 2 * trades.least_pvalue()) > alpha / cells:
        raise InputError(
            f"{len(np.unique(trades.blocks))} families, with lists of this size, are too few to "
            f"reach significance. Even if all of them agreed, p would be {min(least, 1):.2g}, and "
            f"among {cells:,} tests it must be under {alpha / cells:.2g}. Add families or concepts."
        )


def _pvalues(
    trades: Trades, shuffling: Shuffling, is_sharpened: bool, alpha: float, resources: Resources
) -> tuple[Floats, int]:
    """Each cell's p, and the most permutations that any had."""
    width = trades.values.shape[1]

    def test(cells: list[int], shuffling: Shuffling) -> list[float]:
        concepts, sounds = (
            np.unique(part, return_inverse=True) for part in np.divmod(cells, width)
        )
        narrowed = replace(trades, values=trades.values[:, sounds[0]])
        tails = narrowed.tails(concepts[0], shuffling, resources)[concepts[1], sounds[1]]
        # Rare sounds are skewed, so each tail is taken on its own.
        doubled: list[float] = np.minimum(2 * tails.min(axis=1), 1).tolist()
        return doubled

    pvalues = test(list(range(trades.total_count * width)), shuffling)
    if not is_sharpened:
        return np.array(pvalues), shuffling.permutations
    return sharpened(pvalues, shuffling, test, alpha)


def _by_area(
    words: Words,
    sounds: Sounds,
    chance: Chance,
    held: tuple[str, ...],
    shuffling: Shuffling,
    resources: Resources,
) -> dict[str, dict[str, Floats]]:
    """Each area's estimates and tails, from its own languages alone."""
    numbers, names = words.areas
    if len(names) > MOST_AREAS:
        raise InputError(
            f"The languages lie in {len(names):,} areas, and the limit is {MOST_AREAS}. Give "
            "broad ones, such as continents."
        )
    shuffling, concepts = replace(shuffling, permutations=AREA_PERMUTATIONS), len(words.concepts)
    found = {}
    for number, name in enumerate(names):
        if len(chosen := np.flatnonzero(numbers == number)):
            shares = Shares.of(words, sounds, chance, held, chosen)
            tails = shares.trades.tails(np.arange(concepts), shuffling, resources)
            columns = shares.estimates() | {"p_less": tails[..., 0], "p_greater": tails[..., 1]}
            found[name] = {column: values.ravel() for column, values in columns.items()}
    return dict(sorted(found.items()))


def _areas_leaning(by_area: dict[str, dict[str, Floats]], directions: Floats) -> list[list[str]]:
    names: list[list[str]] = [[] for _ in directions]
    for name, columns in by_area.items():
        pvalues = np.where(directions > 0, columns["p_greater"], columns["p_less"])
        for cell in np.flatnonzero(pvalues <= AREA_LEVEL):
            names[cell].append(name)
    return names


def _area_table(
    cells: pd.DataFrame, by_area: dict[str, dict[str, Floats]], order: Indices
) -> pd.DataFrame:
    keys = cells[["concept", "sound"]]
    parts = [keys.assign(area=name, **columns) for name, columns in by_area.items()]
    if not parts:
        names = ["area", "ratio", "low", "high", "families", "p_less", "p_greater"]
        return pd.DataFrame(columns=[*keys.columns, *names])
    table = pd.concat(parts).loc[order]
    return table[table["families"] > 0].reset_index(drop=True)


def _shared_notes(lexicons: Mapping[str, Lexicon]) -> list[str]:
    """What the reader said of the whole file, and not of one list."""
    first, *others = (lexicon.origin.notes for lexicon in lexicons.values())
    return [note for note in first if all(note in notes for notes in others)]


def _notes(words: Words, cells: int, permutations: int | None, alpha: float) -> list[str]:
    notes = []
    left_out = words.left_out
    unplaced = left_out.loc[left_out["reason"] == "in a language with no family", "language"]
    if len(unplaced):
        notes.append(
            f"Lists with no family were left out ({unplaced.nunique():,}): "
            f"{sample(unplaced.unique())}. For an isolate, write Isolate."
        )
    if permutations is not None and 2 / (permutations + 1) > alpha / cells:
        notes.append(
            f"With {permutations:,} permutations, a lone association cannot pass the correction "
            f"for {cells:,} tests. By default there are enough."
        )
    return notes
