import systematicity as sy

from .._errors import InputError
from ._groups import RequiredPath
from ._shared import CONTROLS, RUNNING, Controls, Input, Running


def shared_sounds(
    lexicon: RequiredPath,
    /,
    *,
    source: Input,
    controls: Controls = CONTROLS,
    stems: bool = False,
    permutations: int = 9999,
    running: Running = RUNNING,
) -> None:
    """Test whether words that share sound sequences share meaning.

    Args:
        lexicon: The word list.
        stems: Count the pairs of words that share a stem too.
        permutations: The size of the null distribution.
    """
    options = controls.keywords() | running.keywords()
    if not options.pop("center"):
        raise InputError("--no-center does not apply, since this test always centres the vectors.")
    running.show(
        sy.shared_sounds(source.read(lexicon), stems=stems, permutations=permutations, **options)
    )
