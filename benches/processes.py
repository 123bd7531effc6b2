"""Measures whole processes."""

import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("systematicity")
PRINT_PEAK = "\nprint(next(s for s in open('/proc/self/status') if 'VmHWM' in s).split()[1])"


def run(*arguments):
    return subprocess.run(
        list(map(str, arguments)), check=True, capture_output=True, text=True
    ).stdout


def peak_megabytes(script):
    """The most memory that a new Python process holds while it runs `script`. Linux only."""
    return int(run(sys.executable, "-c", script + PRINT_PEAK).split()[-1]) * 1024 / 1e6
