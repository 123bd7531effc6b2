import systematicity as sy

from ._shared import RUNNING, Running


def demo(*, running: Running = RUNNING) -> None:
    """Run the study on the bundled English lexicon."""
    running.show(sy.mantel(sy.example(), **running.keywords()))
