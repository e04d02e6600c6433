"""Who meets whom in a tournament. All tables of a schedule play the same number of deals."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base.messages import unknown
from playout._execution.play.seatings import Block, Names, duel, meetings_for, mixed
from playout._model.game import Game
from playout._storage.completed import CompletedWork
from playout._storage.run_folder import filler_in
from playout.errors import InputError

KINDS = ("pairs", "mixed")
GROUP = 24  # the processes of two groups fit among those that are kept idle


def rounds(deals: int) -> list[range]:
    """The deals of each round, after which bots are judged by their forfeits so far.

    So a task in which a bot forfeits must lie within one round. The sample of games ends with a
    round too.
    """
    stops = [4**power for power in range(1, 32) if 4**power < deals] + [deals]
    return [range(start, stop) for start, stop in zip([0, *stops], stops, strict=False)]


def check_tables(kind: object, game: Game, bots: int) -> None:
    if kind is None:
        return
    if not isinstance(kind, str) or kind not in KINDS:
        raise unknown("kind of tables", kind, KINDS)
    if kind == "mixed" and bots < game.players:
        raise InputError(
            f"mixed tables need a bot for each seat, but {game} has {game.players} seats and there "
            f'are {bots} bots; add bots, lower the option `players`, or use tables="pairs"'
        )


def schedules_of(
    game: Game, kind: str | None, bots: int, setup: Mapping[str, Any] | None
) -> list[Schedule]:
    """The one to play, and after a mixed one the pairs, for when too few bots are left."""
    chosen = kind or (setup["tables"] if setup else "mixed" if bots >= game.players else "pairs")
    pairs = Schedule.of(game, False, bots, setup)
    if chosen == "pairs" or game.players == 2:  # where a mixed table is a pair
        return [pairs]
    return [Schedule.of(game, True, bots, setup), pairs]


def schedule_with(table: Names, schedules: Sequence[Schedule]) -> Schedule:
    """The one that a table of their folder belongs to."""
    pairs = schedules[-1]
    return pairs if table[2:] == pairs.block.filler_names else schedules[0]


class Schedule:
    """Each two bots have a table to themselves."""

    def __init__(self, block: Block, meetings: int = 1) -> None:
        self.block = block
        self.meetings = meetings  # about how many tables two bots share

    @staticmethod
    def of(game: Game, is_mixed: bool, bots: int, setup: Mapping[str, Any] | None) -> Schedule:
        if not is_mixed:
            return Schedule(duel(game, filler_in(setup, game)))
        # A folder keeps its number, so that its tables keep their length when bots are added.
        meetings = (setup or {}).get("meetings") or meetings_for(bots, game.players)
        return MixedSchedule(mixed(game), meetings)

    @property
    def facts(self) -> dict[str, Any]:
        return {"tables": "pairs", "filler": self.block.filler}

    @property
    def games_a_deal(self) -> int:
        """In which two bots meet."""
        return self.meetings * len(self.block)

    def deals_for(self, games: int) -> int:
        """Of each table, so that two bots meet in at least so many games."""
        return -(-games // self.games_a_deal)

    def rounded(self, games: int) -> int:
        return self.deals_for(games) * self.games_a_deal

    def begin(self, bots: Sequence[str], completed: CompletedWork) -> None:
        """With the bots that have passed their trial."""

    def fill(self, bots: Sequence[str]) -> bool:
        """Makes up for the tables of bots that are gone, and says whether it has added any."""
        return False

    def tables(self, bots: Sequence[str]) -> list[Names]:
        return [(*pair, *self.block.filler_names) for pair in itertools.combinations(bots, 2)]

    def in_order_of_play(self, tables: list[Names], bots: Sequence[str]) -> list[Names]:
        """Few bots play at a time, so that their processes last, and none in two pairs in a row."""
        places = {name: place for place, name in enumerate(bots)}

        def order(pair: Names) -> tuple[int, ...]:
            first, second = places[pair[0]], places[pair[1]]
            return first // GROUP, second // GROUP, (first + second) % GROUP, first

        return sorted(tables, key=order)


class MixedSchedule(Schedule):
    """A different bot in each seat. A small field plays every such table. A large one plays enough
    for each bot to sit at as many as the others, and about equally often with each of them."""

    def __init__(self, block: Block, meetings: int) -> None:
        super().__init__(block, meetings)
        self._seats = len(block.seatings[0].players)
        self._tables: dict[Names, None] = {}

    @property
    def facts(self) -> dict[str, Any]:
        return {"tables": "mixed", "meetings": self.meetings}

    def begin(self, bots: Sequence[str], completed: CompletedWork) -> None:
        """A folder's tables stand, so that a new bot adds only its own."""
        self._tables = dict.fromkeys(map(tuple, completed.recall("tables", []) or ()))
        if self.fill(bots):
            completed.note("tables", [], list(self._tables))

    def tables(self, bots: Sequence[str]) -> list[Names]:
        return list(filter(set(bots).issuperset, self._tables))

    def in_order_of_play(self, tables: list[Names], bots: Sequence[str]) -> list[Names]:
        return tables

    def fill(self, bots: Sequence[str]) -> bool:
        before, seats = len(self._tables), self._seats
        if len(bots) < seats:
            return False
        present = self.tables(bots)
        repeats, rest = divmod(self.meetings, math.comb(len(bots) - 2, seats - 2))
        if not present and not rest:
            for chosen in list(itertools.combinations(bots, seats)) * repeats:
                self._add(chosen)
            return True
        places = {name: place for place, name in enumerate(bots)}
        met = np.zeros((len(bots), len(bots)), np.int64)  # and on its diagonal, each bot's tables
        for table in present:
            _count(met, [places[name] for name in table])
        for wanted in _wanted_tables(met, seats, self.meetings):
            self._add([bots[place] for place in sorted(wanted)])
        return len(self._tables) > before

    def _add(self, bots: Sequence[str]) -> None:
        """The same bots in another order are another table, with other deals."""
        if table := next(
            (one for one in itertools.permutations(bots) if one not in self._tables), ()
        ):
            self._tables[table] = None


def _count(met: NDArray[np.int64], chosen: list[int]) -> None:
    places = np.array(chosen)
    met[places[:, None], places] += 1


def _wanted_tables(met: NDArray[np.int64], seats: int, meetings: int) -> Iterator[list[int]]:
    """Each begins with whoever is most behind, and takes those who have met its bots least."""
    bots = len(met)
    sat = met.diagonal()
    due = meetings * (bots - 1) // (seats - 1)
    for number in itertools.count():
        if sat.min() < due:
            chosen = [int(sat.argmin())]
        elif met.min() < (meetings + 1) // 2:
            chosen = list(dict.fromkeys(divmod(int(met.argmin()), bots)))
        else:
            return
        # Lots decide between equals, or neighbours in the alphabet would keep together.
        lots = (np.arange(1, bots + 1) ** 2 * (2 * number + 1) * 40503 % 65521) / 65521
        cost = (sat >= due) * (seats / 2) + (sat + lots) / (2 * due + 2) + met[chosen].sum(axis=0)
        cost[chosen] = np.inf
        while len(chosen) < seats:
            chosen.append(int(cost.argmin()))
            cost += met[chosen[-1]]
            cost[chosen[-1]] = np.inf
        _count(met, chosen)
        yield chosen
