"""A move, with what the bot thought of it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playout._base.pickling import pickled_as

_NO_POLICY = np.zeros(0)


@pickled_as("playout:Choice")
class Choice(NamedTuple):
    """What a bot may return in place of its action, so that `collect` stores more than the move.

    A batched bot gives arrays, with a row of each for each view.
    """

    action: Any  # its id
    policy: ArrayLike | None = None  # a weight for each legal action, or for each action id
    value: ArrayLike | None = None  # the final lead that the bot expects


def real_array(given: object) -> NDArray[np.float64] | None:
    """None unless it is real numbers."""
    try:
        array = np.asarray(given)
    except Exception:  # such as rows of unequal lengths
        return None
    return np.asarray(array, np.float64, order="C") if array.dtype.kind in "biuf" else None


def parts_of(answer: object) -> tuple[object, NDArray[np.float64], float | None] | None:
    """For the engine. None unless it is a Choice whose parts have the right shapes."""
    if not isinstance(answer, Choice):
        return None
    action, policy, value = answer
    weights = _NO_POLICY if policy is None else real_array(policy)
    if weights is None or weights.ndim != 1 or (policy is not None and not len(weights)):
        return None
    if value is None or isinstance(value, float):
        return action, weights, value
    number = real_array(value)
    return None if number is None or number.ndim else (action, weights, float(number))
