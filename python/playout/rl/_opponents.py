"""Refuses opponents whose memory an environment would mix up, since it cannot play again."""

import dataclasses

import numpy as np

from playout._bots import generators
from playout._bots.players import per_move_among
from playout._bots.resolve import player_for
from playout._execution.play.games import Games
from playout._execution.play.memory_check import MemoryCheck
from playout._execution.play.table import Table
from playout.errors import InputError

TRIAL_GAMES = 4


def check_opponents(table: Table, num_envs: int) -> None:
    """Their stand-ins play a few games against `random`, in place of the learner."""
    if not table.per_move or (num_envs == 1 and not table.has_shared_process):
        return
    random = player_for("random", table.game)
    players = [random] * len(table.players)
    for index, one in table.per_move.items():
        memory = dataclasses.replace(one.memory, draws={*generators.imported()})
        players[index] = dataclasses.replace(one.stand_in, memory=memory)
    games = Games(Table(table.game, players, table.seatings[:1]), 0, TRIAL_GAMES, 1, lambda _: None)
    games.in_turn = True
    games.caller.keep_questions(TRIAL_GAMES)
    rows = np.arange(TRIAL_GAMES, dtype=np.int32)
    check = MemoryCheck(per_move_among(players))
    with generators.kept():
        games.start(rows, rows.astype(np.int64), np.zeros_like(rows))
        games.advance()
        asked = {row: games.questions(row) for row in range(min(num_envs, TRIAL_GAMES))}
        if disturbed := check.disturbed(asked):
            raise InputError(
                f"the opponent {disturbed.name!r} remembers its game in a global or an object, "
                "which the environment's games or seats would share; pass a class, of which each "
                "seat of each game gets an instance"
            )
