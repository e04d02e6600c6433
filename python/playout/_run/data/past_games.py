"""A data set's first games, by which its Python bots are known again."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._execution.play.scripts import scripts_by_bot
from playout._execution.tasks.games import GamesTask
from playout._run.data.store import StoredGames
from playout._storage.resuming import LEAST_GAMES, SECONDS, Evidence, PastPlay

MAX_RECHECKED_GAMES = 1024


class PastGames(PastPlay):
    def __init__(self, parts: Sequence[StoredGames], seated: tuple[BotRef, ...]) -> None:
        self._parts = parts
        self._seated = seated

    def has_played(self, bot: str) -> bool:
        return bool(self._parts)

    def evidence(self, executor: TaskExecutor, bots: Mapping[str, BotRef]) -> Evidence:
        if "moves" not in self._parts[0].files:
            return self._played_again(executor)
        deals: list[int] = []
        moves: list[list[int]] = []
        for part, some in self._first_games():
            index, action = map(np.array, part.rows("moves", ["index", "action"]).columns)
            bounds = index.searchsorted([*some, some.stop])
            deals += some
            moves += (game.tolist() for game in np.split(action, bounds)[1:-1])
        return Evidence(scripts_by_bot(self._seated, deals, moves))

    def _played_again(self, executor: TaskExecutor) -> Evidence:
        """Only their scores are stored."""
        deadline = time.monotonic() + SECONDS
        columns = [f"score_{seat}" for seat in range(len(self._seated))]
        for part, some in self._first_games():
            scores = np.array(part.rows("games", columns).columns).T
            for first in range(0, len(some), LEAST_GAMES):
                deals = some[first : first + LEAST_GAMES]
                task = GamesTask(executor.settings, self._seated, deals, per_game=True, moves=True)
                [(_, played)] = executor.run([task])
                if not np.array_equal(played.arrays["scores"], scores[first:][: len(deals)]):
                    scripts = scripts_by_bot(self._seated, deals, played.moves.by_game())
                    return Evidence(scripts, is_of_other_games=True)
                if deals.stop >= LEAST_GAMES and time.monotonic() > deadline:
                    return Evidence()
        return Evidence()

    def _first_games(self) -> Iterator[tuple[StoredGames, range]]:
        left = MAX_RECHECKED_GAMES
        for part in self._parts:
            if some := part.deals[:left]:
                yield part, some
                left -= len(some)
