"""Plays each bot's worst and best sampled game once more, to record it and to time its moves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from .._record import Record, record_from_dict
from ._jobs import Replayed
from ._ledger import Ledger
from ._results import Highlight
from ._runner import Pair, Runner
from ._standings import Career, sides_of
from ._tally import Tally

Place: TypeAlias = tuple[Pair, int, int]  # of a game: with its deal and its seating


def highlights_of(
    runner: Runner, ledger: Ledger, careers: Mapping[str, Career], tallies: Mapping[Pair, Tally]
) -> list[Highlight]:
    """Also gives the careers of bots that move inside the engine the times that it takes."""
    chosen = [(bot, kind, place) for bot in careers for kind, place in _extremes(bot, tallies)]
    places = list(dict.fromkeys(place for _, _, place in chosen))
    jobs = (
        runner.job(pair, range(deal, deal + 1), replay=seating)
        for pair, deal, seating in places
        if ledger.recall("replay", pair, [deal, seating]) is None
    )
    for job, outcome in runner.do(jobs):
        note = vars(outcome if isinstance(outcome, Replayed) else Replayed())
        ledger.note("replay", job.pair, note, [job.deals[0], job.replay])
    replays = {place: Replayed(**ledger.recall("replay", place[0], place[1:])) for place in places}
    untimed = {bot for bot, career in careers.items() if not career.side.moves}
    for (pair, _, _), replayed in replays.items():
        for bot in untimed.intersection(pair):
            careers[bot].side.seconds += replayed.seconds[pair.index(bot)]
            careers[bot].side.moves += replayed.moves[pair.index(bot)]
    records = {place: record_from_dict(one.record) for place, one in replays.items() if one.record}
    return [
        Highlight(bot=bot, title=_title(bot, kind, records[place]), record=records[place])
        for bot, kind, place in chosen
        if place in records
    ]


def _extremes(bot: str, tallies: Mapping[Pair, Tally]) -> Iterator[tuple[str, Place]]:
    for kind, pick in ("worst", min), ("best", max):
        showings = [(getattr(side, kind), pair) for pair, side in sides_of(bot, tallies)]
        if found := [(showing, pair) for showing, pair in showings if showing]:
            (_, _, deal, seating), pair = pick(found)
            yield kind, (pair, deal, seating)


def _title(bot: str, kind: str, record: Record) -> str:
    winners = {name for name, rank in zip(record.bots, record.ranks, strict=True) if rank == 1}
    if kind == "worst":
        return "worst game" if bot in winners else "worst loss"
    return "best win" if winners == {bot} else "best game"
