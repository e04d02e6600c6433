"""Fits a bot's numeric options by CMA-ES, and judges the answer in games of its own."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from playout._base import _core, numbers
from playout._base.messages import check_progress
from playout._base.paths import PathLike
from playout._base.pickling import pickled_as
from playout._bots import resolve
from playout._bots.ref import BotRef
from playout._bots.resolve import Bot, BotLike, Bots
from playout._bots.rosters import pool_of, with_opponents
from playout._execution.executor import TaskExecutor
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.seatings import Block, against_pool, usual_opponent
from playout._execution.runs import running
from playout._execution.settings import settings_of
from playout._model.game import Game
from playout._model.game_ref import game_fields
from playout._model.loading import GameLike, load
from playout._storage.resuming import Resumption
from playout._storage.run_folder import TUNING, opened, seed_in
from playout.arena._compare import comparison_of, named_with_pool
from playout.arena._comparison import Comparison
from playout.arena._statistics import Rule
from playout.errors import InputError
from playout.learn._cma import Optimiser, total
from playout.learn._generations import Generations
from playout.learn._parameters import kept_parameters, parameters_of
from playout.learn._space import Space, by_option
from playout.learn._train import Progress
from playout.learn._trials import Score, Trials

LEAST_GAMES_EACH = 100  # of a candidate, if the budget allows more than one generation
HOPELESS = 0.05  # a win share below which the wins are too few to rank by


@pickled_as("playout:Tuning")
@dataclass(frozen=True, repr=False, kw_only=True)
class Tuning:
    """What `playout.tune` found."""

    game: Game  # with its options
    seed: int  # the same seed gives the same result
    games: int  # that the candidates played
    options: dict[str, Any]  # the numbers and lists that it found, by the keys of the space
    bot: Bot  # with those options
    comparison: Comparison  # of `bot` and the starting bot, each against the opponents
    # A row for each generation: the games so far, its candidates' mean win_share and margin, the
    # spread of its candidates, which is about 1 at first, and the options so far.
    history: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, which `playout tune --json` prints."""
        return game_fields(self.game) | {
            "seed": self.seed,
            "games": self.games,
            "bot": self.bot.name,
            "tuned": self.options,
            "comparison": self.comparison.to_dict(),
            "history": self.history,
        }

    def __repr__(self) -> str:
        found = self.comparison
        low, high = found.gain_interval
        return (
            f"<playout.Tuning of {self.game}: gain {found.gain:+.2%} ({low:+.2%} to {high:+.2%}) "
            f"against {', '.join(found.against) or 'the start'}, {self.games:,} games, "
            f"seed {self.seed}>"
        )


@dataclass(frozen=True)
class _Schedule:
    population: int
    generations: int
    deals: int  # of each generation
    games: int  # of each generation

    @staticmethod
    def of(games: int, size: int, games_per_deal: int) -> _Schedule:
        # Twice the usual population, since the scores are noisy.
        population = 2 * (4 + int(3 * math.log(size)))
        if games < (least := population * games_per_deal):
            raise InputError(f"games must be at least {least:,}, to try each candidate once")
        wanted = games // (population * max(LEAST_GAMES_EACH, games_per_deal))
        generations = max(1, min(wanted, 12 + 4 * size))
        deals = games // (generations * least)
        return _Schedule(population, generations, deals, deals * least)

    def deals_of(self, generation: int) -> range:
        return range(generation * self.deals, (generation + 1) * self.deals)


@again_if_spoiled
def tune(
    game: GameLike,
    bot: BotLike,
    space: Mapping[str, Any],
    against: Bots | None = None,
    games: int | float | str = "200k",
    *,
    seed: int | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Looks for the options under which `bot` wins most against one opponent, or a list of them.

    `space` gives each option a start, which may be a list, or a range such as
    `{"low": 1, "high": 4}`, and the option keeps the type of its default. The usual opponent is
    `greedy`, or `random` in a game that has none, and where three or more seats move at once, since
    copies of `greedy` would tie with each other. The result depends on the seed alone.

    With the folder `out`, the same call goes on where it was stopped. `progress` is called after
    each generation, with the games that are done and the history so far.
    """
    game = load(game)
    check_progress(progress)
    count = numbers.count(games)
    given = resolve.bot(bot)
    space = by_option(space, given)
    history: list[dict[str, Any]] = []
    with opened(out, TUNING) as folder:
        # What a folder goes on with, where a new run would choose otherwise.
        kept = folder.setup.get("kept", {}) if folder else {}
        usual = kept.get("usual_opponent") or usual_opponent(game)
        pool = pool_of(usual if against is None else against)
        final_block = against_pool(game, 2, len(pool))
        settings = settings_of(game, seed_in(folder, seed))
        axes = Space(
            space,
            kept_parameters(given, list(space), game, kept["axes"])
            if kept
            else parameters_of(given, list(space), game, workers, executor),
        )
        start = resolve.bot(given, **axes.starting_options())
        bots = with_opponents([BotRef.of(start, game)], pool, game)
        tuned, *opponents = bots.values()
        schedule = _Schedule.of(count, axes.size, game.players * len(opponents))
        with running(settings, bots.values(), workers, executor) as tasks:
            trials = Trials(tasks, tuned, opponents, kept.get("mixes_pool", True))
            done = Generations(folder, axes, trials, schedule.deals_of)
            if folder:
                facts = {"games": count, "space": axes.to_list(), "bots": list(bots)}
                setup = folder.checked_facts(settings, facts) | {"kept": kept}
                Resumption(folder, tasks, bots, done).begin(setup)
            for row in _evolve(axes, schedule, done, settings.seed):
                history.append(row)
                if progress is not None:
                    progress(row["games"], list(history))
            options = history[-1]["options"]
            best = start._with_options(options)
            both = _with_answer(tuned, best, options, game), tuned
            comparison = _verdict(tasks, named_with_pool(both, opponents, game), final_block, count)
    return Tuning(
        game=game,
        seed=settings.seed,
        games=history[-1]["games"],
        options=dict(options),
        bot=best,
        comparison=comparison,
        history=history,
    )


def _with_answer(start: BotRef, best: Bot, options: Mapping[str, Any], game: Game) -> BotRef:
    """With the bot's code as it was when the run began."""
    if start.is_built_in:
        return BotRef.of(best, game)
    return dataclasses.replace(start, name=best.name, options=options)


def _verdict(
    executor: TaskExecutor, bots: Mapping[str, BotRef], block: Block, budget: int
) -> Comparison:
    """On other deals than the candidates'."""
    seed = _core.deal_key(executor.settings.seed, 0) >> 16  # as short as a drawn one
    deals = block.deals_for(min(20_000, max(200, budget // 10)))
    # The start is no candidate, so it may fail, and that must not cost the whole run.
    return comparison_of(
        executor.with_settings(seed=seed), bots, block, deals, Rule(), needs_sound_bots=False
    )


def _evolve(
    axes: Space, schedule: _Schedule, done: Generations, seed: int
) -> Iterator[dict[str, Any]]:
    """Generations that are done already are told to the optimiser again, and not played."""
    low, high = axes.bounds()
    optimiser = Optimiser(low, high, schedule.population, _core.deal_key(seed, 1) >> 32)
    for generation in range(schedule.generations):
        points, scores = done.scored(generation, optimiser.ask())
        optimiser.tell(points, _ranks(scores))
        win_share, margin = (total(np.array(scores)) / len(scores)).tolist()
        offsets = points - total(points) / len(points)
        yield {
            "generation": generation + 1,
            "games": (generation + 1) * schedule.games,
            "win_share": win_share,
            "margin": margin,
            "spread": math.sqrt(total(total(offsets * offsets)) / points.size),
            "options": axes.options_at(optimiser.mean[None])[0],
        }


def _ranks(scores: Sequence[Score]) -> list[float]:
    """0 is the best. The margin breaks ties, and shows the way to a bot that hardly ever wins."""
    is_hopeless = max(one.win_share for one in scores) < HOPELESS
    merits = [one[::-1] if is_hopeless else tuple(one) for one in scores]
    return [float(sum(other > merit for other in merits)) for merit in merits]
