import systematicity as sy

from ._groups import RequiredPath, RequiredText
from ._shared import HOLDING, MEANT_INPUT, MEASURE, PLOTTING, Holding, MeantInput, Measure, Plotting


def compare(
    lexicon: RequiredPath,
    /,
    *,
    by: RequiredText,
    source: MeantInput = MEANT_INPUT,
    bands: int | None = None,
    min_words: int = 30,
    alpha: float = 0.05,
    controls: Holding = HOLDING,
    measure: Measure = MEASURE,
    running: Plotting = PLOTTING,
) -> None:
    """Test whether form and meaning are tied more in some groups of words than in others.

    Args:
        lexicon: The word list.
        by: The column that gives the groups, such as pos.
        bands: How many bands a numeric --by is cut into. By default, three.
        min_words: Smaller groups are not compared.
        alpha: The chance of any false difference.
    """
    options = source.keywords() | controls.keywords() | measure.keywords() | running.keywords()
    running.show(
        sy.compare(
            source.read(lexicon), by, bands=bands, min_words=min_words, alpha=alpha, **options
        )
    )
