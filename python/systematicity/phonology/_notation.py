"""Decides how a column writes its forms, and reads them accordingly."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from .._errors import sample
from .._options import ReadOptions
from .._types import Form
from ..tables import NO_ENTRY, SYMBOLS, is_ipa
from ._forms import composed
from ._ipa import Segmenter, base_letters, unknown_symbols

_SPACED_VARIANTS = re.compile(r"\s+[~/]\s+|[,;]\s+")
_VARIANTS = {
    "symbols": _SPACED_VARIANTS,
    "letters": re.compile(rf"\s*~\s*|{_SPACED_VARIANTS.pattern}"),
    "ipa": re.compile(r"\s*[~,;]\s*|\s+/\s+|(?<=[/\]])\s+(?=[/\[])"),
}
#: A quick test. Every pattern of `_VARIANTS` needs one of these characters.
_MAY_DIVIDE = re.compile(r"[~,;/\]]").search
_LIST_ITEM = re.compile(r"""[^\s,\[\]'"]+""")
_ONLY_IN_IPA = re.compile(r"[ːˈˌʰʲ\u0361\u035c˥-˩]|^/.+/$|^\[.+\]$")


@dataclass(frozen=True)
class ParsedForms:
    forms: list[Form]
    units: str
    #: For each cell, the variants after the first.
    variants: list[list[str]]
    notes: list[str]
    #: Where the transcription marks their boundaries.
    syllables: list[int] | None


def first_spelling(cell: str) -> str:
    return composed(_variants(cell, "letters")[0])


def parse_forms(
    name: str, cells: Sequence[str], is_segmented: bool, options: ReadOptions
) -> ParsedForms:
    notation, cells = options.notation, [cell.replace("\xa0", " ") for cell in cells]
    if _are_lists(cells):
        cells, is_segmented = [" ".join(_LIST_ITEM.findall(cell)) for cell in cells], True
    if notation == "auto":
        is_marked = sum(bool(_ONLY_IN_IPA.search(cell)) for cell in cells) > len(cells) / 20
        notation = (
            "symbols" if name in SYMBOLS else "ipa" if is_ipa(name) or is_marked else "letters"
        )
    if notation == "ipa":
        cells = ["" if cell in NO_ENTRY else cell for cell in cells]
    split = [_variants(cell, notation) for cell in cells]
    firsts = [composed(variants[0]) for variants in split]
    # A stray space in a column of spellings must not make every word one segment.
    mostly_spaced = sum(" " in cell for cell in firsts) > len(cells) / 2
    if not is_segmented and (
        mostly_spaced or (notation != "letters" and any(" " in cell for cell in firsts))
    ):
        is_segmented = _has_short_tokens(firsts)
    forms: list[Form]
    notes, syllables = [], None
    if notation == "ipa":
        segmenter = Segmenter(options.drop_tone, options.keep_stress)
        if is_segmented:
            forms = _segmented_ipa(firsts, segmenter)
        else:
            # Between two letters of raw IPA, a slash can only separate variants.
            split = [[*re.split(r"(?<=\w)/(?=\w)", first), *rest] for first, *rest in split]
            forms = [tuple(segmenter.raw(variants[0])) for variants in split]
        phones = set(chain.from_iterable(forms))
        if not all(map(str.isupper, phones)) and (unknown := unknown_symbols(phones)):
            notes.append(f"These symbols are not IPA, and were kept: {sample(unknown, 20)}.")
        if sum("." in cell for cell in firsts) > len(cells) / 10:
            syllables = [
                sum(map(bool, map(base_letters, re.split("[.ˈˌ]", cell)))) for cell in firsts
            ]
        units = "phones"
    elif is_segmented and options.notation != "letters":
        forms, units = [tuple(cell.split()) for cell in firsts], "segments"
    elif notation == "symbols":
        forms, units = [tuple(cell.replace(" ", "")) for cell in firsts], "symbols"
    else:
        forms, units = list(_without_capitals(firsts)), "letters"
    return ParsedForms(forms, units, [variants[1:] for variants in split], notes, syllables)


def divide_if_segmented(forms: tuple[Form, ...]) -> tuple[Form, ...]:
    """`"k æ t"` is three segments, where most forms are written so."""
    spaced = [form for form in forms if isinstance(form, str) and " " in form]
    if len(spaced) <= len(forms) / 2 or not _has_short_tokens(spaced):
        return forms
    return tuple(tuple(form.split()) if isinstance(form, str) else form for form in forms)


def _are_lists(cells: Sequence[str]) -> bool:
    """Segments with commas between them, or a list as Python prints it."""
    listed = [cell for cell in cells if "," in cell or cell.startswith("['")]
    return len(listed) > len(cells) / 2 and _has_short_tokens(
        [cell.replace(",", " ") for cell in listed]
    )


def _variants(cell: str, notation: str) -> list[str]:
    if not _MAY_DIVIDE(cell):
        return [cell]
    return list(filter(None, _VARIANTS[notation].split(cell))) or [""]


def _has_short_tokens(cells: Sequence[str]) -> bool:
    """Phones average little over one letter, while syllables and words average two or more."""
    tokens = Counter(chain.from_iterable(map(str.split, cells)))
    sizes = [
        (letters, count) for token, count in tokens.items() if (letters := base_letters(token))
    ]
    return sum(letters * count for letters, count in sizes) < 1.7 * sum(count for _, count in sizes)


def _segmented_ipa(cells: Sequence[str], segmenter: Segmenter) -> list[Form]:
    token = cache(segmenter.token)
    inventory = {part for cell in cells if " " in cell for part in cell.split()}

    def read(cell: str) -> Form:
        # A cell with no space is one phone if other cells use it as one. Otherwise it is raw.
        if (
            " " not in cell
            and cell not in inventory
            and base_letters(cell) > 1
            and "/" not in cell[1:-1]
        ):
            return tuple(segmenter.raw(cell))
        return tuple(chain.from_iterable(map(token, cell.split())))

    return list(map(read, cells))


def _without_capitals(spellings: Sequence[str]) -> Sequence[str]:
    """Capitals are dropped, unless they stand inside words and so are letters of their own."""
    mixed = (spelling for spelling in spellings if not spelling.islower())
    inside = sum(
        not (
            spelling.isupper()
            or spelling[1:].islower()
            or spelling.istitle()
            or spelling == spelling.lower()
        )
        for spelling in mixed
    )
    return (
        spellings if inside > len(spellings) / 50 else [spelling.lower() for spelling in spellings]
    )
