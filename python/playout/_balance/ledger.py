"""What a study's folder knows: lines of counts, failed variants, and scripts of Python bots."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterable, Mapping

from playout._balance.counts import Counts
from playout._balance.experiments import Experiment, Failure
from playout._balance.variant import Variant
from playout._bots.ref import BotRef
from playout._execution.checks import write_scripts
from playout._execution.executor import TaskExecutor
from playout._execution.play.lineup import Seating
from playout._execution.play.scripts import Script, ScriptSample
from playout._model.game import Game
from playout._model.game_ref import GameRef
from playout._storage.journal import Entry, Journal
from playout._storage.resuming import Evidence, PastPlay, Resumption
from playout._storage.run_folder import RunFolder
from playout.errors import RulesError

SECONDS_OF_LINE = 2.0  # a line of counts may be long, so short tasks share one


class Ledger:
    """Adds counts to the variants, and to the journal if there is one."""

    def __init__(self, journal: Journal | None, variants: Iterable[Variant]) -> None:
        self._journal = journal
        self._unwritten: dict[tuple[Variant, Experiment], Counts] = {}
        self._written = time.monotonic()
        by_key = {one.key: one for one in variants}
        for entry in journal.entries() if journal else ():
            if (variant := by_key.get(entry.get("variant", ""))) is None:
                continue
            if "failure" in entry:
                variant.failure = variant.failure or Failure(*entry["failure"])
                continue
            experiment = Experiment(*entry["experiment"])
            if entry["first"] == variant.counts[experiment].deals:  # else a line before is damaged
                variant.counts[experiment] += Counts.from_dict(entry["counts"])

    def add(self, variant: Variant, experiment: Experiment, counts: Counts) -> None:
        """Of the deals that follow those so far."""
        variant.counts[experiment] += counts
        if self._journal:
            key = variant, experiment
            self._unwritten[key] = self._unwritten.get(key, Counts()) + counts
            if time.monotonic() - self._written > SECONDS_OF_LINE:
                self.write()

    def add_failure(self, variant: Variant, bots: Iterable[str]) -> None:
        if self._journal:
            self._journal.add(
                {"variant": variant.key, "bots": list(bots), "failure": variant.failure}
            )

    def write(self) -> None:
        self._written = time.monotonic()
        while self._journal and self._unwritten:
            (variant, experiment), counts = self._unwritten.popitem()
            self._journal.add(
                {
                    "variant": variant.key,
                    "experiment": [experiment.purpose, experiment.bot, experiment.subject],
                    "bots": experiment.bots,
                    "first": variant.counts[experiment].deals - counts.deals,
                    "counts": counts.to_dict(),
                }
            )


class _Scripts(PastPlay):
    def __init__(self, journal: Journal) -> None:
        self._played: set[str] = set()
        self.by_bot: dict[str, Entry] = {}
        for entry in journal.entries():
            if "scripts" in entry:
                self.by_bot[entry["bots"][0]] = entry
            else:
                self._played.update(entry["bots"])

    def has_played(self, bot: str) -> bool:
        return bot in self._played

    def evidence(self, executor: TaskExecutor, bots: Mapping[str, BotRef]) -> Evidence:
        def scripts_of(name: str) -> list[Script]:
            return [
                Script(deal, Seating(tuple(players), rotation), moves)
                for deal, players, rotation, moves in self.by_bot.get(name, {}).get("scripts", ())
            ]

        return Evidence([(bot, scripts_of(name)) for name, bot in bots.items()])


def begin_folder(
    folder: RunFolder, executor: TaskExecutor, bots: Mapping[str, BotRef], setup: Entry
) -> None:
    """Refuses a bot that has changed. Its play is tried in the folder's first variant."""
    now = executor.settings.game
    game = Game(now._type, folder.setup.get("first_variant", now.options))
    executor = executor.with_settings(game_ref=GameRef.of(game))
    past = _Scripts(folder.journal)
    resumption = Resumption(folder, executor, bots, past)
    resumption.begin(setup | {"first_variant": game.options})
    known = past.by_bot.keys() - resumption.dropped
    new = [bot for name, bot in bots.items() if not (bot.is_built_in or name in known)]
    sample = ScriptSample(executor.settings.seed)
    with contextlib.suppress(RulesError):  # which the study itself will report
        for name in write_scripts(executor, new, sample):
            scripts = [
                (deal, seating.players, seating.rotation, moves)
                for deal, seating, moves in sample.of(name)
            ]
            folder.journal.add({"bots": [name], "scripts": scripts})
