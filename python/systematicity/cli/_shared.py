"""The options that several commands share."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import systematicity as sy

if TYPE_CHECKING:
    from .._result import Result


@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class Input:
    vectors: Path
    "The meaning vectors."
    form: str | None = None
    "The column to compare. By default phones, else spelling."
    key: str | None = None
    "The column to look up in the vectors. By default a concept or gloss, else the word."

    def read(self, path: Path) -> "sy.Lexicon":
        return sy.read_lexicon(path, self.vectors, form=self.form, key=self.key)


@Parameter(name="*", group="Running")
@dataclass(frozen=True, kw_only=True)
class Running:
    seed: int = 0
    "The same seed gives the same result."
    threads: int | None = None
    "By default, every core."
    as_json: Annotated[bool, Parameter(name="--json")] = False
    "Print the whole result as JSON."

    def keywords(self) -> dict[str, Any]:
        return {"seed": self.seed, "threads": self.threads, "progress": sys.stderr.isatty()}

    def show(self, result: "Result") -> None:
        print(json.dumps(result.to_dict(), ensure_ascii=False) if self.as_json else result)


RUNNING = Running()
