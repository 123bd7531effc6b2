import pytest
import systematicity as sy
from hypothesis import HealthCheck, settings
from systematicity import _core
from systematicity.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=_core.instruction_sets())
def instruction_set(request, monkeypatch):
    monkeypatch.setenv("SYSTEMATICITY_SIMD", request.param)


@pytest.fixture(scope="session")
def english():
    return sy.example()


@pytest.fixture
def command(capsys):
    """Runs the command line, and gives its standard output."""

    def run(*arguments):
        main([str(argument) for argument in arguments])
        return capsys.readouterr().out

    return run
