"""Times each case beside its peer, in the same run, and prints the ratios at the end.

A missed target is printed as such and fails nothing: timings are too noisy to be tests.
"""

import functools
import gc
import os
import statistics
import time

import pytest

from bench import peers

ROUNDS = 7
# On a machine that is busy with other things, BENCH_CLOCK=cpu still gives one thread's ratios.
CLOCK = time.process_time if os.environ.get("BENCH_CLOCK") == "cpu" else time.perf_counter

_lines = []


def _rate(work):
    gc.collect()
    began = CLOCK()
    units = work()
    return units / (CLOCK() - began)


def _rounded(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _median(rates):
    return _rounded(statistics.median(rates))


@pytest.fixture
def note():
    """Adds a line to the summary, for a figure that is not a ratio of speeds."""
    return _lines.append


@pytest.fixture
def ratio(benchmark):
    """`ratio(label, work, peer, target)`. Each of `work` and `peer` returns how many units it did.

    They take turns, so that both meet the same noise; the result is the median of their ratios.
    With the `decisions` of a game, it prints those a second too.
    """

    def ratio(label, work, peer=None, target=None, unit="games", rounds=ROUNDS, decisions=None):
        peer = peer or functools.partial(peers.yardstick, 10_000)
        ours, theirs = [], []
        work()
        benchmark.pedantic(
            lambda: ours.append(_rate(work)),
            setup=lambda: theirs.append(_rate(peer)),
            rounds=rounds,
        )
        found = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
        benchmark.extra_info.update(ratio=found, target=target, rates=ours, peer_rates=theirs)
        verdict = (
            "" if target is None else f"target {target:,}: {'met' if found >= target else 'MISSED'}"
        )
        also = f", {_median([decisions * one for one in ours])} decisions/s" if decisions else ""
        _lines.append(
            f"{label:<52}{_rounded(found):>9} x{_median(ours):>14} {unit}/s{also}"
            f"  (peer {_median(theirs)})  {verdict}"
        )
        return found

    return ratio


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("ratios and figures")
    for line in _lines:
        terminalreporter.write_line(line)
