"""Self-play, in stages. After each, all that is needed to go on is in one model: the checkpoint."""

from __future__ import annotations

import contextlib
import math
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from playout._base import _core, numbers
from playout._base.messages import check_progress, shown
from playout._base.paths import PathLike, out_path
from playout._bots.resolve import BotLike, player_for
from playout._execution.play.lineup import Seating
from playout._execution.play.seatings import usual_opponent
from playout._execution.play.table import Table
from playout._model import model_file
from playout._model.game import Game
from playout._model.loading import GameLike, load
from playout._model.trained import (
    MAX_GAME_VARIANTS,
    Model,
    as_model,
    file_at,
    model_of,
    read_model,
    rules_facts,
)
from playout._storage.locks import locked
from playout._storage.run_folder import check_same_facts
from playout.arena._statistics import Shares
from playout.errors import InputError, InputTypeError

Progress: TypeAlias = Callable[[int, list[dict[str, Any]]], object]

DEFAULT_RATE = 3e-4
DEFAULT_UNITS = 64
MAX_RATE = 1000
STAGE = 1024  # games
CHECKS = 10
MOST_CHECK_GAMES = 2000
POLICY_GAMES = 2048  # teach a new policy to be of use
LONG_COURSE = 50_000  # games, in which it can as well learn that on the way


@dataclass(frozen=True)
class _Course:
    variants: list[Game]
    games: int
    seed: int
    rate: float
    units: int
    parent: Model | None
    threads: int

    def facts(self) -> dict[str, Any]:
        """All that has a bearing on the result."""
        known = list(dict.fromkeys(self.variants))
        return {
            **rules_facts(known[0]),
            "options": known[0].options,
            "other options": [one.options for one in known[1:]],
            "turns of the options": [known.index(one) for one in self.variants],
            "games": self.games,
            "seed": self.seed,
            "rate": self.rate,
            "units": self.units,
            "from_model": self.parent and self.parent._digest,
        }

    @property
    def games_before(self) -> int:
        return self.parent.games if self.parent else 0

    def network_from(self, older: Model | None, done: int = 0) -> _core.Network:
        """With all of today's inputs and a policy, which an older model may lack."""
        known = older._network if older else None
        network = _core.new_network(self.variants[0]._engine, self.units, self.seed, known)
        if known is None or known.policy_outputs or self.games - done >= LONG_COURSE:
            return network
        return self._with_taught_policy(network)

    def _with_taught_policy(self, network: _core.Network) -> _core.Network:
        """A policy that knows nothing would hide the best moves from a value that knows much."""
        weights = network.weights()
        taught, _, _ = _core.train_stage(
            [one._engine for one in self.variants],
            network,
            np.zeros(len(weights), np.float32),
            self.seed,
            0,
            POLICY_GAMES,
            POLICY_GAMES,
            DEFAULT_RATE,
            self.threads,
        )
        policy = network.policy_inputs, network.policy_outputs
        weights[-sum(policy) :] = taught.weights()[-sum(policy) :]
        return _core.network(network.inputs, network.units, *policy, weights)

    def model(
        self, network: _core.Network, squares: Any, done: int, history: list[dict[str, Any]]
    ) -> Model:
        facts = {"games": self.games_before + done, "seed": self.seed, "history": history}
        seen = [*self.variants, *(self.parent.trained_on if self.parent else ())]
        kept = squares if done < self.games else None
        variants = list(dict.fromkeys(seen))[:MAX_GAME_VARIANTS]
        return model_of(network, variants, facts | {"plan": self.facts()}, kept)


def train(
    game: GameLike | Sequence[GameLike],
    games: int | float | str = "100k",
    *,
    seed: int | None = None,
    out: PathLike | None = None,
    from_model: Model | PathLike | None = None,
    units: int | None = None,
    rate: float | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Model:
    """Learns a value and a prior, from `games` games of the model against itself.

    The result depends on the seed alone, which is drawn and reported if none is given. A list of
    one game under several options trains one model for them all, on each in turn. The file `out`
    always holds the model so far, and the same call goes on from there. `units` is the size of a
    new network (64), and `rate` that of its first steps (0.0003). `progress` is called now and then
    with the games that are done and the history so far.
    """
    check_progress(progress)
    thread_count = numbers.threads_or_all(threads)
    parent = None if from_model is None else as_model(from_model, "from_model")
    with _locked(out) as path:
        stored = read_model(path) if path and path.exists() else None
        course = _Course(
            variants=_variants(game, parent),
            games=numbers.count(games),
            seed=stored.seed if stored and seed is None else numbers.seed_or_new(seed),
            rate=DEFAULT_RATE if rate is None else _rate(rate),
            units=_units(units, parent),
            parent=parent,
            threads=thread_count,
        )
        model = _resumed(stored, course, path) if stored and path else _untrained(course, path)
        while (done := model.games - course.games_before) < course.games:
            model = _after_stage(model, done, course, path)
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
    return variants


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


def _untrained(course: _Course, path: Path | None) -> Model:
    network = course.network_from(course.parent)
    history = course.parent.history if course.parent else []
    model = course.model(network, np.zeros(len(network.weights()), np.float32), 0, history)
    if path:
        model.save(path)
    return model


def _resumed(stored: Model, course: _Course, path: Path) -> Model:
    plan = stored._facts.get("plan")
    check_same_facts(path, plan if isinstance(plan, dict) else {}, course.facts())
    done, squares = stored.games - course.games_before, stored._mean_squares
    is_sound = len(squares) == len(stored._network.weights()) and (squares >= 0).all()
    if done != course.games and not (0 <= done < course.games and is_sound):
        raise model_file.damaged(str(path), "training cannot go on from it")
    if done == course.games or stored._network.policy_outputs:
        return stored
    # The rows have moved, so each starts from the typical size of a step.
    network = course.network_from(stored, done)
    typical = np.full(len(network.weights()), squares.mean(), np.float32)
    return course.model(network, typical, done, stored.history)


def _after_stage(model: Model, done: int, course: _Course, path: Path | None) -> Model:
    end = min(done + STAGE, course.games)
    engines = [one._engine for one in course.variants]
    # Under the seed of its parent, it must not meet that one's games again.
    seed = _core.deal_key(course.seed, course.games_before)
    network, squares, error = _core.train_stage(
        engines,
        model._network,
        model._mean_squares,
        seed,
        done,
        end,
        course.games,
        course.rate,
        course.threads,
    )
    if not math.isfinite(error):
        kept = f"; {path} holds the last good checkpoint" if path else ""
        raise InputError(
            f"training diverged after {done:,} games, at rate={course.rate:g}{kept}; "
            f"begin again with a lower rate, such as {min(course.rate / 10, DEFAULT_RATE):g}"
        )
    later = course.model(network, squares, end, model.history)
    if end * CHECKS // course.games == done * CHECKS // course.games:
        return later
    row = _check(later, course) | {"error": math.sqrt(error)}
    return course.model(network, squares, end, [*model.history, row])


def _check(model: Model, course: _Course) -> dict[str, Any]:
    """On deals of its own. Nothing is chosen by the result."""
    game = course.variants[0]
    opponent = usual_opponent(game)
    games = min(MOST_CHECK_GAMES, max(100, course.games // 20))
    shares = share_among(game, model.bot, opponent, games, course.seed, course.threads)
    low, high = shares.interval()
    found = {"win_share": shares.mean, "low": low, "high": high}
    return {"games": model.games, "opponent": opponent, **found}


def share_among(
    game: Game, bot: BotLike, opponent: BotLike, games: int, seed: int, threads: int
) -> Shares:
    """Of one `bot`, which takes each seat of a deal in turn, among copies of `opponent`."""
    seats = range(game.players)
    seatings = [Seating(tuple(int(one != own) for one in seats)) for own in seats]
    table = Table(game, [player_for(bot, game), player_for(opponent, game)], seatings)
    totals = table.play(seed, range(games // game.players), threads)
    return Shares.of(totals.block_shares, game.players)
