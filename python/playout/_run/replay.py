"""One game of a run, played alone through the checked State API: the oracle for the fast paths."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Sequence

from playout._base import _core
from playout._bots import generators
from playout._bots.players import MoveError, Player, per_move_among
from playout._bots.programs.scope import ProgramScope
from playout._bots.resolve import Bots, players_by_seat
from playout._execution.own_rules import rules_errors_in
from playout._execution.play.lineup import failure_in_game
from playout._execution.play.memory_check import FAILED, MemoryCheck, Question
from playout._execution.play.restarts import again_if_spoiled
from playout._model.game import Game
from playout._model.loading import GameLike, game_to_start
from playout._model.record import Record, checked_place, follow, record_of
from playout._model.state import State
from playout.errors import BotError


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
    with rules_errors_in((seed, index, rotation)), ProgramScope():
        seated = players_by_seat(bots, game)  # a search may play a few games to prepare
        return _with_seats_apart(game, seated, seed, index, rotation, start)


@again_if_spoiled
def _with_seats_apart(
    game: Game, seated: Sequence[Player], seed: int, index: int, rotation: int, start: State | None
) -> Record:
    play = functools.partial(play_one, game, seated, seed, index, rotation, start=start)
    if len(per_move := per_move_among(seated)) < 2:
        return play()
    check, asked = MemoryCheck(per_move), list[Question]()
    check.begin()
    try:
        record = play(asked=asked)
    except BotError:
        check.require_seats_apart(asked)
        raise
    check.require_seats_apart(asked)
    return record


def play_one(
    game: Game,
    seated: Sequence[Player],
    seed: int,
    index: int,
    rotation: int,
    before_move: Callable[[State, int, int], None] | None = None,
    start: State | None = None,
    made: Sequence[tuple[int, int]] = (),
    asked: list[Question] | None = None,
    reminded: Collection[int] = (),
) -> Record:
    """Plays on from `start`, or else from the deal, after the moves that were `made` already.

    `before_move` is given the state, the seat and the action that is about to be applied. Each
    question to a bot is added to `asked`, with its seat for the bot. The seats in `reminded` are
    asked about the moves that were made too, so that their bots remember the game.
    """
    states = follow(game, seed, index, made, start=start)[0]
    movers: dict[int, Player] = {}
    decisions = [0] * game.players

    def ask(state: State, seat: int) -> int:
        view, action = state.view(seat), FAILED
        decision = seed, index, rotation, seat, decisions[seat]
        rng = _core.Rng._for_decision(*decision)
        if not seated[seat].inside:
            generators.seed_imported(rng._seed_for_others())
        try:
            if seat not in movers:
                movers[seat] = seated[seat].for_seat(seat)
            action = movers[seat].move(view, rng, index)
        except MoveError as error:
            name, place = seated[seat].name, (seed, index, rotation, start is not None)
            raise failure_in_game(name, error.problem, view, *place) from error.cause
        finally:
            if asked is not None:
                fresh = _core.Rng._for_decision(*decision)
                asked.append(Question(seat, seat, view, fresh, action))
        return action

    state, moves = states[-1], list(made)
    has_python = not all(player.inside for player in seated)
    with generators.seeded(0, is_needed=has_python):
        for earlier, (seat, _) in zip(states, made, strict=False):
            if seat in reminded:
                ask(earlier, seat)
            decisions[seat] += 1
        while not state.is_over:
            seat = state.to_act[0]
            action = ask(state, seat)
            if before_move is not None:
                before_move(state, seat, action)
            state.apply(seat, action)
            decisions[seat] += 1
            moves.append((seat, action))
    names, versions = [player.name for player in seated], [player.version for player in seated]
    record = record_of(game, names, versions, seed, index, rotation, moves, start=start)
    for mover in movers.values():
        mover.finish(record.scores, record.ranks)
    return record
