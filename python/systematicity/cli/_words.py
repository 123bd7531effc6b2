import systematicity as sy

from ._groups import RequiredPath
from ._shared import (
    CONTROLS,
    MEANT_INPUT,
    MEASURE,
    PLOTTING,
    Controls,
    MeantInput,
    Measure,
    Plotting,
)


def words(
    lexicon: RequiredPath,
    /,
    *,
    source: MeantInput = MEANT_INPUT,
    controls: Controls = CONTROLS,
    measure: Measure = MEASURE,
    fit: bool = False,
    given: str | None = None,
    device: str | None = None,
    running: Plotting = PLOTTING,
) -> None:
    """Score each word's part in the Mantel test's excess.

    Args:
        lexicon: The word list.
        fit: Also train language models, for each word's held-out bits.
        given: With --fit, a column such as pos that both models are told.
        device: With --fit: auto, cpu, cuda or another device of PyTorch.
    """
    if not fit and (given is not None or device is not None):
        raise sy.InputError("--given and --device are for the language models, so they need --fit.")
    read, keywords = source.read(lexicon), running.keywords()
    models = None
    if fit:
        models = sy.information(
            read, given=given, unit=controls.unit, device=device or "auto", **keywords
        )
    options = source.keywords() | controls.keywords() | measure.keywords() | keywords
    running.show(sy.word_scores(read, fit=models, **options))
