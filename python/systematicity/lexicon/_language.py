"""What is known of a lexicon's language."""

from collections.abc import Mapping
from dataclasses import dataclass

from .._types import Column
from ..tables import MOST_DEGREES, is_missing


@dataclass(frozen=True, kw_only=True)
class Language:
    """One row of the table of languages. Whatever is not known is None.

    Attributes:
        code: How the word list names the language.
        name: Its full name.
        glottocode: Its code in Glottolog.
        family: Its family.
        area: Its part of the world, such as a macroarea.
        latitude: Degrees north.
        longitude: Degrees east.
    """

    code: str | None = None
    name: str | None = None
    glottocode: str | None = None
    family: str | None = None
    area: str | None = None
    latitude: float | None = None
    longitude: float | None = None


def language_of(code: str | None, columns: Mapping[str, Column | None]) -> Language:
    """From the words' columns, by the names in `LANGUAGE_FACTS`."""

    def text(fact: str) -> str | None:
        values = columns[fact]
        distinct = () if values is None else set(values.tolist())
        known = {str(value) for value in distinct if not is_missing(value)}
        # A column that varies from word to word is about something else.
        return known.pop() if len(known) == 1 else None

    def degrees(fact: str) -> float | None:
        try:
            value = float(text(fact) or "")
        except ValueError:
            return None
        return value if abs(value) <= MOST_DEGREES[fact] else None

    return Language(
        code=code,
        name=text("language_name"),
        glottocode=text("glottocode"),
        family=text("family"),
        area=text("area"),
        latitude=degrees("latitude"),
        longitude=degrees("longitude"),
    )
