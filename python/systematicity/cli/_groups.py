"""The groups of options in --help, in their order."""

from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

REQUIRED = Group("Required", sort_key=0)
MEANINGS_GROUP = Group("Meanings", sort_key=0.5)
ANALYSIS = Group("Analysis", sort_key=1)
GROUPS = Group("Groups of words", sort_key=2)
HELD = Group("Controls", sort_key=3)
DISTANCES = Group("Distances", sort_key=4)
READING = Group("Reading", sort_key=5)
FILTERS = Group("Filters", sort_key=6)
OUTPUT = Group("Running and output", sort_key=7)

RequiredPath = Annotated[Path, Parameter(group=REQUIRED)]
RequiredText = Annotated[str, Parameter(group=REQUIRED)]
