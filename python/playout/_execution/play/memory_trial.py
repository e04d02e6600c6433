"""Looks for bots that remember their game before play begins, where it cannot be played again."""

import dataclasses

import numpy as np

from playout._bots import generators
from playout._bots.players import PerMovePlayer, per_move_among
from playout._bots.resolve import player_for
from playout._execution.own_rules import rules_errors_in
from playout._execution.play.games import Games
from playout._execution.play.lineup import Lineup
from playout._execution.play.memory_check import MemoryCheck

TRIAL_GAMES = 4


def disturbed_at(table: Lineup, *, is_interleaved: bool) -> PerMovePlayer | None:
    """A bot whose memory these games, or their seats, would mix up.

    Stand-ins of the per-move bots play a few games, with `random` in all other seats.
    """
    if not (table.per_move and (is_interleaved or table.has_shared_process)):
        return None
    players = [player_for("random", table.game)] * len(table.players)
    for index, one in table.per_move.items():
        memory = dataclasses.replace(one.memory, draws={*generators.imported()})
        players[index] = dataclasses.replace(one.stand_in, memory=memory)
    lineup = Lineup(table.game, players, table.seatings[:1])
    games = Games(lineup, 0, TRIAL_GAMES, 1, lambda error: None)
    games.in_turn = True
    games.caller.keep_questions(TRIAL_GAMES)
    rows = np.arange(TRIAL_GAMES, dtype=np.int32)
    check = MemoryCheck(per_move_among(players))
    with generators.kept(), rules_errors_in(None):
        games.start(rows, rows.astype(np.int64), np.zeros_like(rows))
        games.advance()
        asked = {row: games.questions(row) for row in range(TRIAL_GAMES)}
        groups = [asked] if is_interleaved else [{row: one} for row, one in asked.items()]
        found = next(filter(None, map(check.disturbed, groups)), None)
    return found and table.per_move[players.index(found)]
