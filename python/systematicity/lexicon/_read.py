"""Reads a word list and joins it to its vectors."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .._errors import InputError
from .._types import FilePath, Reals
from ._lexicon import Lexicon
from ._origin import Origin


def read_lexicon(
    path: FilePath, vectors: FilePath, *, form: str | None = None, key: str | None = None
) -> Lexicon:
    """Read a CSV or TSV file, and look its words up in a word2vec file."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter="," if str(path).endswith(".csv") else "\t")
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    form = form or ("ipa" if "ipa" in columns else "word")
    key = key or ("concept" if "concept" in columns else "word")
    if missing := {form, key, "word"} - set(columns):
        raise InputError(f"{path} has no column {missing.pop()!r}.")
    found = dict(_word2vec(Path(vectors)))
    keep = [row for row, name in enumerate(columns[key]) if name in found]
    origin = Origin(
        form=form,
        units="phones" if form == "ipa" else "letters",
        key=key,
        coverage=len(keep) / len(rows),
        word_list=Path(path).name,
        vectors=Path(vectors).name,
    )
    lost = (
        word for word, name in zip(columns["word"], columns[key], strict=True) if name not in found
    )
    kept = {name: [values[row] for row in keep] for name, values in columns.items()}
    return Lexicon(
        [cell.split() if form == "ipa" else cell for cell in kept[form]],
        [found[name] for name in kept[key]],
        kept["word"],
        columns=kept,
        origin=origin.without(lost, "with no vector"),
    )


def _word2vec(path: Path) -> Iterator[tuple[str, Reals]]:
    with path.open("rb") as file:
        count, width = map(int, file.readline().split())
        for _ in range(count):
            key = b"".join(iter(lambda: file.read(1).strip(b" "), b"")).strip().decode()
            if path.suffix == ".bin":
                yield key, np.frombuffer(file.read(4 * width), "<f4")
            else:
                yield key, np.array(file.readline().split(), np.float32)
