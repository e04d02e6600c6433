"""The block: the games in which the bots of a task, its sides, play one deal."""

import functools
import math
import zlib
from dataclasses import dataclass
from typing import TypeAlias

from playout._base import _core
from playout._bots.ref import BotRef
from playout._execution.play.lineup import Seating
from playout._model.game import Game
from playout.errors import InputError

Names: TypeAlias = tuple[str, ...]  # of the sides

PROBED_GAMES = 4  # in which to look for seats that move at once


@dataclass(frozen=True)
class Block:
    seatings: tuple[Seating, ...]
    pool: int = 0  # the sides after those in the seatings, which fill the open seats
    is_mixed: bool = False
    filler: str | None = None  # the bot that is the whole pool of a duel, and so its third side
    counts_shares: bool = False  # whether the totals say how often a block had each share

    def __len__(self) -> int:
        return len(self.seatings)

    @property
    def seats_each(self) -> int:
        """Of each side that is not in the pool."""
        return sum(seating.players.count(0) for seating in self.seatings)

    @property
    def whole_share(self) -> int:
        """The wins that `Totals.block_shares` counts to. Beside a filler, a game counts twice: the
        first side gets what it has won, and what the second has failed to win."""
        return len(self) * (2 if self.filler else 1)

    @property
    def sides_by_seat(self) -> list[tuple[int, ...]]:
        """Of each seating, unless a pool of several makes them differ from deal to deal."""
        return [self.seating(place, 0, 0).players for place in range(len(self))]

    @property
    def filler_names(self) -> Names:
        """Its own, since one of the two may be the same bot."""
        return (f"{self.filler} (filler)",) if self.filler else ()

    def fillers(self, game: Game) -> dict[str, BotRef]:
        return {name: BotRef.of(str(self.filler), game, name) for name in self.filler_names}

    def part_of(self, side: int) -> float:
        """Of the games, that in which a side can expect to sit."""
        seated = sum(side in seating.players for seating in self.seatings) / len(self)
        return seated or 1 - (1 - 1 / self.pool) ** (len(self.seatings[0].players) - 1)

    def deals_for(self, games: int) -> int:
        return -(-games // len(self))

    def seating(self, place: int, seed: int, index: int) -> Seating:
        """With its open seats filled, as they are in that deal."""
        seating = self.seatings[place]
        if not self.pool:
            return seating
        first = 1 + max(max(one.players) for one in self.seatings)
        company = _core.company(seed, index, len(seating.players), self.pool)
        sides = (side if side >= 0 else first + company[-1 - side] for side in seating.players)
        return Seating(tuple(sides), seating.rotation)

    def indexes(self, names: Names, deals: range) -> range:
        """Of these deals in the seed's run. Each mixed table has a range of its own, far from
        the others, so that tables are independent."""
        first = zlib.crc32(ascii(names).encode()) << 20 if self.is_mixed else 0
        return range(first + deals.start, first + deals.stop)


@functools.lru_cache
def filler_of(game: Game) -> str | None:
    """Who takes the seats that two bots leave; None for their own copies. Where seats move at once,
    copies would make the same moves and get in each other's way."""
    return "random" if game.players > 2 and moves_at_once(game) else None


def usual_opponent(game: Game) -> str:
    """Of a bot that is studied alone."""
    return filler_of(game) or ("greedy" if "greedy" in game.bots else "random")


def moves_at_once(game: Game) -> bool:
    rng = _core.Rng(0)
    for index in range(PROBED_GAMES):
        state = game.start(0, index)
        while len(seats := state.to_act) == 1:
            state.apply(seats[0], rng.choice(state.legal(seats[0])))
        if seats:
            return True
    return False


def duel(game: Game, filler: str | None = None) -> Block:
    """Two sides in alternate seats, or in one each with a `filler` in the others. They play each
    distinct rotation, each followed by its mirror.

    A mirror has its seating's rotation, and so the same random draws in each seat. Then it makes
    no difference which bot is called the first, and bots that play alike share their luck.
    """
    return _filled_duel(_seats(game), filler) if filler else _duel(_seats(game))


@functools.cache
def _filled_duel(players: int, filler: str) -> Block:
    rows = [(side, 1 - side, *[-1] * (players - 2)) for side in (0, 1)]
    seatings = (Seating(row[-turn:] + row[:-turn], turn) for turn in range(players) for row in rows)
    return Block(tuple(seatings), pool=1, filler=filler)


@functools.cache
def _duel(players: int) -> Block:
    return Block(
        tuple(
            Seating(tuple(((seat - turn) % players + side) % 2 for seat in range(players)), turn)
            for turn in range(players if players % 2 else 1)
            for side in (0, 1)
        )
    )


def against_pool(game: Game, candidates: int, pool: int) -> Block:
    """Each candidate takes each seat, and the deal's company sits after it, always in one order."""
    players = _seats(game)
    seatings = (
        Seating(tuple(-((seat - own) % players) or side for seat in range(players)), own)
        for own in range(players)
        for side in range(candidates)
    )
    return Block(tuple(seatings), pool)


def alone_among(game: Game) -> list[Seating]:
    """Side 0 takes each seat in turn, among copies of side 1. A seat keeps its random draws, so
    where the two play alike, side 0 gets exactly its fair share of each deal."""
    seats = range(game.players)
    return [Seating(tuple(int(one != own) for one in seats)) for own in seats]


def mixed(game: Game) -> Block:
    """A side for each seat. Each takes every seat equally often, and comes straight after each of
    the others equally often (Williams, 1949)."""
    return _mixed(_seats(game))


@functools.cache
def _mixed(players: int) -> Block:
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(players)]
    rows = [tuple((side + turn) % players for side in zigzag) for turn in range(players)]
    rows += [row[::-1] for row in rows] if players % 2 else []
    return Block(tuple(map(Seating, rows)), is_mixed=True)


def meetings_for(bots: int, seats: int) -> int:
    """At how many mixed tables two bots are to meet.

    With `seats` meetings, there are no more tables than pairs of bots. A small field has at least
    as many too, or the bots that are added to it later would see little company.
    """
    in_every_table = math.comb(bots - 2, seats - 2)
    return (
        math.ceil(seats / in_every_table) * in_every_table if in_every_table <= 2 * seats else seats
    )


def _seats(game: Game) -> int:
    if game.players < 2:
        raise InputError(f"{game} has one seat, so bots cannot meet in it; use simulate")
    return game.players
