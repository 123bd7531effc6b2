"""What is known of a lexicon's language."""

from dataclasses import dataclass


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
