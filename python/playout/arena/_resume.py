"""Takes up the work that a tournament's or a comparison's folder has."""

from __future__ import annotations

import functools
from collections.abc import Collection, Mapping, Sequence, Set
from typing import Any

from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._execution.play.seatings import Block
from playout._storage.completed import CompletedWork
from playout._storage.resuming import Resumption
from playout._storage.run_folder import TOURNAMENT, RunFolder
from playout.errors import InputError


def resume(
    folder: RunFolder | None,
    executor: TaskExecutor,
    bots: Mapping[str, BotRef],
    block: Block,
    steps: Sequence[range],
    facts: Mapping[str, Any],
    games: int | None = None,
    replace: Collection[str] = (),
    replace_changed: bool = False,
) -> CompletedWork:
    """Refuses a run that does not continue the folder's, before it changes anything.

    The last three arguments are a tournament's.
    """
    # A comparison draws its verdict at the end of a step, so later games must not be summed there.
    is_tournament = folder is not None and folder.kind == TOURNAMENT
    read = functools.partial(
        CompletedWork, executor.settings, block, steps, folder, may_span=is_tournament
    )
    if folder is None:
        return read()
    setup = folder.checked_facts(executor.settings, facts)
    completed = read(replace)
    resumption = Resumption(folder, executor, bots, completed, replace, replace_changed)
    if is_tournament:
        _check_no_more_than(folder, steps[-1].stop, resumption.dropped)
        setup["games"] = games
    resumption.begin(setup)
    completed = read() if resumption.dropped else completed
    completed.sweep_parts()
    completed.note_findings({k: v for k, v in resumption.findings.items() if v != "unknown"})
    return completed


def _check_no_more_than(folder: RunFolder, deals: int, dropped: Set[str]) -> None:
    """A tournament's sums cannot be cut back to fewer deals."""
    for entry in folder.journal.entries():
        is_kept = entry["kind"] == "games" and dropped.isdisjoint(entry["bots"])
        if is_kept and entry["deals"][1] > deals:
            raise InputError(
                f"{folder.path} has more games of a pairing than are asked for; ask for "
                f"{folder.setup.get('games')} or more, or use another `out`"
            )
