"""The two ways in: one language's words, or every language's."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from .._errors import InputError, sample
from .._help import with_options
from .._options import ReadOptions
from .._types import FilePath
from ..lexicon import Lexicon
from ._reader import Reader

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Reading makes millions of lasting objects, which the collector would scan again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@with_options(ReadOptions)
def read_lexicon(
    path: FilePath | pd.DataFrame,
    vectors: Any = None,
    *,
    language: str | None = None,
    **options: Any,
) -> Lexicon:
    """Read one language's words, and look up their meaning vectors if there are any.

    Args:
        path: A CSV, TSV, workbook, pronouncing dictionary or bare list; a CLDF Wordlist; CELEX's
            files; or a DataFrame.
        vectors: A word2vec, GloVe or CSV file, packed or not; "sentence:NAME", to embed whole
            glosses; "hf:NAME"; "hf:REPO/FILE"; "gensim:PATH"; a gensim KeyedVectors; a DataFrame;
            or a dict. Without them, the lexicon has only its columns.
        language: The code or name of the language, where the file holds several.
        **options

    Returns:
        A `Lexicon`. Its `left_out` lists every word that was not kept, with the reason.

    Example:
        >>> import pandas as pd, systematicity as sy
        >>> words = pd.DataFrame({"ipa": ["kala", "kissa"], "gloss": ["fish", "the cat"]})
        >>> sy.read_lexicon(words).forms[0]
        ('k', 'a', 'l', 'a')
        >>> sy.read_lexicon(words, {"fish": [1, 0], "cat": [0, 1]}).vectors.tolist()
        [[1.0, 0.0], [0.0, 1.0]]
    """
    with _without_garbage_collection():
        reader = Reader.of(path, vectors, ReadOptions(**options))
        languages = reader.languages(None if language is None else [language])
        if len(languages) > 1:
            raise InputError(
                f"{reader.table.source} holds {len(languages)} languages: {sample(languages, 20)}. "
                "Choose one with --language. If the column means something else, pass "
                "--language-column ''."
            )
        (lexicon,) = reader.lexicons(languages).values()
    return lexicon


@with_options(ReadOptions)
def read_lexicons(
    path: FilePath | pd.DataFrame,
    vectors: Any = None,
    *,
    languages: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    **options: Any,
) -> dict[str, Lexicon]:
    """Read every language of a word list, or those named.

    Args:
        path: A word list with a column of languages, in any format that `read_lexicon` takes.
        vectors: Meaning vectors, in any form that `read_lexicon` takes. They are optional.
        languages: The codes or names of the languages to read. By default, all.
        exclude: Languages whose rows are not read.
        **options

    Returns:
        A `Lexicon` for each language, by its code. Each one's `language` has its family, area and
        place, from a CLDF dataset or from `language_table`.

    Example:
        >>> import pandas as pd, systematicity as sy
        >>> words = pd.DataFrame({"language": ["fin", "tur"], "ipa": ["kala", "balɯk"]})
        >>> table = pd.DataFrame({"language": ["fin", "tur"], "family": ["Uralic", "Turkic"]})
        >>> sy.read_lexicons(words, language_table=table)["tur"].language.family
        'Turkic'
    """
    with _without_garbage_collection():
        reader = Reader.of(path, vectors, ReadOptions(**options))
        chosen = [languages] if isinstance(languages, str) else languages
        excluded = [exclude] if isinstance(exclude, str) else exclude
        return reader.lexicons(reader.languages(chosen, excluded))
