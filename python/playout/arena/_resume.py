"""Takes up the work in a tournament's folder, unless a bot is no longer the one that did it."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Mapping
from typing import Any

from playout._base.errors import InputError, shown
from playout._bots.identity import identity_of
from playout._run.conduct import PROBLEMS, examine
from playout._run.journal.completed import CompletedWork
from playout._run.journal.tournament import TournamentJournal
from playout._run.scripts import Recheck, Rechecked
from playout._run.workers.runner import Runner

# Each bot is given this many of its games again, and then more for this long.
LEAST_GAMES = 32
SECONDS = 2.0


def resume(
    journal: TournamentJournal,
    runner: Runner,
    facts: Mapping[str, Any],
    games: int,
    replace: Collection[str],
    replace_changed: bool,
) -> CompletedWork:
    """Refuses a run that does not continue the folder's, before it changes anything."""
    game = runner.settings.game
    before = journal.setup_like(facts)
    hashes = {
        name: identity_of(entrant, game, of_state=before["format"] == 1)
        for name, entrant in runner.given.items()
    }
    completed = CompletedWork(game, journal, without=replace)
    edited = {name for name, now in hashes.items() if before["bots"].get(name, now) != now}
    kept = [name for name in hashes if name in completed.bots and name not in edited]
    findings = _findings(runner, completed, kept)
    changed = dict.fromkeys(sorted(edited & completed.bots), "code or options")
    changed |= {name: "moves" for name in kept if findings.get(name) == "differs"}
    if changed and not replace_changed:
        raise InputError(
            f"{', '.join(map(shown, changed))} changed since the games in {journal.folder} were "
            f"played (other {' or '.join(dict.fromkeys(changed.values()))}); to play a bot's games "
            "anew, name it in replace= or --replace, or pass replace_changed or --replace-changed"
        )
    journal.begin(before, games, hashes, {*replace, *edited, *changed})
    if edited or changed:
        completed = CompletedWork(game, journal)
    completed.sweep()
    for name in changed:
        _warn(f"bot {name!r} has changed, so its games are played anew")
    for name, finding in findings.items():
        if name not in changed and finding != "same":
            _warn(f"bot {name!r} resumes on its hash alone: its play cannot show if it has changed")
        if name not in changed and finding != "unknown":
            completed.note_conduct(name, finding)
    return completed


def _findings(runner: Runner, completed: CompletedWork, bots: list[str]) -> dict[str, str]:
    noted = {name: completed.conduct(name) for name in bots}
    unsteady = {name: finding for name, finding in noted.items() if finding and finding in PROBLEMS}
    wanted = {
        name: Recheck(scripts, SECONDS, LEAST_GAMES)
        for name in bots
        if not runner.entrants[name].is_built_in and name not in unsteady
        if (scripts := completed.scripts.of(name))
    }
    return unsteady | {
        name: "differs" if noted[name] == "same" and _mostly_differs(one) else one.finding
        for name, one in sorted(examine(runner, wanted).items())
    }


def _mostly_differs(rechecked: Rechecked) -> bool:
    """So much that it would have been noticed when the bot was last found to repeat itself."""
    return 2 * sum(map(bool, rechecked.departures)) > len(rechecked.departures)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=4)
