"""Plays each bot's worst and best sampled game once more, to record it and to time its moves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from playout._base import _core
from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._execution.play.seatings import Block, Names
from playout._execution.play.tally import GameMerit, Tally
from playout._model.record import Record, record_from_dict
from playout._run.timed_replay import Replayed, ReplayTask
from playout._storage.completed import CompletedWork
from playout.arena._results import Highlight
from playout.arena._standings import BotTotals, sides_of

Place: TypeAlias = tuple[Names, int, int]  # of a game: with its deal and its seating


def highlights_of(
    executor: TaskExecutor,
    bots: Mapping[str, BotRef],
    completed: CompletedWork,
    block: Block,
    by_bot: Mapping[str, BotTotals],
    tallies: Mapping[Names, Tally],
) -> list[Highlight]:
    """Also adds to `by_bot` the times of the bots that move inside the engine."""
    chosen = [(bot, *extreme) for bot in by_bot for extreme in _extremes(bot, tallies)]
    places = list(dict.fromkeys(place for _, _, place, _ in chosen))
    tasks = (
        ReplayTask(executor.settings, tuple(bots[name] for name in names), block, deal, seating)
        for names, deal, seating in places
        if completed.recall("replay", names, [deal, seating]) is None
    )
    for task, result in executor.run(tasks):
        note = vars(result if isinstance(result, Replayed) else Replayed())
        completed.note("replay", task.names, note, [task.deal, task.seating])
    replays = {
        place: Replayed(**completed.recall("replay", place[0], place[1:])) for place in places
    }
    untimed = {bot for bot, bot_totals in by_bot.items() if not bot_totals.side.moves}
    for (names, _, _), replayed in replays.items():
        for bot in untimed.intersection(names) if replayed.record else ():
            by_bot[bot].side.seconds += replayed.seconds[names.index(bot)]
            by_bot[bot].side.moves += replayed.moves[names.index(bot)]
    records = {place: record_from_dict(one.record) for place, one in replays.items() if one.record}
    return [
        Highlight(bot=bot, title=_title(bot, kind, records[place]), record=records[place])
        for bot, kind, place, merit in chosen
        if place in records and _share_and_lead(bot, records[place]) == merit[:2]
    ]


def _extremes(bot: str, tallies: Mapping[Names, Tally]) -> Iterator[tuple[str, Place, GameMerit]]:
    for kind, pick in ("worst", min), ("best", max):
        merits = [(getattr(side, kind), names) for names, side in sides_of(bot, tallies)]
        if found := [(merit, names) for merit, names in merits if merit]:
            merit, names = pick(found)
            yield kind, (names, merit[2], merit[3]), merit


def _share_and_lead(bot: str, record: Record) -> tuple[int, int]:
    """Shows a replay that has not come out as the game that was played."""
    winners = [name for name, rank in zip(record.bots, record.ranks, strict=True) if rank == 1]
    scores = list(zip(record.bots, record.scores, strict=True))
    own, other = (
        max(score for name, score in scores if (name == bot) == is_own) for is_own in (True, False)
    )
    return winners.count(bot) * (_core.WHOLE_WIN // len(winners)), own - other


def _title(bot: str, kind: str, record: Record) -> str:
    winners = {name for name, rank in zip(record.bots, record.ranks, strict=True) if rank == 1}
    if kind == "worst":
        return "worst game" if bot in winners else "worst loss"
    return "best win" if winners == {bot} else "best game"
