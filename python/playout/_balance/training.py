"""Trains the bots of some variants, a few stages at a time."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, TypeAlias

from playout._balance.experiments import Failure
from playout._balance.ladder import PUPILS, RANDOM
from playout._balance.variant import Variant
from playout._base import _core
from playout._base.text import file_stem
from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._execution.host import Host
from playout._execution.task import Attempt, Task
from playout._model.game_ref import GameRef
from playout._model.trained import Model, read_model
from playout.errors import RulesError
from playout.learn._course import (
    DEFAULT_RATE,
    DEFAULT_UNITS,
    STAGE,
    Course,
    after_stage,
    resumed,
    untrained,
)

Pupil: TypeAlias = tuple[Variant, str]

USEFUL_THREADS = 4  # for one model
TASKS_OF_COURSE = 16
MOST_STAGES = 64  # in one task


@dataclass(frozen=True)
class TrainingTask(Task[Model | Failure]):
    """Its one bot is `random`, and does not play."""

    course: Course
    model: Model

    def do(self, host: Host, attempt: Attempt) -> Model | Failure:
        course, model = dataclasses.replace(self.course, threads=host.threads), self.model
        try:
            for _ in range(min(MOST_STAGES, 1 + course.games // (STAGE * TASKS_OF_COURSE))):
                if model.games < course.games:
                    model = after_stage(model, model.games, course, None)
                if host.progress:
                    host.progress(0)
        except RulesError as error:
            return Failure.of(error)
        return model


class _OneOfMany(TrainingTask):
    prefers_caller: ClassVar[bool] = False


def games_of(pupil: str, training: int) -> int:
    return max(1, training // PUPILS[pupil])


def trained(
    executor: TaskExecutor,
    pupils: Iterable[Pupil],
    training: int,
    folder: Path | None,
    on_games: Callable[[Variant, int], object],
) -> dict[Pupil, Model]:
    """A variant whose rules fail gets its `failure`. The `folder` keeps the checkpoints."""
    seed = executor.settings.seed
    courses = {one: _course(one, training, seed) for one in pupils}
    models = {one: _so_far(course, _path(one, folder)) for one, course in courses.items()}
    for (variant, _), model in models.items():
        on_games(variant, model.games)
    is_wide = executor.workers > USEFUL_THREADS and len({variant for variant, _ in courses}) > 1
    kind = _OneOfMany if is_wide else TrainingTask

    def task_of(pupil: Pupil) -> TrainingTask:
        game = pupil[0].game
        settings = dataclasses.replace(executor.settings, game_ref=GameRef.of(game))
        return kind(settings, (BotRef.of(RANDOM, game),), courses[pupil], models[pupil])

    while due := [
        one for one in courses if models[one].games < courses[one].games and not one[0].failure
    ]:
        outcomes = executor.run(map(task_of, due), in_order=True)
        for pupil, (_, outcome) in zip(due, outcomes, strict=True):
            variant = pupil[0]
            if isinstance(outcome, Failure):
                variant.failure = variant.failure or outcome
                continue
            if path := _path(pupil, folder):
                path.parent.mkdir(exist_ok=True)
                outcome.save(path)
            on_games(variant, outcome.games - models[pupil].games)
            models[pupil] = outcome
    return models


def _course(pupil: Pupil, training: int, seed: int) -> Course:
    variant, name = pupil
    own_seed = _core.deal_key(seed, PUPILS[name]) >> 16  # as short as a drawn one
    games = games_of(name, training)
    return Course([variant.game], games, own_seed, DEFAULT_RATE, DEFAULT_UNITS, None, 1, checks=0)


def _path(pupil: Pupil, folder: Path | None) -> Path | None:
    variant, name = pupil
    return (
        folder and folder / "models" / f"{file_stem(f'{name} {variant.game} {variant.key}')}.model"
    )


def _so_far(course: Course, path: Path | None) -> Model:
    if path is None or not path.exists():
        return untrained(course, None)
    model = resumed(read_model(path), course, path)
    model._bind(course.variants[0])
    return model
