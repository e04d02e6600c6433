"""Is a game balanced? For each variant, bots are trained, and then play some experiments."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from typing import Any

from playout._balance.budget import MAX_GAMES, MAX_TRAINING, Budget, budget_of
from playout._balance.experiments import Failure
from playout._balance.figures import figures_of
from playout._balance.findings import findings_of, notes_on
from playout._balance.grid import grid_of
from playout._balance.ladder import GREEDY, Ladder, ladder_of, named_bots
from playout._balance.ledger import Ledger, begin_folder
from playout._balance.schedule import Schedule
from playout._balance.study import Study
from playout._balance.variant import Variant
from playout._base import numbers
from playout._base.messages import check_progress
from playout._base.paths import PathLike
from playout._bots.built_in import info_of
from playout._bots.ref import BotRef
from playout._bots.resolve import Bot, BotLike, Bots
from playout._execution.executor import checked_workers
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.runs import running
from playout._execution.settings import settings_of
from playout._model.game import Game
from playout._model.game_ref import GameRef
from playout._model.loading import GameLike, load
from playout._model.record import MAX_MOVES, record_of
from playout._storage.run_folder import STUDY, opened, seed_in
from playout.arena._results import Highlight
from playout.errors import RulesError

# Of the specimens, in the order of cpp/run/census.hpp.
HIGHLIGHTS = "first game", "longest game", "widest margin", "greatest comeback"


@again_if_spoiled
def balance(
    game: GameLike,
    vary: Mapping[str, Any] | None = None,
    *,
    bots: Bots | Mapping[str, BotLike] | None = None,
    games: int | float | str | None = None,
    training: int | float | str | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Study:
    """Looks for flaws in a game: an unfair seat, too much luck, a runaway leader, useless actions.

    `vary` gives some options a list of values each, and every combination is a variant. In each, a
    weak and a strong bot play `games` games against themselves, and further experiments. The strong
    one is trained for that variant, by `training` games. Both numbers are the same for all
    variants, and by default suit the game's size. `bots` gives other bots, from the weak one to the
    strong one; "trained" may be among them. The result depends on the seed alone.

    With the folder `out`, the same call goes on where it was stopped, and a call with more variants
    plays only those. `progress` gets the steps of work that are done, and their total.
    """
    game = load(game)
    check_progress(progress)
    checked_workers(workers, executor)
    variants = [Variant(*one) for one in grid_of(game, vary).items()]
    named = named_bots(bots)
    games = None if games is None else numbers.count(games, most=MAX_GAMES)
    training = None if training is None else numbers.count(training, "training", most=MAX_TRAINING)
    with opened(out, STUDY) as folder:
        settings = settings_of(game, seed_in(folder, seed))
        refs = _Refs()
        for variant in variants:
            try:
                refs.of(variant, {name: one for name, one in named.items() if one})
                variant.survey()
            except RulesError as error:
                variant.failure = Failure.of(error)
        sound = [one for one in variants if not one.failure]
        ladder = ladder_of(
            named,
            has_greedy=GREEDY in game.bots,
            moves_at_once=any(one.moves_at_once for one in sound),
            can_learn=all(one.work for one in sound),
        )
        work = sum(one.work for one in sound) / max(1, len(sound))
        budget = budget_of(game, work, games, training, folder.setup if folder else {})
        by_variant = {one: refs.of(one, ladder.given) for one in sound}
        if sound:
            first = by_variant[sound[0]]
            in_first = dataclasses.replace(settings, game_ref=GameRef.of(sound[0].game))
            with running(in_first, first.values(), workers, executor) as tasks:
                if folder:
                    facts = _facts(game, ladder, budget)
                    begin_folder(folder, tasks, first, folder.checked_facts(settings, facts))
                ledger = Ledger(folder.journal if folder else None, sound)
                path = folder.path if folder else None
                Schedule(tasks, ladder, by_variant, budget, ledger, path, progress).run(sound)
    sound = [one for one in variants if not one.failure]
    return Study(
        game=game,
        variants=[one.options for one in variants],
        bots=tuple(ladder.bots),
        weak=ladder.weak,
        strong=ladder.strong,
        seed=settings.seed,
        games=budget.games,
        training=budget.training if work and ladder.has_judge else 0,
        findings=findings_of(variants, ladder),
        notes=list(notes_on(sound, ladder, budget)),
        highlights=[each for one in sound for each in _highlights(one, ladder, settings.seed)],
        _games=[one.game for one in variants],
        _figures=[{} if one.failure else figures_of(one, ladder) for one in variants],
    )


class _Refs:
    """A built-in bot is made ready for each variant, and a user's code is fixed only once."""

    def __init__(self) -> None:
        self._made: dict[tuple[str, Variant | None], BotRef] = {}

    def of(self, variant: Variant, bots: Mapping[str, Bot]) -> dict[str, BotRef]:
        refs = {}
        for name, one in bots.items():
            key = name, variant if one._is_built_in else None
            if key not in self._made:
                self._made[key] = BotRef.of(one, variant.game, name)
            refs[name] = self._made[key]
        return refs


def _facts(game: Game, ladder: Ladder, budget: Budget) -> dict[str, Any]:
    """All that has a bearing on the figures of a variant, besides its options and the seed."""
    bots = {"bots": list(ladder.bots), "weak bot": ladder.weak}
    return bots | budget._asdict() | {"version of learned": info_of("learned", game)["version"]}


def _highlights(variant: Variant, ladder: Ladder, seed: int) -> Iterator[Highlight]:
    game, bot = variant.game, ladder.strong
    seats = [bot] * game.players, [None] * game.players
    for title, one in zip(HIGHLIGHTS, variant.self_play(bot).specimens, strict=True):
        is_notable = one.merit > 0 or title == HIGHLIGHTS[0]
        if is_notable and len(one.moves) <= MAX_MOVES:
            record = record_of(game, *seats, seed, one.deal, 0, one.moves)
            yield Highlight(bot=bot, title=title, record=record)
