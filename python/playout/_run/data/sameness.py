"""Finds out by play whether the Python bots are still those that made a data set's games."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from playout._execution.play.simulation import Stretch
from playout._run.data.store import StoredGames
from playout._run.venues import Venue
from playout.errors import InputError

GAMES_AT_A_TIME = 32
MOST_GAMES = 1024
SECONDS = 1.0  # after which no more are begun

_Played = list[tuple[list[int], list[int]]]  # of each game, the scores and any moves that are kept


def check_sameness(folder: Path, parts: Iterable[StoredGames], venue: Venue) -> None:
    deadline = time.monotonic() + SECONDS
    checked = 0
    for part in parts:
        for first in range(0, len(part.deals), GAMES_AT_A_TIME):
            if checked >= MOST_GAMES or (
                checked >= GAMES_AT_A_TIME and time.monotonic() > deadline
            ):
                return
            deals = part.deals[first : first + GAMES_AT_A_TIME]
            checked += len(deals)
            if (again := _played(venue.play(deals))) != _stored(part, deals):
                _explain(folder, deals, again, venue)
                return


def _explain(folder: Path, deals: range, together: _Played, venue: Venue) -> None:
    alone = _played(one for deal in deals for one in venue.play(range(deal, deal + 1)))
    if alone == together:
        raise InputError(
            f"the bots no longer play the games that are in {folder}: something that they read, "
            "such as weights, has changed; go back to that, or use another `out`"
        )
    warnings.warn(
        f"a bot does not repeat itself, so {folder} goes on without knowing if it has changed; "
        "`playout check` says more",
        stacklevel=4,
    )


def _played(stretches: Iterable[Stretch]) -> _Played:
    games: _Played = []
    for one in stretches:
        moves: list[list[int]] = [[] for _ in one.deals]
        if one.moves:
            ends = one.moves.counts.cumsum()[:-1]
            moves = [game.tolist() for game in np.split(one.moves.actions, ends)]
        games += zip(one.arrays["scores"].tolist(), moves, strict=True)
    return games


def _stored(part: StoredGames, deals: range) -> _Played:
    rows = part.rows("games").slice(deals.start - part.deals.start, len(deals))
    scores = np.array([rows[name] for name in rows.column_names if name.startswith("score_")]).T
    moves: list[list[int]] = [[] for _ in deals]
    if "moves" in part.files:
        index, action = map(np.array, part.rows("moves", ["index", "action"]).columns)
        bounds = index.searchsorted([*deals, deals.stop])
        moves = [game.tolist() for game in np.split(action, bounds)[1:-1]]
    return list(zip(scores.tolist(), moves, strict=True))
