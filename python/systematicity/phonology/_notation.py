"""How a column writes its forms, and the reading of one cell by that alone."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from .._types import Form
from ._annotation import Annotation, Entry, annotation_in
from ._codes import arpabet, asjp
from ._ipa import BREAKS, Segmenter
from ._letters import composed, letters, without_capitals, without_invisible
from ._syllables import syllables_in_ipa

#: The divider of a column whose source gave each form as a list.
LISTED = "list"
DIVIDERS = {" ": "spaces", ".": "dots", "_": "underscores", ",": "commas", "|": "bars"}
NAMES = {
    "letters": "spelling",
    "ipa": "IPA",
    "arpabet": "ARPAbet",
    "asjp": "ASJP code",
    "symbols": "other symbols",
}
_PLAIN_PUNCTUATION = str.maketrans("\xa0\u3000，、،；؛／（）［］", "  ,,,;;/()[]")
_OTHER_PUNCTUATION = re.compile(f"[{''.join(map(chr, _PLAIN_PUNCTUATION))}]")
_PRINTED_LIST = re.compile(r"""\[(?:['"].*['"]|\d+(?:,? +\d+)*)\]""")
_LIST_ITEM = re.compile(r"""[^\s,\[\]'"]+""")
#: A cell's form, and its syllables if the cell marks any boundary between them.
Segmented = tuple[Form, int | None]


@dataclass(frozen=True)
class Notation:
    name: str
    #: What stands between the segments, if anything does.
    divider: str = ""
    column: str = ""
    #: Whether most words hold digits, which are then letters or tones.
    has_digits: bool = False
    #: Whether I is the capital of ı, as in Turkish.
    has_dotless_i: bool = False
    drop_tone: bool = False
    keep_stress: bool = False

    @property
    def units(self) -> str:
        if self.name in ("ipa", "arpabet"):
            return "phones"
        if self.name == "letters":
            return "letters"
        return "segments" if self.divider else "symbols"

    def __str__(self) -> str:
        details = [NAMES[self.name]]
        if self.divider in DIVIDERS:
            details.append(f"divided by {DIVIDERS[self.divider]}")
        if self.has_digits:
            details.append("with digits")
        if self.has_dotless_i:
            details.append("with I as the capital of ı")
        return ", ".join(details)

    def entry(self, cell: str) -> Entry:
        if not cell.isascii():
            cell = composed(cell)
            if _OTHER_PUNCTUATION.search(cell):
                cell = cell.translate(_PLAIN_PUNCTUATION)
        if self.divider:
            cell = spaced(cell, self.divider)
        return self._annotation.entry(cell)

    def form(self, cell: str) -> Form:
        return self.segmented(self.entry(cell).text)[0]

    def segmented(self, text: str) -> Segmented:
        """`text` is an entry's."""
        if self.name == "letters":
            is_form = text.isalpha() or any(map(str.isalnum, text))
            return letters(without_capitals(text, self.has_dotless_i)) if is_form else "", None
        if self.name == "ipa":
            return self._ipa(text)
        if not text.isascii():
            text = without_invisible(text)
        if self.name == "arpabet":
            return arpabet(text, self.keep_stress), None
        # A long cell with no divider is a word that was never divided.
        if self.divider == LISTED or (
            self.divider and (" " in text or len(text) <= 3 or text.isdecimal())
        ):
            return tuple(text.split()), None
        if self.name == "asjp":
            return asjp(text), None
        return tuple(letters(text.replace(" ", "").replace(".", ""))), None

    def _ipa(self, text: str) -> Segmented:
        if self.divider == LISTED or (self.divider and " " in text):
            parts = tuple(chain.from_iterable(map(self._segmenter.token, text.split())))
        elif self.divider:
            parts = self._segmenter.lone_token(text)
        else:
            parts = self._segmenter.raw(text)
        if not any(map(str.isalpha, text)):
            return (), None
        if BREAKS.isdisjoint(parts):
            return parts, None
        return tuple(part for part in parts if part not in BREAKS), syllables_in_ipa(parts)

    @cached_property
    def _annotation(self) -> Annotation:
        # DISC writes sounds with brackets and slashes.
        rules = "disc" if (self.name, self.column) == ("symbols", "disc") else self.name
        has_aliases = bool(self.divider) and self.column in ("segments", "tokens")
        return annotation_in(rules, has_aliases, self.has_digits)

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(self.drop_tone, self.keep_stress)


def spaced(cell: str, divider: str) -> str:
    """With spaces between its segments. A list as Python prints it has them in any column."""
    if cell.startswith("[") and _PRINTED_LIST.fullmatch(cell):
        return " ".join(_LIST_ITEM.findall(cell))
    return cell if divider in (" ", LISTED) else cell.replace(divider, " ").strip()
