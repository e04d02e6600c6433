"""Weights of moves, as a prior or a Choice gives them, and what may be wrong with them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.choice import Choice, real_array
from playout._base.messages import shown
from playout._bots.form_hints import ADD_BATCHED


def among_legal(given: object, view: _core.View) -> NDArray[np.float64] | None:
    """One for each legal action. None unless it has that many, or one for each action id."""
    array, legal = real_array(given), view.legal
    if array is None or array.shape == (len(legal),):
        return array
    return array[legal] if array.shape == (len(view.game.actions),) else None


def misfit(given: object, view: _core.View) -> str:
    array = real_array(given)
    found = shown(given) if array is None or not array.ndim else f"weights of shape {array.shape}"
    hint = ADD_BATCHED if array is not None and array.ndim == 2 else ""
    return (
        f"{found}, but needs a weight for each of the {len(view.legal):,} legal actions, or for "
        f"each of the {len(view.game.actions):,} action ids{hint}"
    )


def fault_in(weights: NDArray[np.float64]) -> str | None:
    """Of the weights of the legal actions."""
    bad = weights[~np.isfinite(weights) | (weights < 0)]
    if len(bad):
        return f"the weight {float(bad[0])}, but a weight is a finite number, and not negative"
    return None if weights.any() else "a weight of 0 for every legal action, which leaves no move"


def fault_beside(choice: Choice, view: _core.View) -> str | None:
    """In the parts of a Choice other than its action, in words that can follow "returned"."""
    if choice.policy is not None:
        found = among_legal(choice.policy, view)
        if fault := misfit(choice.policy, view) if found is None else fault_in(found):
            return f"a Choice whose policy has {fault}"
    if choice.value is not None:
        value = real_array(choice.value)
        if value is None or value.ndim or not abs(value) <= np.finfo(np.float32).max:
            return (
                f"a Choice whose value is {shown(choice.value)}, and not one finite 32-bit number"
            )
    return None
