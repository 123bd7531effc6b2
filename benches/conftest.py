"""Times our code beside a rival's in one run, and prints the ratios at the end."""

import time

import pytest
from systematicity import _core

LINES = []


def timed(function, budget=3.0):
    """The least time of up to 9 calls, or of as many as fit in `budget` seconds, and an answer."""
    times = []
    while len(times) < 9 and sum(times) < budget:
        # Two large answers are never held at once.
        answer = None
        start = time.perf_counter()
        answer = function()
        times.append(time.perf_counter() - start)
    return min(times), answer


@pytest.fixture
def report(request):
    return lambda text: LINES.append(f"{request.node.name.removeprefix('test_')}: {text}")


@pytest.fixture
def race(benchmark, report, monkeypatch):
    """Compares best times. `rivals` maps names to functions, and the fastest one counts.

    `check(ours, theirs)` asserts that two sides' answers agree. Times are only reported.
    """

    def run(ours, rivals, target, check, rounds=9, with_avx2=True):
        answer = benchmark.pedantic(ours, rounds=rounds, warmup_rounds=int(rounds > 1))
        mine, times = benchmark.stats["min"], {}
        for name, rival in rivals.items():
            times[name], their_answer = timed(rival)
            check(answer, their_answer)
        theirs, name = min((seconds, name) for name, seconds in times.items())
        benchmark.extra_info.update(rival=name, rival_seconds=theirs, ratio=theirs / mine)
        ratio = f"{theirs / mine:.4g}× (target {target}×)"
        if with_avx2 and {"avx512", "avx2"} <= set(_core.instruction_sets()):
            with monkeypatch.context() as patch:
                patch.setenv("SYSTEMATICITY_SIMD", "avx2")
                seconds, answer = timed(ours)
            check(answer, their_answer)
            ratio += f", and {theirs / seconds:.4g}× with AVX2"
        report(f"{mine:.4g} s against {theirs:.4g} s for {name}: {ratio}")

    return run


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("results")
    for line in LINES:
        terminalreporter.write_line(line)
