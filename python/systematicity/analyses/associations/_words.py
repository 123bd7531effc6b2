"""The words of all the lists, side by side: one for each concept in each list."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from ..._errors import InputError
from ..._types import Column, Form, Indices
from ...lexicon import Lexicon
from ...tables import is_missing
from ._loans import are_loans

#: A concept or a sound that fewer families have is not tested.
LEAST_FAMILIES = 5
MOST_FAMILIES = 2000
_ISOLATE = r"\(?(?:language )?isolate[sd]?\)?"
FACTS = ("name", "glottocode", "family", "area", "latitude", "longitude")


@dataclass(frozen=True)
class Words:
    #: A row for each list: its code and what is known of its language.
    lists: pd.DataFrame
    #: A row for each concept: its name and its gloss.
    concepts: pd.DataFrame
    #: For each word: its row in those two, and the numbers of its language and its family.
    list_rows: Indices
    concept_rows: Indices
    languages: Indices
    families: Indices
    forms: list[Form]
    names: Column
    parts_of_speech: Indices
    left_out: pd.DataFrame

    @classmethod
    def of(cls, lexicons: Mapping[str, Lexicon], loans: str | None) -> Words:
        lists = _lists(lexicons)
        members = list(lexicons.values())
        list_rows = np.repeat(np.arange(len(lists)), list(map(len, members)))
        stated = _joined(members, (lexicon.concepts for lexicon in members))
        concepts, families = _numbered(stated), _numbered(lists["family"].to_numpy())[list_rows]
        if (concepts < 0).all():
            raise InputError(
                "The lists name no concepts. Add a column of them, or name it with "
                "--concept-column."
            )
        reasons = np.full(len(list_rows), "", object)
        reasons[np.concatenate([are_loans(lexicon, loans) for lexicon in members])] = "borrowed"
        reasons[concepts < 0] = "with no concept"
        reasons[families < 0] = "in a language with no family"
        rows = np.flatnonzero(reasons == "")
        is_later = pd.Index(list_rows[rows] * (concepts.max() + 1) + concepts[rows]).duplicated()
        reasons[rows[is_later]], rows = "listed after a synonym", rows[~is_later]
        is_rare = _family_counts(concepts[rows], families[rows]) < LEAST_FAMILIES
        reasons[rows[is_rare]] = f"for a concept that under {LEAST_FAMILIES} families have"
        if not len(rows := rows[~is_rare]):
            raise InputError(
                f"No concept has a word in {LEAST_FAMILIES} families, which is the least that can "
                "be tested. Every list must give a concept the same name."
            )

        names = np.fromiter(chain.from_iterable(lexicon.words for lexicon in members), object)
        forms = list(chain.from_iterable(lexicon.forms for lexicon in members))
        glosses = _joined(members, (lexicon.glosses for lexicon in members))
        _, firsts, concept_rows = np.unique(concepts[rows], return_index=True, return_inverse=True)
        languages = lists["glottocode"].fillna(lists["language"])
        dropped = {"language": lists["language"].to_numpy()[list_rows], "word": names}
        return cls(
            lists=lists,
            concepts=pd.DataFrame(
                {"concept": _texts(stated[rows[firsts]]), "gloss": _texts(glosses[rows[firsts]])}
            ),
            list_rows=list_rows[rows],
            concept_rows=concept_rows,
            languages=_numbered(languages.to_numpy())[list_rows[rows]],
            families=families[rows],
            forms=[forms[row] for row in rows.tolist()],
            names=names[rows],
            parts_of_speech=_numbered(_joined(members, (one.pos for one in members)))[rows] + 1,
            left_out=_left_out(lexicons, dropped | {"reason": reasons}),
        )

    @property
    def areas(self) -> tuple[Indices, list[str]]:
        """Each word's area, as its place among the names or -1, and those names."""
        stated = self.lists["area"].to_numpy()
        numbers = _numbered(stated)
        places, firsts = np.unique(numbers, return_index=True)
        return numbers[self.list_rows], _texts(stated[firsts[places >= 0]])


def _lists(lexicons: Mapping[str, Lexicon]) -> pd.DataFrame:
    rows = []
    for code, lexicon in lexicons.items():
        language = lexicon.language
        rows.append([str(code), *(getattr(language, fact) for fact in FACTS)])
    lists = pd.DataFrame(rows, columns=["language", *FACTS])
    # Isolates are by definition not one family.
    is_isolate = lists["family"].fillna("").str.fullmatch(_ISOLATE, case=False)
    own_names = lists["glottocode"].fillna(lists["language"])
    lists["family"] = lists["family"].mask(is_isolate, own_names + " (isolate)")
    count = _numbered(lists["family"].to_numpy()).max() + 1
    if not count:
        raise InputError(
            "No language has a family, and related languages are not separate evidence. Add a "
            "family column, or give a table of languages with --language-table."
        )
    if count < LEAST_FAMILIES:
        raise InputError(
            f"The languages are from {count} {'family' if count == 1 else 'families'}, too few to "
            "reach significance. Related languages share words by descent, so each family counts "
            f"once, and the test needs at least {LEAST_FAMILIES}."
        )
    if count > MOST_FAMILIES:
        raise InputError(
            f"The column of families has {count:,} values, and the limit is {MOST_FAMILIES:,}. "
            "It should name families, not languages."
        )
    return lists.astype({"latitude": float, "longitude": float})


def _joined(lexicons: list[Lexicon], columns: Iterable[Column | None]) -> Column:
    parts = (
        np.full(len(lexicon), "", object) if column is None else column
        for lexicon, column in zip(lexicons, columns, strict=True)
    )
    return np.concatenate(list(parts), dtype=object)


def _texts(values: Column) -> list[str]:
    whole = (int(v) if isinstance(v, float) and v.is_integer() else v for v in values.tolist())
    return ["" if value is None or is_missing(value) else str(value) for value in whole]


def _numbered(values: Column) -> Indices:
    """Numbers labels from 0, whatever their letter case. A missing one is -1."""
    places, distinct = pd.factorize(values, use_na_sentinel=False)
    folded = np.array([text.strip().casefold() or None for text in _texts(distinct)], object)
    return pd.factorize(folded)[0][places]


def _family_counts(concepts: Indices, families: Indices) -> Indices:
    """For each word, the number of families that have its concept."""
    pairs = pd.DataFrame({"concept": concepts, "family": families}).drop_duplicates()
    return np.bincount(pairs["concept"])[concepts]


def _left_out(lexicons: Mapping[str, Lexicon], words: dict[str, Column]) -> pd.DataFrame:
    unread = [
        (str(code), entry.word, entry.reason)
        for code, lexicon in lexicons.items()
        for entry in lexicon.origin.left_out
        # A word with the mark of a loan is listed as borrowed.
        if not entry.word.startswith("% in ")
    ]
    unused = zip(*(column[words["reason"] != ""] for column in words.values()), strict=True)
    return pd.DataFrame([*unread, *unused], columns=list(words))
