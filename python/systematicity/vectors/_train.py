"""Trains whole-word vectors."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from .._errors import InputError, check_count, require_extra
from .._files import check_new_file
from .._resources import choose_seed, use_resources
from .._types import FilePath, Progress
from ..lexicon import MOST_DIMENSIONS


def train_vectors(
    corpus: FilePath,
    out: FilePath,
    *,
    dimensions: int = 300,
    window: int = 10,
    min_count: int = 5,
    epochs: int = 5,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = False,
) -> int:
    """Train skip-gram vectors of whole words.

    Args:
        corpus: A file of UTF-8 text, with one sentence a line and spaces between tokens.
        out: A new file, for word2vec's binary format.
        dimensions: The length of a vector.
        window: Words of context on each side.
        min_count: Rarer words get no vector.
        epochs: Passes over the corpus.
        seed: Repeats a run, on one thread only.
        threads: By default, every core.
        progress: True for a bar, or a function that takes the share done.

    Returns:
        The number of vectors that were written.

    Example:
        >>> import pathlib, tempfile, systematicity as sy
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     corpus = pathlib.Path(folder, "corpus.txt")
        ...     _ = corpus.write_text("the cat sat on the mat " * 5)
        ...     sy.train_vectors(corpus, pathlib.Path(folder, "vectors.bin"))
        5

    Source:
        Mikolov et al. (2013), through gensim, with the settings of Kutuzov (2017).
    """
    require_extra("vectors", "Training vectors", "gensim")
    from gensim.models.callbacks import CallbackAny2Vec
    from gensim.models.word2vec import LineSentence, Word2Vec

    check_new_file(out := Path(out))
    out.parent.mkdir(parents=True, exist_ok=True)
    with (
        use_resources("Training vectors", threads, progress) as resources,
        tempfile.TemporaryDirectory(dir=out.parent) as draft,
    ):
        model = Word2Vec(
            sg=1,
            vector_size=check_count("dimensions", dimensions, 1, MOST_DIMENSIONS),
            window=check_count("window", window, 1, 1000),
            min_count=check_count("min_count", min_count, 1, 10**9),
            epochs=check_count("epochs", epochs, 1, 10**4),
            seed=choose_seed(seed) % 2**32,
            workers=resources.workers,
        )
        sentences = LineSentence(os.fspath(Path(corpus).resolve(strict=True)))
        try:
            model.build_vocab(sentences)
        except UnicodeDecodeError as error:
            raise InputError(f"{corpus} must be saved as UTF-8: {error}") from None
        if not len(model.wv):
            raise InputError(f"No word occurs {min_count} times in {corpus}. Lower --min-count.")
        reporter, finished = CallbackAny2Vec(), iter(range(1, epochs + 1))
        reporter.on_epoch_end = lambda _: resources.tell(next(finished) / epochs)
        model.train(
            sentences, total_examples=model.corpus_count, epochs=epochs, callbacks=[reporter]
        )
        model.wv.save_word2vec_format(os.fspath(written := Path(draft, out.name)), binary=True)
        check_new_file(out)
        written.rename(out)
    return len(model.wv)
