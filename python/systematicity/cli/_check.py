from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import systematicity as sy

from ._groups import OUTPUT, READING, RequiredPath
from ._shared import Reading, Running


@Parameter(name="*", group=READING)
@dataclass(frozen=True, kw_only=True)
class AnyInput(Reading):
    vectors: str | None = None
    "The meaning vectors, to see each word's key and which words have none."
    language: str | None = None
    "Only this language. By default, all."


ANY_INPUT = AnyInput()


def check(
    word_list: RequiredPath,
    /,
    *,
    source: AnyInput = ANY_INPUT,
    as_json: Annotated[bool, Parameter(name="--json", group=OUTPUT)] = False,
    left_out: Annotated[Path | None, Parameter(group=OUTPUT)] = None,
    table: Annotated[Path | None, Parameter(group=OUTPUT)] = None,
) -> None:
    """Show how a word list is read. No test is run.

    Args:
        word_list: The word list.
        as_json: Print everything as JSON.
        left_out: Write the words that were left out, with reasons, to this new file.
        table: Write every word, with its segments and its key, to this new file.
    """
    options = source.reading()
    if source.vectors is not None:
        # Too few vectors is just what a check should show.
        options["min_coverage"] = 0
    lexicons = sy.read_lexicons(word_list, source.vectors, languages=source.language, **options)
    result = sy.check({name: source.filtered(lexicon) for name, lexicon in lexicons.items()})
    Running(as_json=as_json, left_out=left_out, table=table).show(result)
    if result.coverage is not None and result.coverage < source.min_coverage:
        Running.note("So few words have a vector that a test will need a lower --min-coverage.")
