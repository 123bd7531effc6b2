"""Edit costs from articulatory features, by PanPhon's table (Mortensen et al. 2016)."""

import csv
import gzip
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from .._types import Floats
from ._costs import EditCosts, with_gap
from ._ipa import TIE, VOWELS, base_letters, folded
from ._letters import decomposed

FEATURE_TABLE = Path(__file__).parent / "data/panphon-features.csv.gz"
#: Phones that differ in this many features cost as much as a deletion, which is the most.
FULL_DIFFERENCE = 12
#: Costs are whole numbers of this fraction, and distinct phones cost at least one.
PARTS = 48
_SPELLINGS = str.maketrans({"ɚ": "ə˞", "ɝ": "ɜ˞", "ˑ": "ː", "ɿ": "ɨ", "ʅ": "ɨ", "ᵻ": "ɨ", "ᵿ": "ʉ"})


@cache
def _rows() -> list[list[str]]:
    with gzip.open(FEATURE_TABLE, "rt", encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@cache
def _table() -> dict[str, list[str]]:
    return {decomposed(symbol): values for symbol, *values in _rows()[1:]}


def read_as_ipa(units: str) -> list[str]:
    """The note, if one is due, for forms in these units whose features were taken."""
    return [f"The forms' {units} were read as IPA."] if units in ("letters", "symbols") else []


def feature_names() -> list[str]:
    return _rows()[0][1:]


def features(phone: str) -> Floats | None:
    """+1, 0 or −1 for each feature. `docs/distances.md` states the rules."""
    text = decomposed(folded(phone)).translate(_SPELLINGS)
    parts: list[str] = []
    for symbol in text.replace(TIE, ""):
        if not parts or (base_letters(symbol) and base_letters(parts[-1])):
            parts.append("")
        parts[-1] += symbol
    if len(parts) > 1:
        tied = TIE.join(part[0] for part in parts) + parts[-1][1:]
        if (
            not re.search(f"[{VOWELS}]", text)
            and (affricate := _nearest(tied, 2 * len(parts) - 1)) is not None
        ):
            return affricate
        found = [values for part in parts if (values := features(part)) is not None]
        return np.mean(found, axis=0) if len(found) == len(parts) else None
    start = next((at for at, symbol in enumerate(text) if base_letters(symbol)), None)
    if start is None:
        return None
    return _nearest(text if text in _table() else text[start:], 1)


def _nearest(text: str, base: int) -> Floats | None:
    """The entry for the first `base` symbols, with each later diacritic that the table allows."""
    known = text if text in _table() else text[:base]
    for mark in text[len(known) :]:
        known += mark if known + mark in _table() else ""
    values = _table().get(known)
    return None if values is None else np.array(["-0+".index(value) - 1.0 for value in values])


def feature_costs(alphabet: Sequence[str]) -> EditCosts:
    """The costs among the phones that have features."""
    found = {phone: values for phone in alphabet if (values := features(phone)) is not None}
    symbols, rows = with_gap(list(found)), np.array(list(found.values()))
    matrix = np.ones((len(symbols), len(symbols)))
    for place, row in enumerate(rows):
        differing = np.abs(rows - row).sum(axis=1) / 2
        matrix[place, :-1] = (differing / FULL_DIFFERENCE * PARTS).round().clip(1, PARTS) / PARTS
    np.fill_diagonal(matrix, 0)
    return EditCosts(symbols, matrix)
