"""The options that several commands share."""

import json
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import systematicity as sy

from .._errors import refuse_together
from .._options import Distance, Method, ReadOptions, listed
from .._text import visible, visible_json
from ._groups import DISTANCES, FILTERS, HELD, MEANINGS_GROUP, OUTPUT, READING, RequiredText

if TYPE_CHECKING:
    import pandas as pd

    from .._result import Result
    from ..report import Reported


@Parameter(name="*", group=FILTERS)
@dataclass(frozen=True, kw_only=True)
class Filters:
    where: str | None = None
    """A condition on columns, such as "frequency > 4 and pos == 'NOUN'"."""
    min_length: int | None = None
    "The fewest segments in a form."
    max_length: int | None = None
    "The most segments in a form."
    exclude_endings: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    "Endings to leave out, with commas between them."
    script: str | None = None
    "Keep words in this script, such as Cyrillic."
    single_words: bool = False
    "Leave out words with a space or a hyphen."
    drop_compounds: bool = False
    "Leave out words that are made of other entries."


@dataclass(frozen=True, kw_only=True)
class Reading(ReadOptions):
    filters: Filters = Filters()

    def reading(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(ReadOptions)}

    def filtered(self, lexicon: "sy.Lexicon") -> "sy.Lexicon":
        return lexicon.filter(**asdict(self.filters))

    def read_one(self, path: Path, vectors: str | None, language: str | None) -> "sy.Lexicon":
        return self.filtered(sy.read_lexicon(path, vectors, language=language, **self.reading()))


@dataclass(frozen=True, kw_only=True)
class Languages(Reading):
    languages: str | None = None
    "Only these languages, with commas between them."
    exclude: str | None = None
    "Not these. Their rows are not read."

    def read_all(self, path: Path, vectors: str | None) -> "dict[str, sy.Lexicon]":
        chosen, excluded = listed(self.languages) or None, listed(self.exclude)
        lexicons = sy.read_lexicons(
            path, vectors, languages=chosen, exclude=excluded, **self.reading()
        )
        if self.filters == Filters():
            return lexicons
        return {name: self.filtered(lexicon) for name, lexicon in lexicons.items()}


@dataclass(frozen=True, kw_only=True)
class WordList(Reading):
    vectors: RequiredText
    "The meaning vectors: a file, sentence:NAME, hf:NAME, hf:REPO/FILE or gensim:PATH."


@dataclass(frozen=True, kw_only=True)
class LanguagesWithVectors(Languages, WordList):
    pass


@Parameter(name="*", group=READING)
@dataclass(frozen=True, kw_only=True)
class Input(WordList):
    language: str | None = None
    "The language, where the file holds several."

    def read(self, path: Path) -> "sy.Lexicon":
        return self.read_one(path, self.vectors, self.language)


@Parameter(name="*", group=READING)
@dataclass(frozen=True, kw_only=True)
class PlainInput(Reading):
    language: str | None = None
    "The language, where the file holds several."

    def read(self, path: Path) -> "sy.Lexicon":
        return self.read_one(path, None, self.language)


@Parameter(name="*", group=MEANINGS_GROUP)
@dataclass(frozen=True, kw_only=True)
class Meanings:
    meaning: str | None = None
    "Columns that give the meanings, such as Shape:category,Angle:angle,Size:number."
    meaning_matrix: Path | None = None
    "A file of distances between the meanings."
    item: str | None = None
    "The column that gives each word's row in --meaning-matrix."

    def keywords(self) -> dict[str, Any]:
        if self.meaning_matrix is None:
            return {"meaning": self.meaning, "item": self.item}
        refuse_together("--meaning-matrix", "Each gives the meanings.", meaning=self.meaning)
        return {"meaning": sy.stats.read_matrix(self.meaning_matrix), "item": self.item}


@Parameter(name="*", group=READING)
@dataclass(frozen=True, kw_only=True)
class MeantInput(PlainInput):
    vectors: Annotated[str | None, Parameter(group=MEANINGS_GROUP)] = None
    "The meaning vectors: a file, sentence:NAME, hf:NAME, hf:REPO/FILE or gensim:PATH."
    meanings: Meanings = Meanings()

    def read(self, path: Path) -> "sy.Lexicon":
        is_described = (self.meanings.meaning, self.meanings.meaning_matrix) != (None, None)
        if is_described == (self.vectors is not None):
            raise sy.InputError(
                "Give the meanings by one of --vectors, --meaning and --meaning-matrix."
            )
        return self.read_one(path, self.vectors, self.language)

    def keywords(self) -> dict[str, Any]:
        return self.meanings.keywords()


@Parameter(name="*", group=DISTANCES)
@dataclass(frozen=True, kw_only=True)
class Measure:
    method: Method = "spearman"
    "The correlation."
    distance: Distance | None = None
    "How forms are compared. By default, levenshtein."
    clip: Annotated[bool, Parameter(negative="--no-clip")] = True
    "Count negative cosines as zero."
    costs: Path | None = None
    "Your own edit costs, in place of --distance: a table with columns from, to and cost."

    def __post_init__(self) -> None:
        if self.costs:
            refuse_together("--costs", "The costs are the distance.", distance=self.distance)

    def keywords(self) -> dict[str, Any]:
        distance = sy.EditCosts.of(self.costs) if self.costs else self.distance or "levenshtein"
        return {"method": self.method, "distance": distance, "clip": self.clip}


@Parameter(name="*", group=HELD)
@dataclass(frozen=True, kw_only=True)
class Counting:
    unit: str | None = None
    "A column of related words, such as root. Each group counts once."
    no_center: bool = False
    "Leave the lexicon's mean direction in the vectors."

    def keywords(self) -> dict[str, Any]:
        return {"unit": self.unit, "center": not self.no_center}


@Parameter(name="*", group=HELD)
@dataclass(frozen=True, kw_only=True)
class Holding(Counting):
    within: str | None = None
    "Columns to hold, such as auto,frequency, or none. The default, auto, is length and pos."

    def keywords(self) -> dict[str, Any]:
        if self.within is None:
            return super().keywords()
        names = listed(self.within) or [self.within]
        return super().keywords() | {"within": None if names == ["none"] else names}


@Parameter(name="*", group=HELD)
@dataclass(frozen=True, kw_only=True)
class Controls(Holding):
    bands: int | None = None
    "How many bands a numeric column is cut into. By default, ten."

    def keywords(self) -> dict[str, Any]:
        return super().keywords() | {"bands": self.bands}


@Parameter(name="*", group=HELD)
@dataclass(frozen=True, kw_only=True)
class Stratifying(Controls):
    """For the tests that have no centring to turn off."""

    no_center: Annotated[bool, Parameter(parse=False)] = False

    def keywords(self) -> dict[str, Any]:
        return {name: value for name, value in super().keywords().items() if name != "center"}


@Parameter(name="*", group=OUTPUT)
@dataclass(frozen=True, kw_only=True)
class Running:
    seed: int = 0
    "The same seed gives the same result."
    threads: int | None = None
    "By default, every core."
    as_json: Annotated[bool, Parameter(name="--json")] = False
    "Print the whole result as JSON."
    left_out: Path | None = None
    "Write the words that were left out, with reasons, to this new file."
    table: Path | None = None
    "Write the result's whole table, where it has one, to this new file."

    def keywords(self) -> dict[str, Any]:
        return {"seed": self.seed, "threads": self.threads, "progress": sys.stderr.isatty()}

    @staticmethod
    def note(text: str) -> None:
        print(visible(text), file=sys.stderr, flush=True)

    def show(
        self,
        result: "Result",
        saves: Iterable[Callable[[], object]] = (),
        **more: "Result | pd.DataFrame",
    ) -> None:
        """Prints the result and writes its files. One that fails costs none of the others."""
        from .._files import write_new_table
        from .._result import Result, plain, printed_table

        with ExitStack() as afterwards:
            for name, path in {"left_out": self.left_out, "table": self.table}.items():
                if path:
                    afterwards.callback(write_new_table, getattr(result, name), path)
            for save in saves:
                afterwards.callback(save)
            if self.as_json:
                data = result.to_dict() | {name: plain(part) for name, part in more.items()}
                print(visible_json(json.dumps(data, ensure_ascii=False)), flush=True)
            else:
                parts = (
                    part if isinstance(part, Result) else printed_table(part)
                    for part in more.values()
                )
                print(result, *parts, sep="\n\n", flush=True)

    def show_with_report(self, result: "Reported", out: Path | None, **record: Any) -> None:
        if out is None:
            self.show(result)
            self.note("Add --out FOLDER for a report with figures.")
        else:
            self.show(result, [lambda: sy.write_report(result, out, **record)])
            self.note(f"The report is {out / 'report.html'}")


@Parameter(name="*", group=OUTPUT)
@dataclass(frozen=True, kw_only=True)
class Plotting(Running):
    plot: Path | None = None
    "Draw the result's figure in this new file: .svg, .pdf or .png."

    def show(
        self,
        result: "Result",
        saves: Iterable[Callable[[], object]] = (),
        **more: "Result | pd.DataFrame",
    ) -> None:
        from .._files import write_new_figure

        if path := self.plot:
            saves = [*saves, lambda: write_new_figure(result.plot(), path)]
        super().show(result, saves, **more)


MEANINGS, PLAIN_INPUT, MEANT_INPUT = Meanings(), PlainInput(), MeantInput()
STRATIFYING, PLOTTING = Stratifying(), Plotting()
COUNTING, HOLDING, CONTROLS = Counting(), Holding(), Controls()
MEASURE, RUNNING, ALL_LANGUAGES = Measure(), Running(), Languages()
