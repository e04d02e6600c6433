"""Each kind of run, in this process and on one thread, beside the native loop of its games."""

import functools
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import playout
from bench.sweep.case import GAMES, Case, Pair, Work, in_a_folder, lazily, spec_of

STARTER = Path(__file__).parents[2] / "starters" / "bot.py"


def simulate(game: playout.Game, size: int, bot: Any = "random", **options: Any) -> int:
    bots = [bot] + ["random"] * (game.players - 1)
    return playout.simulate(game, bots, size, seed=1, threads=1, **options).games


def from_the_start(game: playout.Game, size: int) -> int:
    return simulate(game, size, start=game.start(1))


def evaluate(game: playout.Game, size: int) -> int:
    state = game.start(1)
    view = state.view(state.to_act[0])
    each = 1 + size // len(view.legal)
    return each * len(view.evaluate(each, playout.Rng(1)))


@in_a_folder
def collect(game: playout.Game, size: int, bot: Any = "random", **options: Any) -> int:
    bots = [bot] + ["random"] * (game.players - 1)
    return playout.collect(game, bots, size, seed=1, threads=1, **options).games


def collect_a_field(game: playout.Game, size: int) -> int:
    return collect(game, size, fields=game.view_dtype.names[7])


def compare(game: playout.Game, size: int, bot: Any = "random", **options: Any) -> int:
    options = {"workers": 0} | options
    return playout.compare(game, bot, "random", games=size, seed=1, **options).games


def tournament(game: playout.Game, size: int, bot: Any = "random", **options: Any) -> float:
    field = dict.fromkeys("abcd", "random") | {"e": bot}
    found = playout.tournament(game, field, size, seed=1, workers=0, **options)
    return sum(one.games for one in found.standings) / (game.players if options else 2)


def tune(game: playout.Game, size: int, bot: Any) -> int:
    space = {"above": 1.0}
    return playout.tune(game, bot, space, "random", 50 * size, seed=1, workers=0).games


def train(game: playout.Game, size: int, against: Any = None) -> int:
    return playout.train(game, size, against=against, seed=1, threads=1).games


def trained_games(game: playout.Game, size: int) -> int:
    return playout.simulate(game, model_of(game).bot, size, seed=1, threads=1).games


def review(game: playout.Game, size: int) -> int:
    judge = model_of(game).bot
    return playout.review(game, "random", "random", size, judge=judge, seed=1, threads=1).games


@functools.cache
def model_of(game: playout.Game) -> playout.Model:
    return playout.train(game, 300, seed=1)


def with_bot(run: Callable[..., float], bot: Any, **options: Any) -> Callable[..., float]:
    return functools.partial(run, bot=bot, **options)


def guided(name: str, form: str, **options: Any) -> Callable[..., float]:
    return with_bot(simulate, playout.bot(name, value=spec_of(f"{form}_value"), **options))


def table() -> Iterator[tuple[str, Callable[..., float], str, Callable[..., float]]]:
    """The name and the run of each case, and then those of its peer."""
    given = functools.partial
    plain, compiled = spec_of("plain"), spec_of("compiled")
    program = playout.bot("program", command=["python3", STARTER])
    for name, run in {
        "per_game": given(simulate, per_game=True),
        "final_views": given(simulate, final_views=True),
        "start": from_the_start,
        "view.evaluate": evaluate,
        "a compiled bot": with_bot(simulate, compiled),
        "a batched bot": with_bot(simulate, spec_of("batched")),
        "collect": collect,
        "collect, a field": collect_a_field,
        "collect, no moves": given(collect, moves=False),
        "compare": compare,
        "compare, a pool": given(compare, against=["random", "random"]),
        "compare, a folder": in_a_folder(compare),
        "tournament": given(tournament, tables="mixed"),
    }.items():
        yield name, run, "simulate", simulate
    for name, run, bot in [
        ("collect, a plain bot", collect, plain),
        ("compare, a plain bot", compare, plain),
        ("compare, a compiled bot", compare, compiled),
        ("tune", tune, spec_of("reading")),
    ]:
        yield name, with_bot(run, bot), "simulate, the same bot", with_bot(simulate, bot)
    for name, bot in ("a plain bot", plain), ("a compiled bot", compiled):
        timed, free = (with_bot(compare, bot, workers=1, time_limit=limit) for limit in (5, None))
        yield f"a clock, {name}", timed, "no clock", free
    yield "a program", with_bot(simulate, program), "a plain bot", with_bot(simulate, plain)
    for name, options in ("lookahead", {}), ("mcts", {"iterations": 20}):
        for form in "plain", "batched":
            ours, theirs = (guided(name, one, **options) for one in (form, "compiled"))
            yield f"{name}, a {form} value", ours, "a compiled one", theirs
    yield "train", train, "the model's games", trained_games
    yield "review", review, "the judge's games", trained_games
    for name, bot in ("random", "random"), ("a plain bot", plain):
        yield f"train against {name}", given(train, against=bot), "self-play", train


def pair_of(spec: str, *runs: Callable[..., float]) -> Pair:
    ours, theirs = (functools.partial(run, playout.load(spec)) for run in runs)
    return ours, theirs


@contextmanager
def batches(spec: str) -> Iterator[Pair]:
    game = playout.load(spec)
    with tempfile.TemporaryDirectory() as folder:

        @functools.cache
        def data(size: int) -> playout.DataSet:
            return playout.collect(game, "random", size, f"{folder}/{size}", seed=1)

        def read(size: int) -> int:
            for _ in data(size).batches(shuffle=1):
                pass
            return size

        write: Work = functools.partial(collect, game)
        yield read, write


def cases() -> Iterator[Case]:
    for short, spec in GAMES.items():
        for name, run, peer_name, peer in table():
            yield Case(f"{name}, {short}", peer_name, lazily(pair_of, spec, run, peer))
        yield Case(f"batches, {short}", "collect", functools.partial(batches, spec))
