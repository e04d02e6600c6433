"""One of playout's games as OpenSpiel's: what it declares, and what its returns are."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import pyspiel

from playout._base import _core
from playout._base.messages import shown, unknown
from playout._base.pickling import PublicName
from playout._execution.own_rules import has_own_rules
from playout._model.game import Game
from playout._model.loading import GameLike, load
from playout._model.registry import built_in_games
from playout.errors import InputError
from playout.openspiel import _parameters
from playout.openspiel._state import Observer, SpielState

Reward: TypeAlias = Literal["win", "score", "margin"]

LONGEST_GAME = 10_000  # moves, for a built-in game, whose rules may set no bound
_MOST_RETURNS = {"win": 1.0, "score": 2.0**31, "margin": 2.0**32}
_Type = pyspiel.GameType


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, game: Game, reward: str) -> None:
        self._game, self._reward = game, reward
        own: Any = game._type if has_own_rules(game) else None
        survey = _survey_of(game)
        is_zero_sum = game.players > 1 and (reward != "score" or survey["scores_cancel"])
        has_chance = not own or survey["has_draws"] or own.reads_chance
        has_secrets = not own or own.declaration.has_secrets
        kind = _Type(
            short_name=f"playout_{game.name}",
            long_name=f"{game.name}, from playout",
            dynamics=_Type.Dynamics.SEQUENTIAL,
            chance_mode=(
                _Type.ChanceMode.EXPLICIT_STOCHASTIC
                if has_chance
                else _Type.ChanceMode.DETERMINISTIC
            ),
            information=(
                _Type.Information.IMPERFECT_INFORMATION
                if has_secrets
                else _Type.Information.PERFECT_INFORMATION
            ),
            utility=_Type.Utility.ZERO_SUM if is_zero_sum else _Type.Utility.GENERAL_SUM,
            reward_model=_Type.RewardModel.TERMINAL,
            max_num_players=game.players,
            min_num_players=game.players,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=True,
            provides_observation_tensor=True,
            parameter_specification=_parameters.defaults_of(game),
        )
        info = pyspiel.GameInfo(
            num_distinct_actions=len(game.actions),
            max_chance_outcomes=_core.MAX_OUTCOMES if has_chance else 0,
            num_players=game.players,
            min_utility=-_MOST_RETURNS[reward],
            max_utility=_MOST_RETURNS[reward],
            utility_sum=0.0 if is_zero_sum else None,
            max_game_length=own.declaration.max_moves if own else LONGEST_GAME,
        )
        super().__init__(kind, info, _parameters.written(game, reward))
        self._root = _core.walk_from_root(game)
        self._returns = functools.lru_cache(1024)(functools.partial(_returns, reward, is_zero_sum))

    def new_initial_state(self) -> SpielState:
        return SpielState(self, self._root.copy())

    def make_py_observer(
        self, kind: Any = None, params: Mapping[str, Any] | None = None
    ) -> Observer | None:
        if isinstance(kind, dict):  # OpenSpiel leaves out a kind that it was not given
            kind, params = None, kind
        is_of_seat = kind is None or (
            kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        )
        if params:
            raise InputError(f"an observer takes no parameters, unlike {shown(params)}")
        if not is_of_seat:  # a view does not say which of its parts are public
            return None
        return Observer(self._game, recalls=kind is not None and kind.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicName("playout.openspiel:game"), (self._game, self._reward)


def game(game: GameLike, reward: Reward = "win") -> pyspiel.Game:
    """Any game as a `pyspiel.Game`, in which seats move one at a time and chance has nodes.

    A seat's return is set by `reward`. With `win` it is 1 for a win, and the others share -1.
    With `score` it is the seat's score, and with `margin` that less the mean of the others'.
    """
    made = SpielGame(load(game), checked_reward(reward))
    if has_own_rules(made._game):
        _register(made)
    return made


def checked_reward(reward: object) -> str:
    if not isinstance(reward, str) or reward not in _MOST_RETURNS:
        raise unknown("reward", reward, list(_MOST_RETURNS))
    return reward


def register_built_in_games() -> None:
    for name in built_in_games():
        _register(SpielGame(load(name), "win"))


def _register(made: SpielGame) -> None:
    """OpenSpiel restores a state through the name of its game."""
    pyspiel.register_game(made.get_type(), _loader_of(made._game.name))


@functools.cache
def _loader_of(name: str) -> type:
    """A class, since OpenSpiel lets go of it only after Python has shut down. A class refers to
    itself, so that frees nothing, whereas to free a function would crash."""

    def new(cls: type, parameters: Mapping[str, Any]) -> SpielGame:
        loaded, reward = _parameters.read(name, parameters)
        return SpielGame(loaded, checked_reward(reward))

    return type(name, (), {"__new__": new})


@functools.lru_cache(maxsize=64)
def _survey_of(game: Game) -> _core._Survey:
    return _core.survey(game._engine)


def _returns(reward: str, is_zero_sum: bool, numbers: tuple[int, ...]) -> tuple[float, ...]:
    seats = len(numbers) // 2
    scores, shares = numbers[:seats], numbers[seats:]
    if reward == "score":
        if is_zero_sum and sum(scores) != 0:
            raise InputError(
                f"the scores {list(scores)} do not add up to 0, as those of all games that were "
                'tried at first did, so OpenSpiel was told that they do; use reward="margin"'
            )
        return tuple(map(float, scores))
    gains = scores if reward == "margin" else shares
    unit = 1 if reward == "margin" else _core.WHOLE_WIN
    if seats == 1:
        return (gains[0] / unit,)
    return tuple((seats * own - sum(gains)) / ((seats - 1) * unit) for own in gains)
