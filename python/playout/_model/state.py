"""One game in progress, and its stored form."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

from playout._base import _core, numbers
from playout._base.messages import shown
from playout._base.numbers import seed_or_new, threads_or_all, whole
from playout._base.pickling import PublicName
from playout._base.reading import check_format
from playout._base.specs import folded
from playout._model.notebooks import captions, notebook_html
from playout._model.registry import is_built_in, stored_type
from playout._model.result import Result, new_arrays
from playout._model.totals import Totals
from playout.errors import InputError, InputTypeError, RulesError

if TYPE_CHECKING:
    from playout._model.game import Game

STATE_FORMAT = 1
HISTORY_KEYS = ("played", "_played")  # of a built-in game, and of a user's
_PURPOSES = 4
_READ_STATE = PublicName("playout:_read_state")


class State:
    """All the facts of a game in progress, and a stream of chance. Get one from `game.start`."""

    __slots__ = ("_game", "_position")

    def __init__(self, game: Game, position: _core.Position) -> None:
        if not isinstance(position, _core.Position):
            raise InputTypeError("get a State from game.start, game.from_dict or view.sample")
        self._game = game
        self._position = position

    @property
    def game(self) -> Game:
        """The game that is being played."""
        return self._game

    @property
    def to_act(self) -> tuple[int, ...]:
        """The seats that may move now: several when they act at once, none at the end."""
        return tuple(self._position.to_act())

    @property
    def is_over(self) -> bool:
        """Whether nobody is left to act."""
        return not self._position.to_act()

    @property
    def scores(self) -> tuple[int, ...]:
        """By seat, as if the game ended now."""
        return tuple(self._position.outcome()[0])

    @property
    def ranks(self) -> tuple[int, ...]:
        """By seat, as if the game ended now. Rank 1 is first, and equals share a rank."""
        return tuple(self._position.outcome()[1])

    @property
    def length(self) -> int:
        """The rounds or turns so far, as the game's page defines them."""
        return self._position.outcome()[2]

    def legal(self, seat: SupportsIndex) -> list[int]:
        """The seat's action ids, ascending; empty if it is not to act."""
        return self._position.legal(seat)

    def apply(self, seat: SupportsIndex, action: SupportsIndex) -> None:
        """Makes a move. An illegal one raises InputError, and changes nothing."""
        self._position.apply(seat, action, ())

    def _apply(self, seat: int, action: int, outcomes: Sequence[int]) -> None:
        """Makes a move whose chance is scripted, for as long as `outcomes` lasts."""
        self._position.apply(seat, action, outcomes)

    def view(self, seat: SupportsIndex) -> _core.View:
        """What that seat may know, and nothing else."""
        return self._position.view(self._game, seat)

    def copy(self, rng: _core.Rng | None = None) -> State:
        """A copy that will meet the same chance; with `rng`, fresh chance drawn from it."""
        return State(self._game, self._position.copy(rng))

    def playouts(
        self,
        games: int | float | str,
        *,
        seed: int | None = None,
        threads: int | None = None,
        per_game: bool = False,
        final_views: bool = False,
    ) -> Result:
        """Random games from here, each with fresh chance. The arguments are those of `simulate`."""
        game, engine = self._game, self._game._engine
        count, seed, threads = numbers.count(games), seed_or_new(seed), threads_or_all(threads)
        arrays = new_arrays(game, count, per_game, final_views)
        bot = _core.built_in_bot(engine, "random", {}, None, None, None)
        table = _core.table([bot], [((0,) * game.players, 0)], engine, 0, False, False)
        raw, _ = _core.play(engine, table, seed, 0, count, threads, self._position, arrays, None)
        version = next(one["version"] for one in game._info["bots"] if one["name"] == "random")
        names, versions = ("random",) * game.players, (version,) * game.players
        return Result(game, names, versions, seed, Totals.from_core(raw).seatings[0], arrays)

    def to_dict(self) -> dict[str, Any]:
        """Plain data that JSON can hold, and `game.from_dict` reads."""
        return self._stored(options=self._game.options)

    def _stored(self, **more: object) -> dict[str, Any]:
        key, events = self._position.chance()
        return {
            "format": STATE_FORMAT,
            "game": self._game.name,
            "rules_version": self._game.rules_version,
            **more,
            **self._position.write(),
            "chance": {"key": f"{key:016x}", "events": events},
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.to_dict() == other.to_dict()

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _READ_STATE, (self._game, self._stored())

    def _repr_html_(self) -> str:
        from playout._games import scenes  # a later layer

        (scene,) = scenes(self._game, [self])
        heading = "Game over" if self.is_over else scene.heading
        names = [f"seat {seat}" for seat in range(self._game.players)]
        title = ": ".join(filter(None, [str(self._game), heading]))
        return notebook_html(title, scene=scene, captions=captions(names, self.scores))

    def __str__(self) -> str:
        return self._position.render()

    def __repr__(self) -> str:
        stage = "over" if self.is_over else f"to act {self.to_act}"
        return f"<playout.State of {self._game}, {stage}, scores {self.scores}>"


def history_key(game: Game) -> str:
    """Under which `playout play` adds to a state how it came about. No field has that name."""
    return HISTORY_KEYS[not is_built_in(game._type)]


def check_same_rules(game: Game, position: Mapping[str, Any]) -> None:
    """A typed position need not name them."""
    version = position.get("rules_version", game.rules_version)
    name = position.get("game", game.name)
    if (name, version) != (game.name, game.rules_version):
        stored_type(name, version, "the state", game._type)


def _check_options(game: Game, options: object, is_stored: bool) -> None:
    """A typed position is silent on an option that it omits; in a stored one, that is a default."""
    if not isinstance(options, dict):
        raise InputError(f"options must be a dict, not {shown(options)}")
    if repr(options) == repr(ours := game.options):  # unlike ==, it tells 1 from True
        return
    theirs = type(game)(game._type, options).options
    for name in ours if is_stored else map(folded, map(str, options)):
        if theirs[name] != ours[name]:
            raise InputError(
                f"the state has {name}={shown(theirs[name])}, but the game has {shown(ours[name])}"
            )


def _read_chance(chance: object) -> tuple[int, list[int]]:
    if chance is None:
        return _core.deal_key(0, 0), [0] * _PURPOSES
    match chance:
        case {"key": str(key), "events": [*events]} if (
            re.fullmatch("[0-9a-fA-F]{16}", key) and len(events) == _PURPOSES
        ):
            return int(key, 16), [whole(n, "chance.events", 0, 2**32 - 1) for n in events]
    raise InputError("chance must be as to_dict wrote it, or left out")


# Pickles name this function and the next two, so they keep their names and arguments.
def read_state(game: Game, stored: Mapping[str, Any]) -> State:
    if not isinstance(stored, (dict, Mapping)):
        raise InputTypeError(f"a state must be a dict, not {shown(stored)}")
    position = dict(stored)
    check_format(position.pop("format", STATE_FORMAT), STATE_FORMAT, "the state")
    check_same_rules(game, position)
    if "options" in position:
        _check_options(game, position.pop("options"), {"format", "chance"} <= stored.keys())
    key, events = _read_chance(position.pop("chance", None))
    for known in "game", "rules_version", history_key(game):
        position.pop(known, None)
    return State(game, _core.read(game._engine, position, key, events))


def restore_view(state: State, seat: int, offered: Sequence[int] | None = None) -> _core.View:
    return state.view(seat)._offering(offered)


def restore_rng(key: int, position: int) -> _core.Rng:
    return _core.Rng._at(key, position)


def _reduce_view(view: _core.View) -> tuple[Any, ...]:
    state = view.sample(_core.Rng._at(0, 0))
    _require_readable(state)
    offered = [] if view.legal == state.legal(view.seat) else [view.legal]
    return PublicName("playout:_restore_view"), (state, view.seat, *offered)


def _require_readable(sample: State) -> None:
    """Or the pickle would fail only when it is opened."""
    try:
        _core.read(sample.game._engine, sample._position.write(), *sample._position.chance())
    except RulesError:
        raise
    except InputError as error:
        raise InputError(
            f"this view cannot be pickled, since it is of no whole position ({error}); a search "
            "shows its guides such views from before a turn's luck, so keep view.row() instead"
        ) from None


def _same_view(view: _core.View, memo: object = None) -> _core.View:
    """A view never changes, so it is its own copy."""
    return view


def _reduce_rng(rng: _core.Rng) -> tuple[Any, ...]:
    return PublicName("playout:_restore_rng"), rng._place()


_core.View.__reduce__ = _reduce_view  # type: ignore[assignment, method-assign]
_core.View.__copy__ = _same_view  # type: ignore[assignment, method-assign]
_core.View.__deepcopy__ = _same_view  # type: ignore[assignment, method-assign]
_core.Rng.__reduce__ = _reduce_rng  # type: ignore[assignment, method-assign]
