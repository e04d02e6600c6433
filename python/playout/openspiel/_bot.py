"""The way back: a policy or a bot of OpenSpiel's in one of playout's seats."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pyspiel

from playout._base import _core
from playout._base.calls import WrongGameError
from playout._base.choice import Choice
from playout._base.forms import Factory, name_of
from playout._base.messages import shown
from playout._base.pickling import pickled_as
from playout._model.game import Game
from playout.errors import InputError, InputTypeError
from playout.openspiel._game import Reward, SpielGame, checked_reward
from playout.openspiel._state import BotsSampler, SpielState, game_named_in


class _Seat:
    """One seat of one game. It recalls its own views and moves, and shows OpenSpiel a state that is
    drawn from those alone."""

    source: ClassVar[SpielBot]
    game: ClassVar[SpielGame]

    def __init__(self) -> None:
        self._past: list[tuple[_core.View, int]] = []
        self._bot: Any = None

    def __call__(self, view: _core.View, legal: Sequence[int], rng: _core.Rng) -> Choice:
        walk = _core.walk_from(view.game, view.sample(rng)._position, view.seat, self._past)
        state = SpielState(self.game, walk)
        state._sampler = BotsSampler(rng)
        if self.source.make_bot is None:
            choice = _drawn(self.source.probabilities_in(state), legal, rng)
        else:
            choice = Choice(self._step(self.source.make_bot, state, rng))
        self._past.append((view, choice.action))
        return choice

    def _step(self, make_bot: Callable[..., Any], state: SpielState, rng: _core.Rng) -> Any:
        if self._bot is None:
            seed = {"seed": rng.below(2**31 - 1)} if self.source.takes_seed else {}
            self._bot = make_bot(self.game, state.current_player(), **seed)
        if _can_restart(self._bot):
            self._bot.restart_at(state)
        return self._bot.step(state)


def _drawn(probabilities: Mapping[int, float], legal: Sequence[int], rng: _core.Rng) -> Choice:
    weights = np.array([probabilities.get(action, 0) for action in legal], np.float64)
    running = weights.cumsum()
    return Choice(legal[int((running > rng.random() * running[-1]).argmax())], policy=weights)


def _can_restart(bot: object) -> bool:
    """A bot in Python that has not written the method inherits one that fails."""
    method = getattr(type(bot), "restart_at", None)
    is_native = type(bot).__module__ == "pyspiel"
    return is_native or (method is not None and inspect.isfunction(method))


@pickled_as("playout.openspiel:_SpielBot")
@dataclass
class SpielBot:
    reward: str
    __name__: str
    # It has one of these three.
    policy: Any = None
    table: Mapping[str, Any] | None = None  # of a policy in C++, which cannot be pickled
    make_bot: Callable[..., Any] | None = None

    def __call__(self, game: Game) -> type:
        self._check_fit(game)
        return type(self.__name__, (_Seat,), {"source": self, "game": SpielGame(game, self.reward)})

    def __getstate__(self) -> dict[str, Any]:
        if type(self.policy).__module__ == "pyspiel":
            raise TypeError("of a solver in C++, give tabular_average_policy()")
        return vars(self)

    @property
    def takes_seed(self) -> bool:
        assert self.make_bot
        try:
            return "seed" in inspect.signature(self.make_bot).parameters
        except ValueError:  # a function in C++
            return False

    def probabilities_in(self, state: SpielState) -> Mapping[int, float]:
        try:
            if self.table is None:
                return dict(self.policy.action_probabilities(state))
            return dict(self.table[state.information_state_string()])
        except KeyError as error:
            if error.args != (state.information_state_string(),):
                raise
            raise InputError(
                "the policy does not know this information state; it must cover this seat, and "
                "make all of the seat's moves itself, from the start of a game"
            ) from None

    def _check_fit(self, game: Game) -> None:
        own = getattr(self.policy, "game", None)
        if isinstance(own, SpielGame) and own._game != game:
            changed = ", whose rules have changed" * (str(own._game) == str(game))
            raise WrongGameError(
                f"{self.__name__} is a policy for {own._game}, not for {game}{changed}"
            )
        if self.table and (named := game_named_in(next(iter(self.table)))) != str(game):
            named = named or "a game of OpenSpiel's own"
            raise WrongGameError(f"{self.__name__} is a policy for {named}, not for {game}")


def bot(source: Any, *, reward: Reward = "win", name: str | None = None) -> Factory:
    """A bot from OpenSpiel, for `simulate`, `compare`, tournaments and `exploit`.

    It is shown a state that is drawn from what its seat has seen, so it can learn no secret.

    Args:
        source: A `Policy` for a game from `playout.openspiel.game`. Or a function
            `(spiel_game, seat)` that makes a `Bot`, which is called for each seat of each game. If
            it has a parameter `seed`, it gets one from the seat's generator.
        reward: That of the game which such a function is given.
        name: The bot's name in results.
    """
    name, kind = name or name_of(source), checked_reward(reward)
    if isinstance(source, pyspiel.TabularPolicy):
        return Factory(SpielBot(kind, name, table=source.policy_table()))
    if hasattr(source, "action_probabilities") and not isinstance(source, type):
        own = getattr(source, "game", None)
        if isinstance(own, SpielGame):
            kind = own._reward
        elif isinstance(own, pyspiel.Game):
            raise InputError(
                f"{name} is a policy for OpenSpiel's own {own}; make it for a game from "
                "playout.openspiel.game"
            )
        return Factory(SpielBot(kind, name, policy=source))
    if not callable(source):
        raise InputTypeError(
            "give a Policy, or a function (spiel_game, seat) that makes a Bot for each game, not "
            f"{shown(source)}"
        )
    return Factory(SpielBot(kind, name, make_bot=source))
