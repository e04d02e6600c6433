"""Every bot against every other."""

from __future__ import annotations

import contextlib
import dataclasses
import warnings
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Executor

from .. import _numbers
from .._errors import InputError, InputTypeError, check_progress, shown, unknown
from .._files import PathLike, path_of
from .._game import GameLike, load
from ._comparison import Balance, game_fields
from ._entrants import Field, entrants_of
from ._highlights import highlights_of
from ._jobs import Unfit
from ._journal import Journal
from ._ledger import Ledger
from ._results import GAMES_FILE, Tournament, save_tournament
from ._round_robin import RoundRobin
from ._runner import DEFAULT_MAX_CRASHES, Runner, terms_of
from ._seatings import block_size, blocks_for
from ._standings import careers_of, rank, seat_win_share


def tournament(
    game: GameLike,
    bots: Field,
    games: int | float | str = 1000,
    *,
    seed: int | None = None,
    out: PathLike | None = None,
    replace: str | Iterable[str] = (),
    per_game: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    load_limit: float | None = None,
    max_crashes: int = DEFAULT_MAX_CRASHES,
    max_forfeit_rate: float = 0.5,
    progress: Callable[[int, int], object] | None = None,
) -> Tournament:
    """Plays `games` games, rounded up to whole blocks, between each two of `bots`.

    `bots` is a dict by name, or a list, in which `class/*.py:bot` stands for many. With `out`, a
    run is journalled in that folder and resumes from it; the bots named in `replace` then play
    anew, and `per_game` writes a Parquet file there.

    Python bots are trusted code. They play in `workers` processes (0 for this one), or on
    `executor`. One that fails, or takes more than `time_limit` seconds for a move, forfeits that
    game. One that does not load, hangs or crashes `max_crashes` times, or forfeits more than
    `max_forfeit_rate` of its games is set aside. `progress` gets the games done, and their total.
    """
    game = load(game)
    check_progress(progress)
    blocks = blocks_for(_numbers.count(games), game)
    games = blocks * block_size(game)
    entrants = entrants_of(bots, game)
    replaced = _names(replace, entrants)
    rate = _rate(max_forfeit_rate)
    if per_game and out is None:
        raise InputError("per_game writes a file in the folder `out`, so give one")
    terms = terms_of(game, _numbers.seed_or_new(seed), time_limit, load_limit, max_crashes)
    journal = None if out is None else Journal(path_of(out).absolute())
    with (
        Runner(terms, entrants, workers, executor) as runner,
        journal.locked() if journal else contextlib.nullcontext(),
    ):
        if journal:
            if seed is None and (setup := journal.setup()):
                runner.terms = dataclasses.replace(terms, seed=setup["seed"])
            facts = game_fields(game) | {"seed": runner.terms.seed, "per_game": bool(per_game)}
            fingerprints = {name: one.fingerprint(game) for name, one in entrants.items()}
            journal.begin(facts, games, fingerprints, replaced)
        ledger = Ledger(journal)
        robin = RoundRobin(runner, ledger, blocks, rate, bool(per_game), progress)
        results = _results(runner, ledger, robin, games)
        if journal and per_game:
            from ._parquet import join_parts  # pyarrow is slow to import

            join_parts(journal.folder / GAMES_FILE, ledger.parts(robin.pairs), runner.terms)
            results = dataclasses.replace(results, games_file=journal.folder / GAMES_FILE)
        if journal:
            save_tournament(results, journal.folder)
    for name, why in results.set_aside.items():
        warnings.warn(f"bot {name!r} was set aside: {why.splitlines()[0]}", stacklevel=2)
    return results


def _names(replace: object, entrants: Collection[str]) -> list[str]:
    if not isinstance(replace, Iterable):
        raise InputTypeError(
            f"replace must be a bot's name or a list of them, not {shown(replace)}"
        )
    names = [replace] if isinstance(replace, str) else list(replace)
    for name in names:
        if not isinstance(name, str) or name not in entrants:
            raise unknown("bot", name, entrants, " to replace")
    return names


def _rate(rate: object) -> float:
    if isinstance(rate, bool) or not isinstance(rate, int | float) or not 0 <= rate <= 1:
        raise InputError(f"max_forfeit_rate must be a number from 0 to 1, not {shown(rate)}")
    return float(rate)


def _results(runner: Runner, ledger: Ledger, robin: RoundRobin, games: int) -> Tournament:
    game = runner.terms.game
    tallies = robin.play()
    careers = careers_of(game, robin.bots, tallies)
    highlights = highlights_of(runner, ledger, careers, tallies)
    standings, cycles = rank(game, careers, tallies)
    order = [standing.bot for standing in standings]
    unfit = [one for _, one in sorted(robin.set_aside.items())]
    counted = [side for tally in tallies.values() for side in tally.sides]
    forfeits = [one for side in counted for one in side.forfeits]
    forfeits += [one for bot in unfit for one in bot.forfeits]
    return Tournament(
        game=game,
        seed=runner.terms.seed,
        games=games,
        standings=standings,
        bot_versions={bot: runner.entrants[bot].version for bot in order},
        cycles=cycles,
        seat_win_share=seat_win_share(game, list(careers.values())),
        forfeits=sorted(forfeits, key=lambda one: (one.bot, one.index, one.rotation, one.bots)),
        set_aside={one.bot: _why(one) for one in unfit},
        score_histograms={bot: dict(sorted(careers[bot].side.scores.items())) for bot in order},
        highlights=sorted(highlights, key=lambda one: order.index(one.bot)),
        _balances={pair: Balance.of(tally) for pair, tally in tallies.items()},
    )


def _why(unfit: Unfit) -> str:
    """One line, and for a bot that did not load, its traceback below that."""
    return f"{' '.join(unfit.reason.splitlines())}\n{unfit.traceback}".strip()
