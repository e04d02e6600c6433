import sys

import pytest

import playout
from tests.helpers import run_python


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("mcts:iterations=0", "iterations"),
        ("mcts:iterations=10000001", "iterations"),
        ("mcts:adapt=1.5", "adapt"),
        ("mcts:playouts=5", "iterations"),
        ("flat:playouts=0", "playouts"),
        ("flat:playouts=1000001", "playouts"),
    ],
)
def test_a_bad_option_is_refused(spec, words):
    with pytest.raises(ValueError, match=words):
        playout.simulate("gops", spec, games=1)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_search_goes_on_with_a_full_tree_in_bounded_memory():
    code = """
import playout
def peak(): return int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) // 1024
view = playout.load('gops', players=3).start(seed=1).view(0)
before = peak()
assert playout.bot('mcts', iterations=3_000_000)(view, view.legal, playout.Rng(1)) in view.legal
print(peak() - before)
"""
    # A sanitizer would otherwise hold on to what is freed.
    run = run_python("-c", code, env={"ASAN_OPTIONS": "quarantine_size_mb=0:detect_leaks=0"})
    assert run.returncode == 0, run.stderr
    assert int(run.stdout) < 64


@pytest.mark.parametrize("spec", ["flat:playouts=1000000", "mcts:iterations=10000000"])
def test_a_signal_stops_a_long_search(spec):
    code = f"""
import playout, signal
view = playout.load('copenhagen').start(seed=1).view(0)
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
playout.bot('{spec}')(view, view.legal, playout.Rng(1))
"""
    assert "KeyboardInterrupt" in run_python("-c", code, timeout=30).stderr
