"""The bots that a model is trained against, and how those answer that the engine cannot call."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.messages import shown, unknown
from playout._bots.digest import digest_of
from playout._bots.players import MoveError, Player, problem_of
from playout._bots.ref import BotRef
from playout._bots.resolve import BotLike, Bots, failure, player_for
from playout._execution.own_rules import may_score_secrets
from playout._execution.play.lineup import Lineup
from playout._execution.play.memory_trial import disturbed_at
from playout._execution.play.seatings import moves_at_once
from playout._execution.play.simulation import Simulation
from playout._model.game import Game
from playout._model.game_in_play import InPlay
from playout._model.trained import OBJECTIVES, Model
from playout.errors import BotError, InputError, InputTypeError

MAX_OPPONENTS = 100
SAMPLE_MOVES = 600  # by which a checkpoint knows a bot

_IN_TRAINING = "\nthis was in training"


class Opponent:
    """bindings/opponents.cpp reads its attributes, and calls its methods."""

    def __init__(self, bot: BotLike, game: Game) -> None:
        self.bot = bot
        self.game = game
        self.player = player = player_for(bot, game)
        self.inside = player.inside
        self.is_batched = player.moves is not None
        self.is_program = player.is_program
        self._for_each_game = _for_each_game(player, game)
        self.remembers = self._for_each_game is not None
        self._seated: dict[int, dict[int, Player]] = {}  # by game, then by seat

    def each_move(self, questions: Sequence[tuple[_core.View, _core.Rng, int]]) -> list[int]:
        moves = []
        for view, rng, number in questions:
            try:
                moves.append(self._player_in(number, view).move(view, rng, number))
            except MoveError as error:
                raise self._failure(error.problem, view) from error.cause
        return moves

    def moves(
        self, views: NDArray[np.void], mask: NDArray[np.bool_], rng: _core.BatchRng
    ) -> list[int]:
        name, function = self.player.name, self.player.moves
        assert function
        try:
            with InPlay(self.game):
                actions = function(views.copy(), mask.copy(), rng)
        except MoveError as error:
            message = f"bot {name!r} {error.problem}{_IN_TRAINING}"
            raise BotError(message, bot=name) from error.cause
        cells = actions.clip(0, mask.shape[1] - 1)
        for row in np.flatnonzero((cells != actions) | ~mask[np.arange(len(mask)), cells]):
            raise self._failure(problem_of(actions[row], None), self.game.view_of(views[row]))
        return list(actions.tolist())

    def finish(self, number: int, scores: Sequence[int], ranks: Sequence[int]) -> None:
        for seated in self._seated.pop(number, {}).values():
            seated.finish(scores, ranks)

    def _player_in(self, number: int, view: _core.View) -> Player:
        if self._for_each_game is None:
            return self.player
        by_seat, seat = self._seated.setdefault(number, {}), view.seat
        if seat not in by_seat:
            by_seat[seat] = self._for_each_game.for_seat(seat)
        return by_seat[seat]

    def _failure(self, problem: str, view: _core.View) -> BotError:
        return failure(self.player.name, problem, view, _IN_TRAINING)


def _for_each_game(player: Player, game: Game) -> Player | None:
    """If it may remember its game: what gives each seat of each game a player of its own."""
    table = Lineup.by_seat(game, [player] * game.players)
    if disturbed := disturbed_at(table, is_interleaved=True):
        return disturbed.anew_in_each_game()
    return player if player.is_made_for_each_game else None


class Opposition:
    """All the opponents of a training, at each of its games.

    `exploit` gives an `Opponent` in place of a bot, since it has made one ready for its one game.
    """

    def __init__(self, given: Bots, variants: Sequence[Game], objective: object) -> None:
        self.objective = objective_of(objective)
        bots = _listed(given)
        self._by_game = {
            game: [one if isinstance(one, Opponent) else Opponent(one, game) for one in bots]
            for game in dict.fromkeys(variants)
        }
        first = self.at(variants[0])
        self.names = [one.player.name for one in first]
        self.is_python = any(one.player.is_python for one in first)
        self.marks = [_mark_of(one) for one in first]

    def at(self, game: Game) -> list[Opponent]:
        return self._by_game[game]


def check_same_opponents(path: Path, stored: Model, now: Opposition | None) -> None:
    if stored.against != (names := now.names if now else []):
        before, wanted = (", ".join(one) or "itself" for one in (stored.against, names))
        raise InputError(
            f"{path} was begun against {before}, not {wanted}; "
            "go back to that, or use another `out`"
        )
    if now and stored._facts["plan"].get("opponents") != now.marks:
        raise InputError(
            f"the code, the options or the moves of {' or '.join(names)} have changed since {path} "
            "was begun; go back to them, or use another `out`"
        )


def responds_by_policy(game: Game) -> bool:
    """Whether a model that is trained against bots has moves there that its value cannot choose."""
    return may_score_secrets(game) or moves_at_once(game)


def objective_of(given: object) -> str:
    if not isinstance(given, str) or given not in OBJECTIVES:
        raise unknown("objective", given, OBJECTIVES)
    return given


def _listed(given: Bots) -> Sequence[BotLike | Opponent]:
    if isinstance(given, str) or callable(given):
        return [given]
    if not isinstance(given, Sequence):
        raise InputTypeError(f"against must be one bot or a list of them, not {shown(given)}")
    if not 1 <= len(given) <= MAX_OPPONENTS:
        raise InputError(f"against takes from 1 to {MAX_OPPONENTS} bots, not {len(given):,}")
    return given


def _mark_of(opponent: Opponent) -> dict[str, str | None]:
    """Its code, and its play if that repeats: a digest knows nothing of a network's weights."""
    game = opponent.game
    ref = BotRef.of(opponent.bot, game)
    samples = () if ref.is_built_in else range(2)
    played = {_sample_of_play(opponent.player, game) for _ in samples}
    moves = played.pop() if len(played) == 1 else None
    return {"code": digest_of(ref, game), "moves": moves}


def _sample_of_play(player: Player, game: Game) -> str:
    others = [player_for("random", game)] * (game.players - 1)
    moves_a_game = _core.survey(game._engine)["mean_moves"] / game.players
    deals = range(math.ceil(SAMPLE_MOVES / 2 / max(moves_a_game, 1)))
    digest = hashlib.sha256()
    for seated in [player, *others], [*others, player]:
        try:
            moves = Simulation(game, 0, moves=True).play(seated, deals, 1).moves
        except BotError as error:
            error.add_note("it was being tried against random, before the training")
            raise
        assert moves
        digest.update(moves.actions.astype("<i2").tobytes())
    return digest.hexdigest()
