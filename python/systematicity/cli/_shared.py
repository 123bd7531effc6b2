"""The options that several commands share."""

import json
import sys
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import systematicity as sy

from .._options import ReadOptions

if TYPE_CHECKING:
    from .._result import Result


@Parameter(name="*", group="Filters")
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
    "Leave out forms that contain another entry."


@dataclass(frozen=True, kw_only=True)
class WordList(ReadOptions):
    vectors: str
    "The meaning vectors: a file, hf:NAME or gensim:PATH."
    filters: Filters = Filters()

    def reading(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(ReadOptions)}

    def filtered(self, lexicon: "sy.Lexicon") -> "sy.Lexicon":
        return lexicon.filter(**asdict(self.filters))


@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class Input(WordList):
    language: str | None = None
    "The language, where the file holds several."

    def read(self, path: Path) -> "sy.Lexicon":
        return self.filtered(
            sy.read_lexicon(path, self.vectors, language=self.language, **self.reading())
        )


@Parameter(name="*", group="Running")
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

    def keywords(self) -> dict[str, Any]:
        return {"seed": self.seed, "threads": self.threads, "progress": sys.stderr.isatty()}

    def show(self, result: "Result") -> None:
        from .._files import write_new_table

        print(json.dumps(result.to_dict(), ensure_ascii=False) if self.as_json else result)
        if self.left_out and hasattr(result, "left_out"):
            write_new_table(result.left_out, self.left_out)


RUNNING = Running()
