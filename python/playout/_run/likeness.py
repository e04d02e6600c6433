"""Makes sure that a worker which loads a bot anew has the very bot that the caller has."""

from __future__ import annotations

import contextlib
import dataclasses
import io
import warnings

import numpy as np

from playout._base.paths import kept_directory
from playout._execution.executor import Runner
from playout._execution.host import Host
from playout._execution.play.scripts import Recheck, Rechecked, Script, ScriptSample
from playout._execution.workers.heartbeat import Heartbeat
from playout._run.conduct import SPARRING_GAMES, spar, sparring_job
from playout.errors import InputError


def check_likeness(runner: Runner, stacklevel: int = 3) -> None:
    """Runs a bot's code in this process only if the caller has done so already."""
    doubtful = [
        name
        for name, one in runner.entrants.items()
        if one.obstacle is not None or (one.snapshot and one.snapshot.is_imported)
    ]
    sample = ScriptSample(runner.settings.seed)
    for name in sorted(spar(runner, [] if runner.is_inline else doubtful, sample)):
        obstacle = runner.entrants[name].obstacle
        why = "" if obstacle is None else f", since they cannot be sent ({obstacle})"
        if _differs_here(runner, name, sample.of(name)):
            raise InputError(
                f"the bot {name!r} plays differently in a worker, which imports its modules "
                f"anew{why}, than here, where they were changed or their files were edited since; "
                "give it its settings as options, import it again, or pass workers=0"
            )
        if obstacle is not None:
            warnings.warn(
                f"bot {name!r} gets its modules from their files{why}; a few games show no "
                "difference, but what was changed in them since their import does not reach it",
                stacklevel=stacklevel,
            )


def _differs_here(runner: Runner, name: str, scripts: list[Script]) -> bool:
    job = sparring_job(runner, name, range(0))
    wanted = Recheck(scripts, least=SPARRING_GAMES)
    job = dataclasses.replace(job, sides=(runner.given[name], job.sides[1]), recheck=wanted)
    with (
        kept_directory(),
        np.errstate(all="warn"),
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        result = Host(Heartbeat()).do_alone(job)
    return isinstance(result, Rechecked) and result.finding == "differs"
