"""The sections of a report, in their order. Each has its files here, and its text in a template."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ..analyses import (
    AssociationsResult,
    LocalMantelResult,
    PhonesthemeResult,
    SharedSoundsResult,
    Study,
    SurveyResult,
    WordScoresResult,
)
from ..stats import PermutationResult

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Whole = TypeVar("Whole")
Part = TypeVar("Part")


@dataclass(frozen=True)
class Section(Generic[Whole, Part]):
    """`templates/sections/NAME.html` may define `opening`, `finding`, `body` and `methods`."""

    name: str
    #: What the section shows, which the macros, tables and figures get. None leaves it out.
    part: Callable[[Whole], Part | None]
    #: By the name of the file in `tables/` or `figures/`. None leaves the file out.
    tables: Mapping[str, Callable[[Part], pd.DataFrame | None]] = field(default_factory=dict)
    figures: Mapping[str, Callable[[Part], Figure | None]] = field(default_factory=dict)

    @property
    def file_names(self) -> list[str]:
        return [*map(table_file, self.tables), *map(figure_file, self.figures)]


def table_file(name: str) -> str:
    return f"tables/{name}.csv"


def figure_file(name: str) -> str:
    return f"figures/{name}.svg"


def _table(part: Any) -> pd.DataFrame | None:
    return None if part is None else part.table


def _can_reject(test: PermutationResult | None) -> bool:
    return test is not None and test.can_reject


def _controlled_positions(study: Study) -> Figure | None:
    fit = study.information_given_pos or study.information
    return fit.plot() if fit and fit.helped_folds and fit.n >= 100 else None


def _rating_sounds(study: Study) -> pd.DataFrame:
    import pandas as pd

    tables = {name: part.table for name, part in study.ratings.items()}
    return pd.concat(tables, names=["rating"]).reset_index(0)


STUDY: list[Section[Study, Any]] = [
    Section[Study, Study](
        "effect",
        lambda study: (
            study if _can_reject(study.mantel) or _can_reject(study.shared_sounds) else None
        ),
        figures={"effect": Study.plot},
    ),
    Section[Study, Study](
        "mantel",
        lambda study: study if study.mantel else None,
        tables={
            "effect": lambda study: study.effect,
            "controls": lambda study: study.table,
            "distances": lambda study: _table(study.profile),
        },
        figures={
            "null_distribution": lambda study: (
                study.mantel.plot() if study.mantel and study.mantel.permutations > 50 else None
            ),
            "meaning_by_edit_distance": lambda study: (
                study.profile.plot() if study.profile and len(study.profile.drawn) > 1 else None
            ),
        },
    ),
    Section[Study, SharedSoundsResult](
        "shared_sounds",
        lambda study: study.shared_sounds,
        tables={"sequences": lambda part: part.table},
    ),
    Section[Study, Study](
        "cohesion",
        lambda study: study if study.cohesion else None,
        tables={"cohesion": lambda study: _table(study.cohesion)},
        figures={"meaning_map": Study.plot_groups},
    ),
    Section[Study, Study](
        "ratings",
        lambda study: study if study.ratings else None,
        tables={"ratings": lambda study: study.rating_table, "rating_sounds": _rating_sounds},
        figures={"ratings": Study.plot_ratings},
    ),
    Section[Study, Study](
        "information",
        lambda study: study if study.information else None,
        tables={
            "information": lambda study: _table(study.information),
            "positions": lambda study: study.information.positions if study.information else None,
            "information_given_pos": lambda study: _table(study.information_given_pos),
        },
        figures={"positions": _controlled_positions},
    ),
    Section[Study, PhonesthemeResult](
        "phonesthemes",
        lambda study: study.phonesthemes,
        tables={"phonesthemes": lambda part: part.table},
        figures={"phonesthemes": lambda part: part.plot() if part.tested else None},
    ),
    Section[Study, LocalMantelResult](
        "pockets",
        lambda study: study.local,
        tables={"groups": lambda part: part.table},
        figures={"groups": lambda part: part.plot() if part.tested >= 30 else None},
    ),
    Section[Study, WordScoresResult](
        "words",
        lambda study: None if study.mantel and not study.mantel.can_reject else study.words,
        tables={"words": lambda part: part.table},
    ),
    Section[Study, Study](
        "left_out",
        lambda study: study,
        tables={"left_out": lambda study: study.origin.left_out_table(with_glosses=True)},
    ),
]
SURVEY: list[Section[SurveyResult, Any]] = [
    Section[SurveyResult, SurveyResult](
        "survey_tests",
        lambda survey: survey,
        figures={
            "languages": SurveyResult.plot,
            "families": lambda survey: (
                None
                if survey.names_languages or not any(survey.table["family"])
                else survey.plot_families()
            ),
        },
    ),
    Section[SurveyResult, SurveyResult](
        "survey_information", lambda survey: survey if survey.overall else None
    ),
    Section[SurveyResult, SurveyResult](
        "survey_languages", lambda survey: survey, tables={"languages": lambda survey: survey.table}
    ),
    Section[SurveyResult, SurveyResult](
        "left_out_by_reason",
        lambda survey: survey,
        tables={"left_out": lambda survey: survey.left_out_table(with_glosses=True)},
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
