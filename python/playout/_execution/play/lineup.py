"""Who sits where at a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from playout._base import _core
from playout._base.clock import TimeControl
from playout._bots.players import Player, per_move_among
from playout._bots.resolve import failure
from playout._model.game import Game
from playout._model.state import State
from playout.errors import BotError


@dataclass(frozen=True)
class Seating:
    players: tuple[int, ...]  # by seat: an index into Table.players, or -n for an open seat
    rotation: int = 0


class Lineup:
    """Players in one or more seatings. Each deal is played once in every seating, as a block.

    A player that is None moves from outside: its games wait for whoever holds the `Games`.
    The last `pool` players fill the open seats, by a draw for each deal. At a table that
    `is_mixed`, each player has one seat, and the totals say how each two have fared.
    """

    clock: TimeControl | None = None  # it times only the players that are not inside the engine

    def __init__(
        self,
        game: Game,
        players: Sequence[Player | None],
        seatings: Sequence[Seating],
        start: State | None = None,
        pool: int = 0,
        is_mixed: bool = False,
        counts_shares: bool = False,
    ) -> None:
        self.game = game
        self.start = None if start is None else start._position
        self.players = list(players)
        self.seatings = list(seatings)
        # Those for whom a game may wait: to move, or to say why they failed inside the engine.
        self.asked = [
            (index, player)
            for index, player in enumerate(players)
            if player and (player.can_fail or player.inside is None)
        ]
        self.in_python = [player for _, player in self.asked if player.is_python]
        self.per_move = per_move_among(players)
        self.has_program = any(player.is_program for _, player in self.asked)
        self.pool = pool
        self.native = _core.table(
            [None if player is None else player.inside for player in players],
            [(seating.players, seating.rotation) for seating in seatings],
            game._engine,
            pool,
            is_mixed,
            counts_shares,
        )

    @classmethod
    def by_seat(cls, game: Game, seated: Sequence[Player], start: State | None = None) -> Self:
        players = list(dict.fromkeys(seated))
        return cls(game, players, [Seating(tuple(map(players.index, seated)))], start)

    @property
    def has_shared_process(self) -> bool:
        """Whether two seats of one game may be those of per-move bots in this process."""
        is_drawn = any(index >= len(self.players) - self.pool for index in self.per_move)
        return any(
            sum(is_drawn if index < 0 else index in self.per_move for index in one.players) > 1
            for one in self.seatings
        )

    @property
    def has_batched(self) -> bool:
        return any(player.is_batched for _, player in self.asked)

    def failure(self, name: str, problem: str, batch: _core.GameBatch, row: int) -> BotError:
        deal, seating, _ = batch.where(row)
        rotation = self.seatings[seating].rotation
        view, seed = batch.view(row), batch.seed(row)
        return failure_in_game(name, problem, view, seed, deal, rotation, self.start is not None)


def failure_in_game(
    name: str, problem: str, view: _core.View, seed: int, deal: int, rotation: int, has_start: bool
) -> BotError:
    place = f"seed={seed}, index={deal}" + (f", rotation={rotation}" if rotation else "")
    place += ", start=start" if has_start else ""
    where = (
        f"\nthis was game {deal} of {view.game} with seed {seed}; "
        f"to see it again: playout.replay(game, bots, {place})"
    )
    return failure(name, problem, view, where, seed=seed, game_index=deal, rotation=rotation)
