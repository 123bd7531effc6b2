from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import systematicity as sy

from ._groups import ANALYSIS, RequiredPath, RequiredText
from ._shared import Running

vectors = App(name="vectors", help="Train or evaluate meaning vectors.", group_parameters=ANALYSIS)


@vectors.command
def train(
    corpus: RequiredPath,
    /,
    *,
    out: RequiredPath,
    dimensions: int = 300,
    window: int = 10,
    min_count: int = 5,
    epochs: int = 5,
    seed: int = 0,
    threads: int | None = None,
) -> None:
    """Train skip-gram vectors, with Kutuzov's settings as defaults.

    Args:
        corpus: UTF-8 text, one sentence a line, with spaces between tokens.
        out: A new file, for word2vec's binary format.
        dimensions: The length of a vector.
        window: Words of context on each side.
        min_count: Rarer words get no vector.
        epochs: Passes over the corpus.
        seed: Repeats a run, on one thread only.
        threads: By default, every core.
    """
    running = Running(seed=seed, threads=threads).keywords()
    count = sy.train_vectors(
        corpus,
        out,
        dimensions=dimensions,
        window=window,
        min_count=min_count,
        epochs=epochs,
        **running,
    )
    Running.note(f"Wrote {count:,} vectors to {out}")


@vectors.command
def evaluate(
    vectors: RequiredText,
    /,
    *,
    similarity: Path | None = None,
    analogies: Path | None = None,
    vocabulary: int = 300_000,
    as_json: Annotated[bool, Parameter(name="--json")] = False,
) -> None:
    """Score vectors against similarity ratings and analogies.

    Args:
        vectors: The vectors.
        similarity: Lines of two words and a rating.
        analogies: Lines of four words.
        vocabulary: Use only this many first vectors.
        as_json: Print the result as JSON.
    """
    result = sy.evaluate_vectors(
        vectors, similarity=similarity, analogies=analogies, vocabulary=vocabulary
    )
    Running(as_json=as_json).show(result)
