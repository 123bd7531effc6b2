"""help() and --help are enough to use the package."""

import dataclasses
import doctest
import inspect
import pydoc
import re

import pytest
import systematicity as sy
from systematicity.cli import app

PUBLIC = {name: getattr(sy, name) for name in sy.__all__}
PUBLIC |= {f"stats.{name}": getattr(sy.stats, name) for name in sy.stats.__all__}
FUNCTIONS = {name: value for name, value in PUBLIC.items() if inspect.isfunction(value)}
FUNCTIONS |= {"EditCosts.of": sy.EditCosts.of} | {
    f"Lexicon.{name}": method
    for name, method in inspect.getmembers(sy.Lexicon, inspect.isfunction)
    if not name.startswith("_")
}
FUNCTIONS |= {"SymbolismResult.predict": sy.SymbolismResult.predict}
RECORDS = {name: value for name, value in PUBLIC.items() if dataclasses.is_dataclass(value)}


def described(value):
    return set(re.findall(r"^    (\w+): ", inspect.getdoc(value), re.MULTILINE))


@pytest.mark.parametrize("name", [*FUNCTIONS, "Lexicon"])
def test_a_function_describes_its_arguments_and_result_with_an_example_that_runs(name):
    function = FUNCTIONS.get(name, sy.Lexicon)
    assert described(function) == set(inspect.signature(function).parameters) - {"self"}
    assert inspect.isclass(function) or "\nReturns:\n" in inspect.getdoc(function)
    examples = doctest.DocTestParser().get_doctest(inspect.getdoc(function), {}, name, None, 0)
    if "train" in name:
        pytest.importorskip("gensim")
    outcome = doctest.DocTestRunner().run(examples)
    assert outcome.attempted > 0
    assert outcome.failed == 0


@pytest.mark.parametrize("name", RECORDS)
def test_a_result_describes_every_field(name):
    record = RECORDS[name]
    assert described(record) == {field.name for field in dataclasses.fields(record)}
    assert "Attributes:" in pydoc.render_doc(record)


@pytest.mark.parametrize(
    "name",
    [
        *("analyze", "survey", "mantel", "local", "cohesion", "information", "phonesthemes"),
        *(
            "words",
            "check",
            "shared-sounds",
            "compare",
            "symbolism",
            "structure",
            "associations",
            "vectors train",
            "matrices mantel",
            "matrices permanova",
        ),
    ],
)
def test_required_options_come_first_and_all_are_described(command, name):
    first, *others = command(*name.split(), "--help").split("╭─ ")[1:]
    assert first.startswith("Required")
    assert "[required]" in first
    assert not any("[required]" in panel or panel.startswith("Parameters") for panel in others)
    arguments = app.parse_commands(name.split())[1][-1].assemble_argument_collection(
        parse_docstring=True
    )
    assert [one.name for one in arguments if not (one.children or one.parameter.help)] == []
