"""One game of a run, played alone through the checked State API: the oracle for the fast paths."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from playout._base import _core
from playout._bots.players import MoveError, Player
from playout._bots.resolve import Bots, players_by_seat
from playout._execution.play.table import failure_in_game
from playout._model.game import Game
from playout._model.loading import GameLike, game_to_start
from playout._model.record import Record, checked_place, follow, record_of
from playout._model.state import State


def replay(
    game: GameLike,
    bots: Bots,
    *,
    seed: int,
    index: int = 0,
    rotation: int = 0,
    start: State | None = None,
) -> Record:
    """Plays game `index` of the run with this seed, alone. `bots` are by seat, as they sat.

    `start` is the state that the run was given, if any.
    """
    game = game_to_start(game, start)
    seed, index, rotation = checked_place(seed, index, rotation)
    return play_one(game, players_by_seat(bots, game), seed, index, rotation, start=start)


def play_one(
    game: Game,
    seated: Sequence[Player],
    seed: int,
    index: int,
    rotation: int,
    before_move: Callable[[State, int, int], None] | None = None,
    start: State | None = None,
    made: Sequence[tuple[int, int]] = (),
) -> Record:
    """Plays on from `start`, or else from the deal, after the moves that were `made` already.

    `before_move` is given the state, the seat and the action that is about to be applied.
    """
    state = follow(game, seed, index, made, start=start)[0][-1]
    movers: dict[int, Player] = {}
    decisions = [sum(mover == seat for mover, _ in made) for seat in range(game.players)]
    moves = list(made)
    while not state.is_over:
        seat = state.to_act[0]
        view = state.view(seat)
        rng = _core.Rng._for_decision(seed, index, rotation, seat, decisions[seat])
        try:
            if seat not in movers:
                movers[seat] = seated[seat].for_seat()
            action = movers[seat].move(view, rng, index)
        except MoveError as error:
            place = seed, index, rotation, start is not None
            raise failure_in_game(seated[seat].name, error.problem, view, *place) from error.cause
        if before_move is not None:
            before_move(state, seat, action)
        state.apply(seat, action)
        decisions[seat] += 1
        moves.append((seat, action))
    names, versions = [player.name for player in seated], [player.version for player in seated]
    return record_of(game, names, versions, seed, index, rotation, moves, start=start)
