"""Makes `action_space.sample()` a legal move, so that checkers and first examples need no mask.

A space that knows its game draws a legal action. But libraries also use one space for many games,
or draw before a reset. So a draw is known again when it arrives, and if it is illegal there, that
game draws anew. An action that anything else has chosen is never replaced.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space, iterate
from numpy.typing import NDArray

from playout._base.pickling import pickled_as

Masks: TypeAlias = NDArray[np.int8]
MaskSource: TypeAlias = Callable[[], Masks | None]  # a row for each game, or None before a reset


class Drawn(int):
    """An action from a batch of draws, on its way to a game that may be in another process."""

    __slots__ = ()


class _Draws:
    """What single spaces have drawn in this process, between one step of any game and the next.

    They are known by value, since callers put them in arrays.
    """

    def __init__(self) -> None:
        self.last: np.int64 | None = None
        self._round: set[int] = set()
        self._is_over = False

    def add(self, action: np.int64) -> None:
        if self._is_over:
            self._round, self._is_over = set(), False
        self._round.add(int(action))
        self.last = action

    def end_round(self) -> set[int]:
        """The same object, until something is drawn again."""
        self._is_over = True
        return self._round


DRAWS = _Draws()


class _SingleSpace(spaces.Discrete):
    _masks: MaskSource

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        masks = self._masks()
        if masks is not None and len(masks) == 1 and masks.any():
            mask = masks[0]
        action = super().sample(mask)
        DRAWS.add(action)
        return action

    def __reduce__(self) -> tuple[Any, ...]:
        """A saved model holds its space, and must load without the games and without playout."""
        return spaces.Discrete, (int(self.n),), _without_masks(self)


@pickled_as("playout.rl:_BatchSpace")
class BatchSpace(spaces.MultiDiscrete):
    _masks: MaskSource | None = None  # Gymnasium's own vector environments do not tell theirs
    _last_draw: NDArray[np.int64] | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        if self._masks and (masks := self._masks()) is not None:
            return legal_draws(masks, self.np_random)
        self._last_draw = super().sample()
        return self._last_draw.copy()

    def __getstate__(self) -> dict[str, Any]:
        return _without_masks(self)


def _without_masks(space: spaces.Space[Any]) -> dict[str, Any]:
    return {key: value for key, value in vars(space).items() if key != "_masks"}


@batch_space.register(_SingleSpace)
def _batched(space: _SingleSpace, n: int = 1) -> BatchSpace:
    return BatchSpace(np.full(n, space.n), seed=copy.deepcopy(space.np_random))


@iterate.register(BatchSpace)
def _each_action(space: BatchSpace, actions: Any) -> Iterator[Any]:  # type: ignore[misc]
    drawn, space._last_draw = space._last_draw, None
    is_drawn = drawn is not None and np.array_equal(actions, drawn)
    return map(Drawn, actions) if is_drawn else iter(actions)


def sample_by(masks: MaskSource, *action_spaces: Any) -> None:
    """Changes the spaces in place, since the wrappers of a copied environment hold them too."""
    for space in action_spaces:
        space.__class__ = _SingleSpace if isinstance(space, spaces.Discrete) else BatchSpace
        space._masks = masks


def legal_draws(masks: Masks, rng: np.random.Generator) -> NDArray[np.int64]:
    """A legal action for each row, all equally likely. A row that has none gets any action."""
    rows, legal = np.divmod(np.flatnonzero(masks.view(np.bool_)), masks.shape[1])
    counts = np.bincount(rows, minlength=len(masks))
    places = counts.cumsum() - counts + (rng.random(len(masks)) * counts).astype(np.int64)
    draws: NDArray[np.int64] = np.append(legal, 0)[places]
    return draws
