"""playout.Rng for numba: the engine's own generator, drawn from in place.

It repeats cpp/core/random.hpp so that numba can inline it; the tests hold the two together.
"""

# mypy: allow-subclassing-any, allow-untyped-decorators

from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, models, overload_method, register_model

_STEP = np.uint64(0x9E3779B97F4A7C15)
_LOW = np.uint64(0xFFFFFFFF)
_words = types.CPointer(types.uint64)  # the key, then the position


class RngType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="playout.Rng")


rng_type = RngType()
register_model(RngType)(models.OpaqueModel)


def reinterpret(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.bitcast(arguments[0], context.get_value_type(signature.return_type))


@intrinsic
def rng_at(typing_context: Any, words: Any = None) -> Any:
    return rng_type(_words), reinterpret


@intrinsic
def _words_of(typing_context: Any, rng: Any = None) -> Any:
    return _words(rng_type), reinterpret


@numba.njit
def _bits(rng: Any) -> Any:
    words = _words_of(rng)
    words[1] += _STEP
    source = words[0] ^ words[1]
    bits = (source * np.uint64(0xED5AD4BB)) & _LOW
    bits = (bits ^ (bits >> np.uint64(16))) + (source >> np.uint64(32))
    bits = (bits * np.uint64(0x21F0AAAD)) & _LOW
    return ((bits ^ (bits >> np.uint64(15))) * np.uint64(0x735A2D97)) & _LOW


@numba.njit
def seed_others(rng: Any) -> None:
    """As `Rng::seed_for_others`. In guarded code, `random` and `np.random` are one generator."""
    words = _words_of(rng)
    seed = words[0] ^ words[1]
    seed = (seed ^ (seed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    seed = (seed ^ (seed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    np.random.seed((seed ^ (seed >> np.uint64(31))) >> np.uint64(32))  # noqa: NPY002


@overload_method(RngType, "below")
def _below(rng: Any, n: Any) -> Any:
    def below(rng: Any, n: Any) -> Any:
        if not 1 <= n <= 0xFFFFFFFF:
            raise ValueError("n must be from 1 to 2**32 - 1")
        return np.int64((_bits(rng) * np.uint64(n)) >> np.uint64(32))

    return below if isinstance(n, types.Integer) else None


@overload_method(RngType, "random")
def _random(rng: Any) -> Any:
    def random(rng: Any) -> Any:
        high = _bits(rng) >> np.uint64(5)
        return np.float64((high << np.uint64(26)) | (_bits(rng) >> np.uint64(6))) * 2.0**-53

    return random


@overload_method(RngType, "choice")
def _choice(rng: Any, legal: Any) -> Any:
    def choice(rng: Any, legal: Any) -> Any:
        return legal[rng.below(len(legal))]

    return choice
