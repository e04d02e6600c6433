"""Defaults and refusals go by the container, and not by the machine around it."""

from types import SimpleNamespace
from unittest import mock

import pytest

import playout
from playout._base import machine


@pytest.fixture
def small_container(monkeypatch):
    budget = SimpleNamespace(limit=3 * 10**6, available=0)  # full of cached files
    monkeypatch.setattr("psutil.Process.memory_info", lambda self: SimpleNamespace(rss=2 * 10**6))
    monkeypatch.setattr("proclimits.get_memory_budget", lambda: budget)
    machine.total_memory.cache_clear()
    yield
    machine.total_memory.cache_clear()


def test_memory_is_the_containers(small_container):
    assert (machine.total_memory(), machine.free_memory()) == (3 * 10**6, 10**6)
    with pytest.raises(playout.InputError, match="more than half"):
        playout.simulate("gops", games=10**7, per_game=True)
    with pytest.raises(playout.InputError, match=r"1\.0 MB is free"):
        playout.gops.solve("gops:cards=9")


@pytest.mark.parametrize(
    "call",
    [
        lambda: playout.simulate("gops", games=1),
        lambda: playout.load("gops").start().playouts(1),
        lambda: playout.gops.solve("gops:cards=2"),
        lambda: playout.rl.vector_env("gops", num_envs=2),
        lambda: playout.compare("gops", "match", "random", games=2),
    ],
)
def test_threads_default_to_the_usable_cores(call, monkeypatch):
    monkeypatch.setattr("playout._base.numbers.usable_cores", cores := mock.Mock(return_value=1))
    call()
    assert cores.called
