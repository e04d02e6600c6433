"""`train`: checks what it is given, and keeps the checkpoint."""

from __future__ import annotations

import contextlib
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

from playout._base import numbers
from playout._base.messages import check_progress, shown
from playout._base.paths import PathLike, out_path
from playout._bots.programs.scope import ProgramScope
from playout._bots.resolve import Bots
from playout._model.game import Game
from playout._model.loading import GameLike, load
from playout._model.trained import (
    MAX_GAME_VARIANTS,
    Model,
    as_model,
    file_at,
    read_model,
)
from playout._storage.locks import locked
from playout.errors import BotError, InputError, InputTypeError
from playout.learn._course import (
    DEFAULT_RATE,
    DEFAULT_UNITS,
    Course,
    after_stage,
    resumed,
    untrained,
)
from playout.learn._opponents import Opposition, objective_of, responds_by_policy

Progress: TypeAlias = Callable[[int, list[dict[str, Any]]], object]

MAX_RATE = 1000
REFINING_RATE = 5e-5


def train(
    game: GameLike | Sequence[GameLike],
    games: int | float | str = "100k",
    *,
    against: Bots | None = None,
    objective: str = "win",
    seed: int | None = None,
    out: PathLike | None = None,
    from_model: Model | PathLike | None = None,
    units: int | None = None,
    rate: float | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """Learns a value and a prior, from `games` games of the model against itself.

    With `against`, a bot or a list of them, it learns to beat those instead: it takes one seat, and
    each other seat gets one of them at random. It can then play for `points` as its `objective`.

    The result depends on the seed alone, which is drawn and reported if none is given. A list of
    one game under several options trains one model for them all, on each in turn. The file `out`
    always holds the model so far, and the same call goes on from there. `units` is the size of a
    new network (64), and `rate` that of its first steps (mostly 0.0003). `progress` is called now
    and then with the games that are done and the history so far.
    """
    check_progress(progress)
    thread_count = numbers.threads_or_all(threads)
    parent = None if from_model is None else as_model(from_model, "from_model")
    variants = _variants(game, parent)
    if against is None and objective_of(objective) != "win":
        raise InputError("self-play is for the win; only with against= can it play for points")
    with _locked(out) as path, ProgramScope():
        stored = read_model(path) if path and path.exists() else None
        course = Course(
            variants=variants,
            games=numbers.count(games),
            seed=stored.seed if stored and seed is None else numbers.seed_or_new(seed),
            rate=_usual_rate(variants[0], parent, against) if rate is None else _rate(rate),
            units=_units(units, parent),
            parent=parent,
            threads=thread_count,
            against=None if against is None else Opposition(against, variants, objective),
        )
        return _trained(course, stored, path, progress)


def _trained(
    course: Course, stored: Model | None, path: Path | None, progress: Progress | None
) -> Model:
    model = resumed(stored, course, path) if stored and path else untrained(course, path)
    while (done := model.games - course.games_before) < course.games:
        try:
            model = after_stage(model, done, course, path)
        except BotError as error:
            if path:
                error.add_note(f"{path} holds the model after {done:,} games")
            raise
        if path:
            model.save(path)
        if progress is not None:
            progress(model.games - course.games_before, model.history)
    finished = Model(model._data)  # named by its content, whether it was resumed or not
    finished._bind(course.variants[0])
    return finished


@contextlib.contextmanager
def _locked(out: PathLike | None) -> Iterator[Path | None]:
    """Gives the model's file. That is replaced at each checkpoint, so its lock lies beside it."""
    if out is None:
        yield None
        return
    path = file_at(out_path(out))
    real = path.resolve()
    lock = real.with_name(f".{zlib.crc32(os.fsencode(real.name.casefold())):08x}.lock")
    with locked(lock, f"another training is writing {path}; wait for it, or use another `out`"):
        yield path


def _variants(given: object, parent: Model | None) -> list[Game]:
    listed: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    if not 1 <= len(listed) <= MAX_GAME_VARIANTS:
        raise InputError(f"give from 1 to {MAX_GAME_VARIANTS:,} games, not {len(listed):,}")
    variants = [load(one) for one in listed]
    if len(names := sorted({one.name for one in variants})) > 1:
        raise InputError(f"a model is for one game, not for {' and '.join(names)}")
    if len({one.rules_version for one in variants}) > 1:
        raise InputError(f"a model is for one game, but these have different rules of {names[0]}")
    if parent:
        parent._check_rules(variants[0])
    if any(one.players < 2 for one in variants):
        raise InputError("a model learns to beat its rivals, so it needs two seats or more")
    first_alike = {one: one for one in reversed(variants)}
    return [first_alike[one] for one in variants]


def _usual_rate(game: Game, parent: Model | None, against: Bots | None) -> float:
    """Large steps would cost a good value more than it can learn of its opponents."""
    is_refined = parent and against is not None and not responds_by_policy(game)
    return REFINING_RATE if is_refined else DEFAULT_RATE


def _rate(rate: object) -> float:
    if isinstance(rate, bool) or not isinstance(rate, Real):
        raise InputTypeError(f"rate must be a number, such as {DEFAULT_RATE}, not {shown(rate)}")
    if not (rate > 0 and rate <= MAX_RATE):  # type: ignore[operator]
        raise InputError(f"rate must be above 0 and at most {MAX_RATE:,}, not {shown(rate)}")
    return float(rate)


def _units(units: object, parent: Model | None) -> int:
    usual = parent._network.units if parent else DEFAULT_UNITS
    wanted = usual if units is None else numbers.whole(units, "units", 1, 2**30)
    if parent and wanted != usual:
        raise InputError(f"{parent.__name__} has {usual} units, and keeps them; leave units out")
    return wanted
