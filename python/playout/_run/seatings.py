"""The block: the games in which two bots, sides 0 and 1, play one deal."""

import functools
from typing import TypeAlias

from playout._base.errors import InputError
from playout._model.game import Game
from playout._run.table import Seating

Pair: TypeAlias = tuple[str, str]  # the names of the sides


@functools.cache
def seatings(players: int) -> tuple[Seating, ...]:
    """The sides in alternate seats, in each distinct rotation, each followed by its mirror.

    A mirror has its seating's rotation, and so the same random draws in each seat. Then it makes
    no difference which bot is called the first, and bots that play alike share their luck.
    """
    rotations = players if players % 2 else 1
    return tuple(
        Seating(tuple(((seat - turn) % players + side) % 2 for seat in range(players)), turn)
        for turn in range(rotations)
        for side in (0, 1)
    )


def block_size(game: Game) -> int:
    if game.players < 2:
        raise InputError(f"{game} has one seat, so bots cannot meet in it; use simulate")
    return len(seatings(game.players))


def blocks_for(games: int, game: Game) -> int:
    return -(-games // block_size(game))
