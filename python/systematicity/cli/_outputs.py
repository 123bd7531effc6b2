"""Checks every file that a command will write, before it does any work."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

from .._errors import InputError

TABLES = ("table", "left_out", "write_keys", "word_table")
FIGURES = ("plot", "plot_costs")
OUTPUTS = (*TABLES, *FIGURES, "out")


def check_outputs(arguments: Mapping[str, Any]) -> None:
    options = dict(arguments)
    for group in filter(is_dataclass, arguments.values()):
        options |= vars(group)
    paths: dict[str, Path] = {name: options[name] for name in OUTPUTS if options.get(name)}
    if not paths:
        return
    from .._files import check_new_figure, check_new_table

    taken = {name: [path.resolve()] for name, path in paths.items()}
    # `vectors train` writes one file, and checks it itself.
    if "out" in paths and "corpus" not in options:
        from ..report import FILE_NAMES, check_folder

        check_folder(paths["out"])
        taken["out"] = [paths["out"].resolve() / name for name in FILE_NAMES]
    for first, second in permutations(paths, 2):
        if any(one.is_relative_to(other) for one in taken[first] for other in taken[second]):
            flags = " and ".join(f"--{name.replace('_', '-')}" for name in (first, second))
            raise InputError(f"{flags} would both write {paths[second]}. Give each its own path.")
    for name, path in paths.items():
        if name in TABLES:
            check_new_table(path)
        elif name in FIGURES:
            check_new_figure(path)
