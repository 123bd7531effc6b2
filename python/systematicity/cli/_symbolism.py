from pathlib import Path

import systematicity as sy

from ._groups import RequiredPath, RequiredText
from ._shared import PLAIN_INPUT, PLOTTING, STRATIFYING, PlainInput, Plotting, Stratifying


def symbolism(
    lexicon: RequiredPath,
    /,
    *,
    rating: RequiredText,
    features: bool = False,
    predict: str | None = None,
    word_table: Path | None = None,
    min_words: int = 5,
    permutations: int = 9999,
    alpha: float = 0.05,
    controls: Stratifying = STRATIFYING,
    source: PlainInput = PLAIN_INPUT,
    running: Plotting = PLOTTING,
) -> None:
    """Test whether sounds predict a rating, and find which do.

    Args:
        lexicon: The word list.
        rating: The column to predict, such as size, or size:number for a few whole numbers.
        features: Add articulatory features to the phones.
        predict: Made-up words to rate, with commas between them.
        word_table: Write each word's held-out prediction to this new file.
        min_words: Rarer sounds are not tested.
        permutations: The size of the null distribution.
        alpha: The chance that any sound is falsely significant.
    """
    from .._files import write_new_table

    options = controls.keywords() | running.keywords()
    options.update(features=features, min_words=min_words, permutations=permutations, alpha=alpha)
    result = sy.symbolism(source.read(lexicon), rating, **options)
    more = {"predictions": result.predict(predict)} if predict else {}
    running.show(
        result, [lambda: write_new_table(result.words, word_table)] if word_table else [], **more
    )
