"""Is it the same bot? Asked whenever a folder is opened to go on with, finished or not.

A bot is known by its digest, and by its play: it is given some of the folder's games again.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from playout._base.messages import shown, warn
from playout._bots.digest import digest_of, digests_before_output, option_files
from playout._bots.ref import BotRef
from playout._execution.checks import check_by_play
from playout._execution.executor import TaskExecutor
from playout._execution.output import output_file
from playout._execution.play.scripts import Recheck, Rechecked, Script
from playout._storage.run_folder import TOURNAMENT, RunFolder
from playout.errors import InputError

# Each bot is given this many of its games again, and then more for this long.
LEAST_GAMES = 32
SECONDS = 2.0


class Evidence(NamedTuple):
    scripts: Sequence[tuple[BotRef, Sequence[Script]]] = ()
    # The folder has no moves, so these are of its games played once more, and they ended otherwise.
    is_of_other_games: bool = False


class PastPlay:
    """What the bots have done in a folder. They are known by their keys in its digests."""

    def has_played(self, bot: str) -> bool:
        raise NotImplementedError

    def evidence(self, executor: TaskExecutor, bots: Mapping[str, BotRef]) -> Evidence:
        """Of these bots, which are written in Python and have played."""
        raise NotImplementedError

    def finding(self, bot: str) -> str | None:
        """What the check by play last found, if the folder keeps that."""
        return None


class Resumption:
    """Refuses a bot that has changed, unless told to replace it. Only `begin` writes."""

    def __init__(
        self,
        folder: RunFolder,
        executor: TaskExecutor,
        bots: Mapping[str, BotRef],
        past: PastPlay,
        replace: Collection[str] = (),
        replace_changed: bool = False,
    ) -> None:
        self._folder = folder
        self._executor = executor
        # Before release 3, the global generators were not seeded.
        self._is_unseeded = folder.setup.get("has_unseeded_games", False)
        before = folder.setup.get("digests", {})
        now = {
            key: _digest(bot, executor, None if key in replace else before.get(key))
            for key, bot in bots.items()
        }
        edited = {key for key in bots if before.get(key, now[key]) != now[key]}
        played = {key: bot for key, bot in sorted(bots.items()) if past.has_played(key)}
        changed = {bot.name: "code or options" for key, bot in played.items() if key in edited}
        self.findings: dict[str, str] = {}  # by name, of the bots whose games stand
        # A tournament goes on without some bots, so it must know about each.
        needs_all = folder.kind != TOURNAMENT
        if not (changed and needs_all):
            same = {key: bot for key, bot in played.items() if key not in edited}
            self.findings = _findings(executor, same, past, needs_all, self._is_unseeded)
        changed |= {bot: "moves" for bot, found in self.findings.items() if found == "differs"}
        clock = executor.settings.clock and list(executor.settings.clock)
        if folder.setup.get("clock") != clock:  # for these bots, time is strength
            changed |= {bot: "time limits" for bot, one in self.findings.items() if one == "clock"}
        if changed and not replace_changed:
            raise _refusal(folder, changed, [bots[key] for key in edited & played.keys()])
        self.findings = {bot: one for bot, one in self.findings.items() if bot not in changed}
        self.dropped = {*replace, *edited, *changed}
        self._changed = changed
        self._digests = before | now

    def begin(self, facts: Mapping[str, Any]) -> None:
        """Forgets all that depends on the `dropped` bots, and writes the setup."""
        folder, dropped = self._folder, self.dropped
        if dropped:
            folder.journal.keep_only(lambda entry: dropped.isdisjoint(entry.get("bots", ())))
        if folder.kind.keeps_output:
            self._executor.output.folder = folder.path
            for bot in dropped:
                output_file(folder.path, bot).unlink(missing_ok=True)
        old = {"has_unseeded_games": True} if self._is_unseeded else {}
        clock = {"clock": list(given)} if (given := self._executor.settings.clock) else {}
        folder.write_setup({**facts, "digests": self._digests, **clock, **old})
        folder.sweep_temporaries()
        for bot in self._changed:
            warn(f"bot {bot!r} has changed, so its games are played anew")
        for bot, finding in self.findings.items():
            why = "it could not be tried" if finding == "unknown" else "it does not repeat itself"
            if finding == "erratic" and self._is_unseeded:
                why = "it does not repeat its games of an earlier release"
            if finding not in ("same", "clock"):
                warn(
                    f"bot {bot!r} resumes on its hash alone: {why}, so its play cannot show if it "
                    "has changed"
                )


def _digest(bot: BotRef, executor: TaskExecutor, before: str | None) -> str:
    """A digest of an older kind stays while it fits: its folder may have no moves to check by."""
    game = executor.settings.game
    now = digest_of(bot, game)
    if before and before != now:
        from playout._storage import migrations

        if before in digests_before_output(bot, game) or before in migrations.old_digests(
            bot, game
        ):
            return before
    return now


def _findings(
    executor: TaskExecutor,
    bots: Mapping[str, BotRef],
    past: PastPlay,
    needs_all: bool,
    is_unseeded: bool,
) -> dict[str, str]:
    """With `needs_all`, a bot that no longer loads is an error."""
    noted = {bot.name: past.finding(key) or "" for key, bot in bots.items()}
    found = {name: finding for name, finding in noted.items() if finding in ("erratic", "clock")}
    found |= {bot.name: "clock" for bot in bots.values() if bot.has_own_seconds}
    wanted = {key: bot for key, bot in bots.items() if not (bot.is_built_in or bot.name in found)}
    scripts, is_of_other_games = past.evidence(executor, wanted) if wanted else Evidence()
    rechecks = [(bot, Recheck(some, SECONDS, LEAST_GAMES)) for bot, some in scripts if some]
    for name, one in sorted(check_by_play(executor, rechecks).items()):
        if isinstance(one, Rechecked):
            is_new = noted[name] == "same" and _mostly_differs(one)
            found[name] = "differs" if is_new else one.finding
            was_unseeded = is_unseeded and one.draws and noted[name] != "same"
            if was_unseeded and (is_of_other_games or one.finding == "differs"):
                found[name] = "erratic"
        elif needs_all:
            raise one.error()
        else:
            found[name] = "unknown"
    if not is_of_other_games:
        return found
    # An unsteady bot explains that. If all are steady, one has changed, and none can tell which.
    are_steady = set(found.values()) == {"same"}
    return (
        dict.fromkeys(found, "differs")
        if are_steady
        else {
            name: one if one == "clock" else "erratic"
            for name, one in found.items()
            if one != "same"
        }
    )


def _mostly_differs(rechecked: Rechecked) -> bool:
    """So much that it would have been noticed when the bot was last found to repeat itself."""
    return 2 * sum(map(bool, rechecked.departures)) > len(rechecked.departures)


def _refusal(folder: RunFolder, changed: Mapping[str, str], edited: Sequence[BotRef]) -> InputError:
    remedy = "go back to what has changed, or use another `out`"
    if folder.kind == TOURNAMENT:
        remedy = (
            "to play a bot's games anew, name it in replace= or --replace, or pass replace_changed "
            "or --replace-changed"
        )
    files = {path.absolute(): path for bot in edited for path in option_files(bot)}
    if any(bot.is_program for bot in edited):
        remedy = (
            "keep each version of a program in files of its own, and end the name of a file that "
            f"it writes in .log; {remedy}"
        )
    if files:
        listed = ", ".join(sorted(map(str, files.values())))
        remedy = f"a file that an option names counts too: {listed}; {remedy}"
    return InputError(
        f"{', '.join(map(shown, changed))} changed since the games in {folder.path} were played "
        f"(other {' or '.join(dict.fromkeys(changed.values()))}); {remedy}"
    )
