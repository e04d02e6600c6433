"""Decides, batch by batch, whether a table's games are interleaved or played one at a time.

One at a time is right for every per-move bot, and as quick, unless another bot answers in batches,
is in another process, or thinks long enough to use the other cores.
"""

from __future__ import annotations

import enum
import sys
import time
from collections.abc import Callable

from playout._bots.memory import Care
from playout._execution.play.games import Games
from playout._execution.play.memory_check import MemoryCheck
from playout._execution.play.restarts import SpoiledGames
from playout.errors import BotError

TRIAL_GAMES = 2  # in a batch that is played to find something out
# The games of a batch that can be asked again, by whether a bot has changed anything of its own.
KEPT_GAMES = {False: 32, True: 256}
# What the engine's own bots must take for threads to pay: of each move, and of all the time.
SLOW_SECONDS = 1e-5
SLOW_SHARE = 0.1


class News(enum.Flag):
    """What the processes of a table tell each other between batches."""

    NONE = 0
    IN_TURN = enum.auto()
    TRYING = enum.auto()
    KEEPING_ALL = enum.auto()
    SPOILED = enum.auto()


class Interleaving:
    def __init__(self, games: Games, agreed: Callable[[News], News]) -> None:
        table = games.table
        self._agreed = agreed
        self._games = games
        self._players = list(table.per_move.values())
        self._check = MemoryCheck(table.per_move, games.before_asking_again)
        self._shares = Care.APART if table.has_shared_process else Care.NONE
        self._lacked = Care.NONE  # in any batch so far
        has_engine_bots = len(table.per_move) < len(table.players)
        # None until some games have been timed.
        self._pays: bool | None = not table.has_program and (
            table.has_batched or (None if has_engine_bots and games.threads > 1 else False)
        )
        games.looks_for_draws = bool(table.in_python)
        self._news = agreed(self._own_news())

    @property
    def most_games(self) -> int:
        """In the next batch."""
        if News.TRYING in self._news:
            return TRIAL_GAMES
        return KEPT_GAMES[True] if News.KEEPING_ALL in self._news else sys.maxsize

    def play(self, rows: int) -> None:
        """The games that were started in the first rows. May raise SpoiledGames."""
        games = self._games
        games.in_turn = News.IN_TURN in self._news
        lacked = self._shares | (Care.NONE if games.in_turn else Care.IN_TURN)
        lacked = lacked if self._players else Care.NONE
        is_trial = games.in_turn and self._may_interleave and self._check.is_trying(Care.IN_TURN)
        if lacked or is_trial:
            self._check.begin()
        has_changed = any(player.memory.has_changed for player in self._players)
        kept = rows if News.KEEPING_ALL in self._news else min(rows, KEPT_GAMES[has_changed])
        games.caller.keep_questions(kept if lacked or is_trial else 0)
        began = time.perf_counter()
        try:
            games.advance()
        except BotError:
            if self._is_spoiled(kept, lacked, 0.0):
                raise SpoiledGames from None
            raise
        seconds = time.perf_counter() - began
        is_spoiled = self._is_spoiled(kept, lacked, seconds)
        if is_trial and not is_spoiled and self._may_interleave:
            self._check.try_interleaving({row: games.questions(row) for row in range(kept)})
        if self._pays is None:
            taken, moves = games.caller.take_engine_time()
            self._pays = taken > max(SLOW_SECONDS * moves, SLOW_SHARE * seconds)
        self._lacked |= lacked
        self._news = self._agreed(News.SPOILED if is_spoiled else self._own_news())
        if News.SPOILED in self._news:
            raise SpoiledGames

    def end(self) -> None:
        """The games count."""
        for player in self._players:
            player.memory.went_without |= self._lacked & ~player.memory.needs

    @property
    def _may_interleave(self) -> bool:
        needs_turns = any(Care.IN_TURN in player.memory.needs for player in self._players)
        return bool(self._pays) and not needs_turns

    def _own_news(self) -> News:
        if not self._players:
            return News.IN_TURN if self._games.table.has_program else News.NONE
        risked = self._shares | (Care.IN_TURN if self._may_interleave else Care.NONE)
        if self._pays is None or self._check.is_trying(risked):
            return News.IN_TURN | News.TRYING
        news = News.NONE if self._may_interleave else News.IN_TURN
        has_failed = any(player.memory.has_failed for player in self._players)
        return news | News.KEEPING_ALL if has_failed else news

    def _is_spoiled(self, kept: int, lacked: Care, seconds: float) -> bool:
        games = self._games
        if self._check.clock_readers_lack(lacked):
            return True
        if games.has_unseeded_draw or not lacked:
            return games.has_unseeded_draw
        if any(row >= kept for row in games.failed_rows):  # it may have been led astray
            for player in self._players:
                player.memory.has_failed = True
            return True
        required = []
        if Care.APART in lacked and len(self._players) > 1:
            required = self._check.with_new_company(map(games.batch.bots, range(kept)))
        return self._check.is_spoiled(
            games.questions, kept, games.failed_rows, required, lacked, seconds
        )
