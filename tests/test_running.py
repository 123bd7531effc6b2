"""Ctrl-C, forks and progress."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest
import systematicity as sy

from .helpers import random_lexicon

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")

INTERRUPTED = """
import signal, systematicity as sy
from tests.helpers import random_lexicon
# A shell's background jobs ignore the signal.
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    sy.{call}, progress=lambda _: print(flush=True))
except KeyboardInterrupt:
    print("stopped", flush=True)
"""

INTERRUPTED_OFTEN = """
import signal, threading, time
from systematicity._resources import Resources
from systematicity._threads import in_threads
def work(item, report):
    while True:
        time.sleep(0.001)
        report(0)
signal.signal(signal.SIGALRM, signal.default_int_handler)
for delay in range(1, 40, 4):
    def alarm(_):
        signal.setitimer(signal.ITIMER_REAL, delay * 1e-4)
    try:
        in_threads(work, range(3000), Resources(2, alarm))
    except KeyboardInterrupt:
        assert threading.active_count() == 1
"""

FORKED = """
import os, systematicity as sy
from tests.helpers import random_lexicon
lexicon = random_lexicon(2000)
before = sy.mantel(lexicon, seed=0).z
if os.fork() == 0:
    os._exit(sy.mantel(lexicon, seed=0).z != before)
raise SystemExit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@posix_only
@pytest.mark.parametrize(
    "call",
    [
        "mantel(random_lexicon(30), permutations=10**8",
        "mantel(random_lexicon(2000), permutations=10**8",
        "local_mantel(random_lexicon(2000), permutations=10**7",
        "information(random_lexicon(2000)",
    ],
)
def test_ctrl_c_stops_a_long_test(call):
    script = INTERRUPTED.format(call=call)
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, text=True
    ) as child:
        watchdog = threading.Timer(60, child.kill)
        watchdog.start()
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        sent = time.monotonic()
        last = next((line for line in child.stdout if line.strip()), "killed")
        watchdog.cancel()
        assert last == "stopped\n"
        assert time.monotonic() - sent < 1


@posix_only
def test_ctrl_c_at_any_moment_leaves_no_worker_stuck():
    assert subprocess.run([sys.executable, "-c", INTERRUPTED_OFTEN], timeout=60).returncode == 0


@posix_only
def test_a_forked_child_can_compute():
    assert subprocess.run([sys.executable, "-c", FORKED], timeout=60).returncode == 0


def test_progress_rises_to_one():
    shares = []
    sy.mantel(random_lexicon(1500), permutations=99_999, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1


def test_an_unknown_instruction_set_is_refused(monkeypatch):
    monkeypatch.setenv("SYSTEMATICITY_SIMD", "abacus")
    with pytest.raises(sy.InputError, match="baseline"):
        sy.edit_distances(["a", "b"])
