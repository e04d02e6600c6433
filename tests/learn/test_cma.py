"""The optimiser of `tune`, on functions whose best point is known."""

import numpy as np
import pytest

from playout.learn._cma import MOST_CORRELATED, Optimiser
from tests.helpers import run_python

FINGERPRINT = """
import hashlib
import numpy as np
from playout.learn._cma import Optimiser

for size in 1, 40, 300:
    optimiser = Optimiser(np.full(size, -2.0), np.full(size, 2.0), 20, seed=1)
    for _ in range(30):
        points = optimiser.ask()
        optimiser.tell(points, abs(points - 1).max(axis=1))
    print(hashlib.sha256(optimiser.ask()).hexdigest())
"""
OLD_PROCESSOR = {
    "OPENBLAS_CORETYPE": "Nehalem",
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX2 FMA3 AVX512F",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-AVX512F",
}


def best_of(loss, size, generations, limit=np.inf):
    optimiser = Optimiser(np.full(size, -limit), np.full(size, limit), 20, seed=1)
    for _ in range(generations):
        points = optimiser.ask()
        assert (abs(points) <= limit).all()
        optimiser.tell(points, loss(points))
    return optimiser.mean


def test_it_follows_a_narrow_valley_that_lies_along_no_axis():
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(6, 6)))[0]
    found = best_of(lambda points: ((points - 3) @ turn) ** 2 @ np.logspace(0, 5, 6), 6, 120)
    assert found == pytest.approx(np.full(6, 3), abs=1e-3)


@pytest.mark.parametrize(("size", "least"), [(5, 1.99), (20, 1.99), (MOST_CORRELATED + 1, 1.5)])
def test_it_goes_up_to_its_bounds(size, least):
    assert best_of(lambda points: -points.sum(axis=1), size, 150, limit=2.0).mean() > least


def test_an_endless_slope_overflows_nothing():
    assert np.isfinite(best_of(lambda points: points[:, 0], 2, 1500)).all()


def test_another_processor_draws_the_same_bits():
    here, there = (run_python("-c", FINGERPRINT, env=env).stdout for env in ({}, OLD_PROCESSOR))
    assert len(here.split()) == 3
    assert here == there
