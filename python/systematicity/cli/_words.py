from pathlib import Path

import systematicity as sy

from ._shared import MEASURE, RUNNING, Input, Measure, Running


def words(
    lexicon: Path,
    /,
    *,
    source: Input,
    measure: Measure = MEASURE,
    fit: bool = False,
    given: str | None = None,
    device: str = "auto",
    running: Running = RUNNING,
) -> None:
    """Score each word's contribution to the correlation.

    Args:
        lexicon: The word list.
        fit: Also train language models, for each word's held-out bits.
        given: With --fit, a column such as pos that both models are told.
        device: With --fit: auto, cpu, cuda or another device of PyTorch.
    """
    read, keywords = source.read(lexicon), running.keywords()
    models = sy.information(read, given=given, device=device, **keywords) if fit else None
    running.show(sy.word_scores(read, fit=models, **measure.keywords(), **keywords))
