import systematicity as sy

from ._groups import RequiredPath
from ._shared import PLOTTING, STRATIFYING, Input, Plotting, Stratifying


def shared_sounds(
    lexicon: RequiredPath,
    /,
    *,
    source: Input,
    controls: Stratifying = STRATIFYING,
    stems: bool = False,
    permutations: int = 9999,
    running: Plotting = PLOTTING,
) -> None:
    """Test whether words that share sound sequences share meaning.

    Args:
        lexicon: The word list.
        stems: Count the pairs of words that share a stem too.
        permutations: The size of the null distribution.
    """
    options = controls.keywords() | running.keywords()
    running.show(
        sy.shared_sounds(source.read(lexicon), stems=stems, permutations=permutations, **options)
    )
