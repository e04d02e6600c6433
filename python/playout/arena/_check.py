"""What is wrong with a bot or with a game, for its author to see before others do."""

from __future__ import annotations

import dataclasses
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from playout._base import numbers
from playout._base.pickling import pickled_as
from playout._base.text import clock_notes, unrepeatable
from playout._bots.ref import BotRef
from playout._bots.resolve import Bot, BotLike
from playout._execution.checks import findings_in_run
from playout._execution.executor import TaskExecutor
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.scripts import Recheck, ScriptSample
from playout._execution.play.seatings import Block, Names, duel, filler_of
from playout._execution.play.tally import Forfeit, Side, Tally
from playout._execution.runs import running
from playout._execution.settings import settings_of
from playout._execution.tasks.isolated import BotFailure
from playout._execution.tasks.match import MatchTask, Played, trial
from playout._model.game import Game
from playout._model.loading import GameLike, load
from playout._model.notebooks import notebook_html
from playout.arena._check_rules import RulesChecker
from playout.arena._plain_data import plain_result
from playout.arena._problems import by_clock_in, problems_of
from playout.arena._schedules import rounds

OPPONENTS = ("random", "greedy")  # as far as the game has them
DEFAULT_GAMES = 1000
PATIENCE = 5.0  # seconds, within which the default number of games is cut short
DEFAULT_TIME_LIMIT = 10.0
TRANSCRIBED_DEALS = 64  # whose moves are kept, to be given to the bot again
RECHECKED_GAMES, RECHECK_SECONDS = 8, 2.0  # at least so many, and then more for this long


@pickled_as("playout:Check")
@dataclass(frozen=True, repr=False, kw_only=True)
class Check:
    """What `playout.check` has found. A sound bot, or a sound game, has no `problems`."""

    game: Game  # with its options
    bot: str | None  # its name, or None if the game was checked
    seed: int  # the same seed gives the same games
    games: int  # how many it played
    problems: list[str]  # a bot's follow its name, and may have a traceback after the first line
    forfeits: list[Forfeit]  # the first 100 of each cause
    seconds_per_move: float | None = field(compare=False)  # None if no move was timed
    by_clock: tuple[str, ...] = ()  # the bot, if its moves depend on the time, which is no problem

    def to_dict(self) -> dict[str, Any]:
        """Plain data, which `playout check --json` prints."""
        return plain_result(self)

    def _repr_html_(self) -> str:
        subject = "" if self.bot is None else "It "
        notes = [subject + problem.splitlines()[0] for problem in self.problems] or ["No problems."]
        title = f"{self.bot or 'The rules'} in {self.game}, seed {self.seed}"
        return notebook_html(title, notes=[*notes, *clock_notes(self.by_clock)])

    def __repr__(self) -> str:
        subject = "" if self.bot is None else "it "
        found = "; ".join(subject + problem.splitlines()[0] for problem in self.problems)
        return (
            f"<playout.Check of {self.bot or 'the rules'} in {self.games:,} games of {self.game}, "
            f"seed {self.seed}{unrepeatable(self.by_clock)}: {found or 'no problems'}>"
        )


@again_if_spoiled
def check(
    game: GameLike,
    bot: BotLike | None = None,
    *,
    games: int | float | str | None = None,
    seed: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    time_bank: float | None = None,
    load_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> Check:
    """Finds out whether a bot loads, plays legally within the limits, and repeats itself.

    It plays as in a tournament, against `random` and `greedy`: `games` games against each, or else
    up to 1,000 in a few seconds. A file without options is run from another folder.

    With no bot it checks the rules of a game of your own.
    """
    game = load(game)
    count = numbers.count(DEFAULT_GAMES if games is None else games)
    seconds = PATIENCE if games is None else math.inf
    if bot is None:
        return _check_game(game, count, seconds, seed, time_limit)
    block = duel(game, filler_of(game))
    ref = BotRef.of(bot, game)
    settings = settings_of(game, seed).with_limits(
        time_limit, load_limit, 1, memory_limit, time_bank
    )
    settings = dataclasses.replace(settings, is_run_elsewhere=_needs_no_folder(ref))
    with running(settings, [ref], 1, None) as executor:
        checker = _Checker(executor, ref, block)
        checker.play(block.deals_for(count), seconds)
        findings = checker.findings()
        problems = [*checker.failures(), *checker.other_problems(findings)]
    side = checker.side
    return Check(
        game=game,
        bot=ref.name,
        seed=settings.seed,
        games=checker.games,
        problems=problems,
        forfeits=side.forfeits,
        seconds_per_move=side.seconds / side.moves if side.moves else None,
        by_clock=by_clock_in(findings),
    )


def _check_game(
    game: Game, games: int, seconds: float, seed: int | None, time_limit: float | None
) -> Check:
    settings = settings_of(game, seed).with_limits(time_limit, None, 1, None)
    checker = RulesChecker(game, settings.seed, time_limit)
    checker.run(games, seconds)
    return Check(
        game=game,
        bot=None,
        seed=settings.seed,
        games=checker.games,
        problems=checker.problems,
        forfeits=[],
        seconds_per_move=None,
    )


def _needs_no_folder(ref: BotRef) -> bool:
    """An option may be a path from the working directory, and an object may hold one."""
    return bool(ref.snapshots) and isinstance(ref.bot, Bot) and not ref.bot._options


class _Checker:
    def __init__(self, executor: TaskExecutor, bot: BotRef, block: Block) -> None:
        self._executor = executor
        self._bot = bot
        self._scripts = ScriptSample(executor.settings.seed)
        self._block = block
        self._tallies: dict[Names, Tally] = {}
        self._failure: BotFailure | None = None
        self.side = Side()
        self.games = 0

    def play(self, blocks: int, seconds: float) -> None:
        settings = self._executor.settings
        opponents = [name for name in OPPONENTS if name in settings.game.bots]
        spent = 0.0
        first, *later = rounds(blocks)
        # A bot that thinks for as long as it may gets through no more than a deal.
        for deals in filter(None, [first[:1], first[1:], *later]):
            if deals.start and spent * deals.stop > seconds * deals.start:
                return
            for opponent in opponents:
                transcribe = deals.start < TRANSCRIBED_DEALS
                task = trial(settings, self._bot, deals, opponent, transcribe=transcribe)
                [(_, result)] = self._executor.run([task])
                if isinstance(result, BotFailure):
                    self._failure = result
                    self.games += len(result.forfeits)
                    self.side += Side(
                        Counter(one.cause for one in result.forfeits), result.forfeits
                    )
                    return
                assert isinstance(result, Played)
                self._add(task, result)
                spent += result.seconds

    def _add(self, task: MatchTask, played: Played) -> None:
        before = self._tallies.get(task.names)
        self._tallies[task.names] = before + played.tally if before else played.tally
        self._scripts.add(task.names, task.block, task.deals, played.moves, only=0)
        self.side += played.tally.sides[0]
        self.games += played.tally.games

    def failures(self) -> Iterator[str]:
        if self._failure and not self._failure.forfeits:
            reason = " ".join(self._failure.reason.splitlines())
            yield f"cannot play: {reason}\n{self._failure.traceback}".strip()
        for cause, times in self.side.causes.items():
            first = next(one for one in self.side.forfeits if one.cause == cause)
            count = (
                "a game" if self._failure or times == 1 else f"{times:,} of {self.games:,} games"
            )
            message = " ".join(first.message.splitlines())
            place = f"index {first.index}, rotation {first.rotation} ({', '.join(first.bots)})"
            yield f"forfeited {count}: at {place} it {message}\n{first.traceback}".strip()

    def findings(self) -> dict[str, str]:
        if self.side.is_by_clock:
            return {self._bot.name: "clock"}
        scripts = self._scripts.of(self._bot.name)
        wanted = Recheck(scripts, RECHECK_SECONDS, RECHECKED_GAMES, in_new_process=True)
        is_wanted = scripts and not self._bot.is_built_in
        return findings_in_run(self._executor, [(self._bot, wanted)] if is_wanted else [])

    def other_problems(self, findings: dict[str, str]) -> tuple[str, ...]:
        return problems_of(self._block, findings, self._tallies, sides=[0]).get(self._bot.name, ())
