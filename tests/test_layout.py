"""The rules of the package's layout that import-linter cannot state."""

import ast
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import systematicity as sy

from .helpers import BUNDLED

PACKAGE = Path(sy.__file__).parent
MODULES = {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


def test_a_folder_is_entered_only_through_its_interface():
    reaching = [
        f"{path.relative_to(PACKAGE)}: {node.module}"
        for path, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.level and "." in (node.module or "")
    ]
    assert reaching == []


def test_only_stats_calls_the_engine():
    callers = {
        path.relative_to(PACKAGE).parts[0]
        for path, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        and "_core" in (node.module, *(n.name for n in node.names))
    }
    # _resources only asks it for the number of cores.
    assert callers == {"stats", "_resources.py"}


def test_a_constant_has_one_value():
    homes = defaultdict(list)
    for path, tree in MODULES.items():
        for node in tree.body:
            for target in node.targets if isinstance(node, ast.Assign) else []:
                for name in ast.walk(target):
                    if isinstance(name, ast.Name) and name.id.isupper():
                        homes[name.id].append(path.name)
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_the_mantel_command_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "systematicity", "mantel", *BUNDLED]
    trace = subprocess.run([*command, "--max-length", "2"], capture_output=True, check=True).stderr
    imported = {line.rpartition(b"|")[2].strip().decode() for line in trace.splitlines()}
    assert "numpy" in imported
    assert not imported & {"pandas", "scipy.stats", "matplotlib", "torch", "jinja2"}
