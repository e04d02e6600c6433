"""Takes up the work in a run's folder, unless a bot is no longer the one that did it."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from playout._base.messages import shown
from playout._base.paths import PathLike, path_of
from playout._bots.entrants import Entrant
from playout._bots.identity import identity_of
from playout._execution.executor import Runner
from playout._execution.play.scripts import Recheck, Rechecked
from playout._execution.play.seatings import Block
from playout._execution.settings import RunSettings
from playout._run.conduct import PROBLEMS, examine
from playout._run.journal.arena import ArenaJournal
from playout._run.likeness import check_likeness
from playout._storage.completed import CompletedWork, rounds
from playout._storage.run_folder import FolderKind
from playout.arena._comparison import game_fields
from playout.errors import InputError

# Each bot is given this many of its games again, and then more for this long.
LEAST_GAMES = 32
SECONDS = 2.0


@contextlib.contextmanager
def opened(
    kind: FolderKind,
    out: PathLike | None,
    settings: RunSettings,
    given_seed: object,
    entrants: Mapping[str, Entrant],
    workers: object,
    executor: object,
) -> Iterator[tuple[Runner, ArenaJournal | None]]:
    """Without a given seed, a folder that was begun supplies its own."""
    journal = None if out is None else ArenaJournal(path_of(out).absolute(), kind)
    folder = journal.folder if journal else None
    with (
        Runner(settings, entrants, workers, executor, folder) as runner,
        journal.locked() if journal else contextlib.nullcontext(),
    ):
        if journal and given_seed is None and (setup := journal.setup()):
            runner.settings = dataclasses.replace(settings, seed=setup["seed"])
        check_likeness(runner, stacklevel=5)
        yield runner, journal


def resume_tournament(
    journal: ArenaJournal | None,
    runner: Runner,
    block: Block,
    deals: int,
    games: int,
    facts: Mapping[str, Any],
    replace: Collection[str],
    replace_changed: bool,
) -> CompletedWork:
    """Refuses a run that does not continue the folder's, before it changes anything."""
    read = functools.partial(CompletedWork, runner.settings, block, rounds(deals), journal)
    if journal is None:
        return read()
    setup = journal.setup_like(_common_facts(runner) | dict(facts))
    survey = _Survey(runner, setup, read(replace), of_state=setup["format"] == 1)
    if survey.changed and not replace_changed:
        raise survey.refusal(
            journal,
            "to play a bot's games anew, name it in replace= or --replace, or pass replace_changed "
            "or --replace-changed",
        )
    dropped = {*replace, *survey.edited, *survey.changed}
    journal.check_no_more_than(setup, deals, dropped)
    journal.begin(setup | {"games": games}, survey.hashes, dropped)
    return survey.conclude(read)


def resume_comparison(
    journal: ArenaJournal | None, runner: Runner, block: Block, steps: Sequence[range]
) -> CompletedWork:
    """A verdict is drawn at the end of a step, so games past that must not be summed with it."""
    read = functools.partial(CompletedWork, runner.settings, block, steps, journal, may_span=False)
    if journal is None:
        return read()
    names = list(runner.entrants)
    setup = journal.setup_like(
        _common_facts(runner) | {"compared": names[:2], "against": names[2:]}
    )
    survey = _Survey(runner, setup, read(), of_state=False)
    if survey.changed:
        raise survey.refusal(journal, "use another `out`")
    journal.begin(setup, survey.hashes, survey.edited)
    return survey.conclude(read)


def _common_facts(runner: Runner) -> dict[str, Any]:
    return game_fields(runner.settings.game) | {"seed": runner.settings.seed}


class _Survey:
    """Which bots are not those that the folder knows: by their hash, or by their play."""

    def __init__(
        self, runner: Runner, setup: Mapping[str, Any], completed: CompletedWork, of_state: bool
    ) -> None:
        self.hashes = {
            name: identity_of(entrant, runner.settings.game, of_state=of_state)
            for name, entrant in runner.given.items()
        }
        self.edited = {
            name for name, now in self.hashes.items() if setup["bots"].get(name, now) != now
        }
        kept = [name for name in self.hashes if name in completed.bots - self.edited]
        self._completed = completed
        self._findings = _findings(runner, completed, kept)
        self.changed = dict.fromkeys(sorted(self.edited & completed.bots), "code or options")
        self.changed |= {name: "moves" for name in kept if self._findings.get(name) == "differs"}

    def refusal(self, journal: ArenaJournal, remedy: str) -> InputError:
        return InputError(
            f"{', '.join(map(shown, self.changed))} changed since the games in {journal.folder} "
            f"were played (other {' or '.join(dict.fromkeys(self.changed.values()))}); {remedy}"
        )

    def conclude(self, read: Callable[[], CompletedWork]) -> CompletedWork:
        """Once the journal has dropped the games of the bots that have changed."""
        completed = read() if self.edited or self.changed else self._completed
        completed.sweep()
        for name in self.changed:
            _warn(f"bot {name!r} has changed, so its games are played anew")
        for name, finding in self._findings.items():
            if name not in self.changed and finding != "same":
                _warn(
                    f"bot {name!r} resumes on its hash alone: "
                    "its play cannot show if it has changed"
                )
            if name not in self.changed and finding != "unknown":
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
    warnings.warn(message, stacklevel=5)
