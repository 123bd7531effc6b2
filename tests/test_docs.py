"""Runs the examples in the README and the docs."""

import re
import shlex
from pathlib import Path

import pytest
from systematicity.cli import app
from systematicity.io._example import DATA

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("systematicity ")
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_commands_parse_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    for arguments in commands(page):
        app.parse_args(arguments, exit_on_error=False)
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()


def test_the_readmes_command_prints_what_it_shows(command):
    files = {"words.tsv": DATA / "english.tsv", "vectors.bin": DATA / "english-word2vec.bin.gz"}
    arguments = next(arguments for arguments in commands(PAGES[0]) if arguments[0] == "mantel")
    shown = blocks(PAGES[0], "text")[0].split("\n\n")[0]
    assert command(*(files.get(argument, argument) for argument in arguments)).startswith(shown)
