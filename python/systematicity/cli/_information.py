import systematicity as sy

from .._options import Protocol
from ._groups import RequiredPath
from ._shared import PLOTTING, Input, Plotting


def information(
    lexicon: RequiredPath,
    /,
    *,
    source: Input,
    given: str | None = None,
    unit: str | None = None,
    protocol: Protocol = "default",
    null_refits: int = 0,
    tune: bool = False,
    permutations: int = 100_000,
    device: str = "auto",
    running: Plotting = PLOTTING,
) -> None:
    """Estimate how many bits meaning tells of form.

    Args:
        lexicon: The word list.
        given: A column, such as pos, that both models are told.
        unit: A column of related words, such as root. Each group stays in one fold.
        protocol: "paper" gives Pimentel et al.'s folds and model. "paper-folds" keeps our model.
        null_refits: Refit this often (at least 19) on shuffled meanings.
        tune: Search 50 rounds for each model's settings.
        permutations: The number of sign flips.
        device: auto, cpu, cuda or another device of PyTorch.
    """
    result = sy.information(
        source.read(lexicon),
        given=given,
        unit=unit,
        protocol=protocol,
        null_refits=null_refits,
        tune=tune,
        permutations=permutations,
        device=device,
        **running.keywords(),
    )
    running.show(result)
