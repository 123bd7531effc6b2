"""Measures whole processes."""

import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("systematicity")
PRINT_PEAK = (
    "\nprint()\nprint(next(s for s in open('/proc/self/status') if 'VmHWM' in s).split()[1])"
)


def run(*arguments):
    return subprocess.run(
        list(map(str, arguments)), check=True, capture_output=True, text=True
    ).stdout


def output_and_peak(script):
    """What a new Python process prints, and the most megabytes that it holds. Linux only."""
    output, _, kibibytes = run(sys.executable, "-c", script + PRINT_PEAK).rstrip().rpartition("\n")
    return output, int(kibibytes) * 1024 / 1e6


def command_output(*arguments):
    """What one run of the command line prints, and its peak megabytes."""
    return output_and_peak(f"from systematicity.cli import main; main({list(map(str, arguments))})")
