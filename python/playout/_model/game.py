"""A game with its options."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from playout._base import _core, numbers, specs
from playout._base.messages import shown, unknown
from playout._base.pickling import PublicName
from playout._model.registry import GameType, game_type, is_built_in
from playout._model.state import State, read_state
from playout.errors import InputTypeError


class Game:
    """A game with its options. Get one from `playout.load`. It never changes."""

    # What `view.evaluate` calls for other bots than "random". The package fills it in, since it
    # takes the layers that seat bots, and those are built on this class.
    _rollouts: ClassVar[Callable[..., NDArray[np.float64]]]
    # Likewise for a bot that compiled code calls.
    _built_in_bot: ClassVar[Callable[..., _core.NativeBot]]

    def __init__(self, name: str | GameType, options: Mapping[str, Any] | None = None) -> None:
        self._type: GameType = name if hasattr(name, "engine") else game_type(name)  # type: ignore[assignment]
        self._info = self._type.info
        self._engine = self._type.engine(options or {})

    @property
    def name(self) -> str:
        """As `playout.games()` lists it, or the name of your own game's class."""
        return self._info["name"]

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._engine.players

    @property
    def options(self) -> dict[str, Any]:
        """Every option, by value: with the game's name or class, `load` makes this game of them."""
        return self._engine.options()

    @property
    def rules_version(self) -> int:
        """Of the rules, as stored files name it. Released rules never change.

        For a game of your own it is a digest of the rules, in which comments have no part.
        """
        return self._info["version"]

    @property
    def bots(self) -> list[str]:
        """The names of the built-in bots, without those that would have to be given a model."""
        has_model = self._type.model_path is not None
        return [info["name"] for info in self._info["bots"] if has_model or not info["needs_value"]]

    @property
    def view_dtype(self) -> np.dtype[np.void]:
        """The NumPy dtype of a view, the same under all options."""
        return self._engine.view_dtype

    @cached_property
    def actions(self) -> NDArray[np.void]:
        """A structured array that says what each action id means."""
        actions = self._engine.actions()
        actions.flags.writeable = False
        return actions

    @property
    def labels(self) -> dict[str, tuple[str, ...]]:
        """For each field of `actions` or of a view that holds a code, the names of its values."""
        return self._engine.labels()

    @property
    def tensor_layout(self) -> dict[str, slice]:
        """Where each field of a view lies in its tensor."""
        return self._engine.tensor_layout()

    def action_name(self, action: int) -> str:
        """The name of an action id, such as "bid 5"."""
        return self._action_names[numbers.whole(action, "an action", 0, len(self.actions) - 1)]

    def action(self, name: str) -> int:
        """The id of the action with this name."""
        if isinstance(name, str) and specs.folded(name) in self._action_ids:
            return self._action_ids[specs.folded(name)]
        raise unknown("action", name, self._action_names)

    def start(self, seed: int | None = None, index: int = 0) -> State:
        """The first state of game `index` of the run with this seed."""
        deal = numbers.whole(index, "index", 0, numbers.MAX_INDEX)
        key = _core.deal_key(numbers.seed_or_new(seed), deal)
        return self._state(_core.start(self._engine, key))

    def from_dict(self, position: Mapping[str, Any]) -> State:
        """The state that `to_dict` wrote, or one typed in with the keys on the game's page."""
        return read_state(self, position)

    def tensor(
        self, views: NDArray[np.void] | _core.View | Sequence[_core.View]
    ) -> NDArray[np.float32]:
        """Each view as float32 from -1 to 1, along a new last axis."""
        if isinstance(views, _core.View):
            return self.tensor(views._array().reshape(()))
        if isinstance(views, list | tuple) and all(isinstance(one, _core.View) for one in views):
            size = max(part.stop for part in self.tensor_layout.values())
            return np.array([self.tensor(one) for one in views], np.float32).reshape(-1, size)
        tensors = self._engine.tensors(self._packed(views, ", or Views"))
        return tensors.reshape(*np.shape(views), tensors.shape[1])

    def view_of(self, row: np.void | NDArray[np.void]) -> _core.View:
        """The View of one row of views.

        A row that no position could give is refused, and one from `luck=False` may be such a row.
        """
        return _core.view_of(self, self._packed(row, ", or one row of it"))

    def after(
        self,
        views: NDArray[np.void],
        mask: NDArray[np.bool_],
        rng: _core.BatchRng | _core.Rng,
        whole_turn: bool = True,
        *,
        luck: bool = True,
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.void]]:
        """`view.after` for a batch: the row, the action and the view after it, for each true cell.

        They come in the order of `np.nonzero(mask)`.
        """
        if not isinstance(mask, np.ndarray) or mask.dtype.kind not in "biu":
            raise InputTypeError(f"mask must be an array of bools, not {shown(mask)}")
        cells = np.require(mask, np.bool_, "C")
        return _core.after(self._engine, self._packed(views), cells, rng, whole_turn, luck)

    def _packed(self, views: object, or_else: str = "") -> NDArray[np.void]:
        array = np.asarray(views) if isinstance(views, np.ndarray | np.void) else None
        if array is None or array.dtype.names != self.view_dtype.names:
            raise InputTypeError(f"views must be an array of {self.name}'s view_dtype{or_else}")
        return np.require(array.reshape(-1), self.view_dtype, ["C", "A"])

    @cached_property
    def _action_names(self) -> list[str]:
        return self._engine.action_names()

    @cached_property
    def _action_ids(self) -> dict[str, int]:
        return {specs.folded(name): action for action, name in enumerate(self._action_names)}

    @cached_property
    def _identity(self) -> str:
        return json.dumps(
            [self.name, self.options] + [self.rules_version] * (not is_built_in(self._type))
        )

    @cached_property
    def _reduced(self) -> tuple[Any, ...]:
        """Kept, because it is part of each state's pickle."""
        kind = self.name if is_built_in(self._type) else self._type
        return PublicName("playout:_restore_game"), (kind, json.dumps(self.options))

    def _state(self, position: _core.Position) -> State:
        return State(self, position)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced

    def __str__(self) -> str:
        return specs.spec_of(self.name, specs.changed(self.options, self._info["options"]))

    def __repr__(self) -> str:
        return f"<playout.Game {self}>"


# Pickles name it, so it keeps its name and arguments. Each state's pickle has its game.
@lru_cache(maxsize=64)
def restore_game(kind: str | GameType, options: str) -> Game:
    return Game(kind, json.loads(options))
