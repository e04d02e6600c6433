"""Why does a bot lose? It plays, and a judge values the alternatives to each of its moves."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor

from playout._base import numbers
from playout._base.messages import check_progress
from playout._bots.ref import BotRef
from playout._bots.resolve import BotLike, Bots
from playout._bots.rosters import pool_of
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.seatings import against_pool, usual_opponent
from playout._execution.runs import running
from playout._execution.settings import settings_of, workers_if_asked
from playout._model.loading import GameLike, load
from playout._run.advise import given_or_strongest
from playout._run.review_tasks import ReviewTask, Suspect, worst_of
from playout.arena._losses import Losses
from playout.arena._mistakes import confirmed
from playout.arena._review_results import Review
from playout.arena._statistics import Shares

MAX_EFFORT = 1000


@again_if_spoiled
def review(
    game: GameLike,
    bot: BotLike,
    against: Bots | None = None,
    games: int | float | str = 200,
    *,
    judge: BotLike | None = None,
    effort: int = 1,
    seed: int | None = None,
    threads: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """Finds the win share that a bot's moves lose, by kind and by stage, and its worst moves.

    The bot takes each seat of each deal, among opponents drawn from `against`: by default `greedy`,
    or `random` where three or more seats move at once. The judge is the game's strongest bot unless
    given, and sees only what the seat saw. `effort` multiplies the samples by which it measures a
    loss. `progress` gets the games done, and their total. The games are played and judged in this
    process, unless you ask for `workers` processes or give an `executor`.
    """
    game = load(game)
    check_progress(progress)
    pool = pool_of(usual_opponent(game) if against is None else against)
    block = against_pool(game, 1, len(pool))
    deals = block.deals_for(numbers.count(games))
    effort = numbers.whole(effort, "effort", 1, MAX_EFFORT)
    place = workers_if_asked(workers, executor), executor, numbers.threads_or_all(threads)
    settings = settings_of(game, seed)
    bots = tuple(BotRef.of(one, game) for one in (bot, *pool, given_or_strongest(judge, game)))
    losses, suspects = Losses(game), list[Suspect]()
    with running(settings, bots, *place) as tasks:
        whole = ReviewTask(settings, bots, range(deals), block, effort)
        for task, some in tasks.play([whole], in_order=True):
            losses.add(some)
            suspects = worst_of([*suspects, *some.suspects])
            if progress is not None:
                progress(task.deals.stop * len(block), deals * len(block))
        worst = confirmed(tasks, whole, suspects)
    shares = Shares.of(losses.won, len(block))
    loss, interval = losses.per_game()
    return Review(
        game=game,
        bot=bots[0].name,
        against=tuple(one.name for one in bots[1:-1]),
        judge=bots[-1].name,
        seed=settings.seed,
        games=shares.blocks * len(block),
        moves=losses.moves,
        win_share=shares.mean,
        win_share_interval=shares.interval(),
        loss_per_game=loss,
        loss_interval=interval,
        losses=losses.rows(),
        worst=worst,
    )
