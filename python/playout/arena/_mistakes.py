"""A review's worst moves. Those that a judge blames most are often its own errors, so each is
played out: first to choose among them, and then anew, since a choice flatters what it picks."""

from __future__ import annotations

import math
from collections.abc import Sequence

from playout._execution.executor import TaskExecutor
from playout._execution.settings import RunSettings
from playout._run.judging import CHOSEN, LOSS_UNITS, PLAYED, PlayedOut
from playout._run.review_tasks import PlayOutTask, ReviewTask, Suspect
from playout.arena._losses import kinds_of
from playout.arena._review_results import Mistake
from playout.arena._skewed import PowerSums

WORST = 10
PLAYOUTS_BY_ROOT = 8  # of the games, so that a long review spends an ever smaller part on them
MOST_PLAYOUTS = {"expert": 400, "mcts": 400}
MOST_FOR_QUICK_JUDGES = 48  # more would take longer than all their judging
TRIAL_PART = 4  # the choice gets this part as many


def confirmed(
    executor: TaskExecutor, review: ReviewTask, suspects: Sequence[Suspect]
) -> list[Mistake]:
    """The costliest first."""

    def played_out(some: Sequence[Suspect], playouts: range) -> list[tuple[Suspect, PlayedOut]]:
        tasks = (PlayOutTask(review.settings, review.bots[-1:], one, playouts) for one in some)
        return [(task.suspect, found) for task, found in executor.run(tasks, in_order=True)]

    count = _playouts_for(review)
    trials = played_out(suspects, range(count, count + count // TRIAL_PART))
    # A few playouts are too noisy to rank by, so they only bring down what the judge has said.
    ranked = sorted(
        (max(one.least_gain, -found.verdict.loss - found.verdict.error), one)
        for one, found in trials
        if found.verdict.loss > 0
    )
    finals = played_out([one for _, one in ranked[:WORST]], range(count))
    mistakes = [
        _mistake(review.settings, suspect, found, [*trials, *finals])
        for suspect, found in finals
        if found.verdict.loss > 0
    ]
    return sorted(mistakes, key=lambda one: -one.loss)


def _playouts_for(review: ReviewTask) -> int:
    games = len(review.deals) * len(review.block)
    most = MOST_PLAYOUTS.get(review.bots[-1].name.partition(":")[0], MOST_FOR_QUICK_JUDGES)
    return min(most, math.ceil(PLAYOUTS_BY_ROOT * math.sqrt(games))) * review.effort


def _interval_of(found: PlayedOut) -> tuple[float, float]:
    if len(found.losses) == 0:
        return found.verdict.loss, found.verdict.loss
    low, high = PowerSums.of(found.losses).interval(-LOSS_UNITS, LOSS_UNITS)
    return max(-1.0, low / LOSS_UNITS), min(1.0, high / LOSS_UNITS)


def _mistake(
    settings: RunSettings,
    suspect: Suspect,
    found: PlayedOut,
    all_found: Sequence[tuple[Suspect, PlayedOut]],
) -> Mistake:
    game, verdict = settings.game, found.verdict
    played, better = verdict.actions[PLAYED], verdict.actions[CHOSEN]
    of_its_game = suspect.verdicts | {
        other.step: one.verdict
        for other, one in all_found
        if (other.index, other.seat) == (suspect.index, suspect.seat)
    }
    return Mistake(
        record=suspect.record(settings),
        step=suspect.step,
        seat=suspect.seat,
        action=played,
        name=game.action_name(played),
        kind=kinds_of(game)[played],
        better_action=better,
        better_name=game.action_name(better),
        win_share=verdict.win_shares[CHOSEN],
        loss=verdict.loss,
        interval=_interval_of(found),
        _verdicts=tuple(map(tuple, of_its_game.values())),
    )
