"""The sections of a report, in their order. Each has its files here, and its text in a template."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ..analyses import (
    AssociationsResult,
    InformationResult,
    LocalMantelResult,
    PhonesthemeResult,
    SharedSoundsResult,
    Study,
    SurveyResult,
    WordScoresResult,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Whole = TypeVar("Whole")
Part = TypeVar("Part")


@dataclass(frozen=True)
class Section(Generic[Whole, Part]):
    """`templates/sections/NAME.html` may define the macros `finding`, `body` and `methods`."""

    name: str
    #: What the section shows, which the macros, tables and figures get. None leaves it out.
    part: Callable[[Whole], Part | None]
    #: By the name of the file in `tables/` or `figures/`.
    tables: Mapping[str, Callable[[Part], pd.DataFrame]] = field(default_factory=dict)
    figures: Mapping[str, Callable[[Part], Figure]] = field(default_factory=dict)

    @property
    def file_names(self) -> list[str]:
        return [*map(table_file, self.tables), *map(figure_file, self.figures)]


def table_file(name: str) -> str:
    return f"tables/{name}.csv"


def figure_file(name: str) -> str:
    return f"figures/{name}.svg"


STUDY: list[Section[Study, Any]] = [
    Section[Study, Study](
        "mantel",
        lambda study: study,
        tables={"distances": lambda study: study.profile.table},
        figures={
            "null_distribution": lambda study: study.mantel.plot(),
            "meaning_distances": lambda study: study.profile.plot_histogram(),
            "meaning_by_edit_distance": lambda study: study.profile.plot(),
        },
    ),
    Section[Study, Study](
        "controls",
        lambda study: study,
        tables={"controls": lambda study: study.table},
        figures={"controls": Study.plot},
    ),
    Section[Study, SharedSoundsResult](
        "shared_sounds",
        lambda study: study.shared_sounds,
        tables={"sequences": lambda part: part.table},
        figures={"sequences": SharedSoundsResult.plot},
    ),
    Section[Study, InformationResult](
        "information",
        lambda study: study.information,
        tables={"information": lambda part: part.table, "positions": lambda part: part.positions},
        figures={"positions": InformationResult.plot},
    ),
    Section[Study, InformationResult](
        "information_given_pos",
        lambda study: study.information_given_pos,
        tables={"information_given_pos": lambda part: part.table},
    ),
    Section[Study, PhonesthemeResult](
        "phonesthemes",
        lambda study: study.phonesthemes,
        tables={"phonesthemes": lambda part: part.table},
        figures={"phonesthemes": PhonesthemeResult.plot},
    ),
    Section[Study, LocalMantelResult](
        "pockets",
        lambda study: study.local,
        tables={"groups": lambda part: part.table},
        figures={"groups": LocalMantelResult.plot},
    ),
    Section[Study, WordScoresResult](
        "words",
        lambda study: study.words,
        tables={"words": lambda part: part.table},
        figures={"words": WordScoresResult.plot},
    ),
    Section[Study, Study](
        "left_out", lambda study: study, tables={"left_out": lambda study: study.left_out}
    ),
]
SURVEY: list[Section[SurveyResult, Any]] = [
    Section[SurveyResult, SurveyResult](
        "survey_information", lambda survey: survey if survey.overall else None
    ),
    Section[SurveyResult, SurveyResult](
        "survey_tests",
        lambda survey: survey,
        figures={"languages": SurveyResult.plot, "families": SurveyResult.plot_families},
    ),
    Section[SurveyResult, SurveyResult](
        "survey_languages", lambda survey: survey, tables={"languages": lambda survey: survey.table}
    ),
    Section[SurveyResult, SurveyResult](
        "left_out_by_reason",
        lambda survey: survey,
        tables={"left_out": lambda survey: survey.left_out},
    ),
]
ASSOCIATIONS: list[Section[AssociationsResult, AssociationsResult]] = [
    Section(
        "associations",
        lambda result: result,
        tables={
            "associations": lambda result: result.table,
            "languages": lambda result: result.languages,
        },
        figures={"heat_map": AssociationsResult.plot},
    ),
    Section(
        "associations_areas",
        lambda result: result if len(result.area_table) else None,
        tables={"areas": lambda result: result.area_table},
        figures={"areas": AssociationsResult.plot_areas},
    ),
    Section(
        "associations_maps",
        lambda result: result if result.has_places else None,
        figures={"maps": AssociationsResult.plot_maps},
    ),
    Section(
        "left_out_by_reason",
        lambda result: result,
        tables={"left_out": lambda result: result.left_out},
    ),
]
#: For each kind of result, the name of its page and its sections.
REPORTS: dict[type, tuple[str, Sequence[Section[Any, Any]]]] = {
    Study: ("study", STUDY),
    SurveyResult: ("survey", SURVEY),
    AssociationsResult: ("associations", ASSOCIATIONS),
}
