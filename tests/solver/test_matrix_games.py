import numpy as np
import pytest

from playout.gops import _native
from tests.solver.plain_solver import matrix_value


def plain(rng, shape):
    return rng.uniform(-91, 91, shape)


def degenerate(rng, shape):
    return rng.integers(-1, 2, shape).astype(float)


def of_low_rank(rng, shape):
    return rng.integers(-4, 5, (shape[0], 2)) @ rng.integers(-4, 5, (2, shape[1])) / 3


def nearly_degenerate(rng, shape):
    """The fast simplex fails on many of these, so they reach the fallback."""
    noise = 10.0 ** rng.integers(-15, -5) * rng.uniform(-1, 1, shape)
    return rng.choice([degenerate, of_low_rank])(rng, shape) * 8 + noise


def constant(rng, shape):
    return np.full(shape, rng.uniform(-91, 91))


@pytest.mark.parametrize("exactly", [False, True])
@pytest.mark.parametrize("kind", [plain, degenerate, of_low_rank, nearly_degenerate, constant])
def test_no_mix_can_be_beaten(kind, exactly):
    rng = np.random.default_rng(1)
    for case in range(200 if exactly else 1000):
        payoffs = kind(rng, tuple(rng.integers(1, 14, 2)))
        rows, columns = (mix / mix.sum() for mix in _native.solve_matrix(payoffs, exactly))
        assert min(rows.min(), columns.min()) >= -1e-12
        lower, upper = (rows @ payoffs).min(), (payoffs @ columns).max()
        assert upper - lower < 1.001e-9
        if case < 5:
            assert lower == pytest.approx(matrix_value(payoffs), abs=1e-6)


@pytest.mark.parametrize("damage", [np.nan, np.inf, -np.inf])
def test_a_payoff_that_is_no_number_is_an_error(damage):
    for cell in np.ndindex(3, 3):
        payoffs = np.eye(3)
        payoffs[cell] = damage
        with pytest.raises(ValueError, match="damaged"):
            _native.solve_matrix(payoffs, False)
