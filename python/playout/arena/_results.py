"""The results of a tournament, and the file that keeps them."""

from __future__ import annotations

import dataclasses
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from playout._base.messages import unknown
from playout._base.paths import PathLike, path_of
from playout._base.pickling import pickled_as
from playout._base.reading import check_format
from playout._base.text import clock_notes, duration, rating_with_interval, unrepeatable
from playout._base.writing import write_text
from playout._execution.play.seatings import Block, duel, mixed
from playout._execution.play.tally import Forfeit
from playout._model.game import Game
from playout._model.game_ref import game_fields, stored_game
from playout._model.loading import GameLike
from playout._model.notebooks import SHARE_HEADERS, HtmlTable, notebook_html, share_cells
from playout._model.record import Record, record_from_dict
from playout._model.totals import Moments
from playout.arena._comparison import Balance, Comparison
from playout.arena._plain_data import plain
from playout.arena._statistics import Rule
from playout.arena._wording import fault_warnings, filled_by, filler_notes
from playout.errors import InputError

RESULTS_FORMAT = 3
RESULTS_FILE = "results.json"
GAMES_FILE = "games.parquet"
MOST_FOR_HEAD_TO_HEAD = 12  # bots, in a notebook


@pickled_as("playout:Standing")
@dataclass(frozen=True, kw_only=True)
class Standing:
    """One bot's results against all the others. Intervals are 95 %."""

    rank: int  # 1 is first; equal ratings share a rank
    bot: str  # its name
    rating: float  # on the Elo scale: 400 points are odds of 10 to 1; the anchor, or the mean, is 0
    rating_interval: tuple[float, float]  # of `rating`
    win_share: float  # of all its games; a shared win is split
    win_share_interval: tuple[float, float]  # of `win_share`
    mean_score: float | None  # without forfeited games; None if that leaves none
    games: int  # how many it played
    forfeits: int  # how many of those it lost by failing
    seat_win_share: tuple[float, ...]  # the part of its games in each seat that this seat won
    seconds_per_move: float | None = field(compare=False)  # None if no move was timed
    # Why its results may mislead, each in words that follow its name.
    problems: tuple[str, ...] = field(default=(), compare=False)


@pickled_as("playout:Highlight")
@dataclass(frozen=True, kw_only=True)
class Highlight:
    """A game worth a look. Its record has the tournament's names for the bots."""

    bot: str  # whose game it is
    title: str  # "worst loss" and "best win"; "worst game" or "best game" if it was no such thing
    record: Record  # the game


@pickled_as("playout:Tournament")
@dataclass(frozen=True, repr=False, kw_only=True)
class Tournament:
    """A finished round robin. Get one from `playout.tournament` or `playout.load_tournament`.

    Bots that were set aside appear in `set_aside` and `forfeits` alone. `score_histograms` and
    `highlights` are taken from the first 1,024 deals of each table, and all else from all games.
    At mixed tables, one bot's win share against another is how often it finished ahead of that.
    """

    game: Game  # with its options
    seed: int  # the same seed gives the same games
    games: int  # of each pairing; at mixed tables, about how often two bots met
    standings: list[Standing]  # best first
    bot_versions: dict[str, int | None]  # None for a Python bot
    cycles: list[tuple[str, ...]]  # each bot clearly beats the next, and the last the first
    seat_win_share: tuple[float, ...]  # over all games
    forfeits: list[Forfeit]  # the first 100 of each cause, for each bot at each table
    set_aside: dict[str, str]  # why, by name
    score_histograms: dict[str, dict[int, int]]  # by name, how often it had each score, ascending
    highlights: list[Highlight]  # up to two for each bot, in the order of the standings
    games_file: Path | None = field(default=None, compare=False)  # Parquet, with per_game=True
    tables: Literal["pairs", "mixed"] = "pairs"  # whether a game had two of the bots, or several
    filler: str | None = None  # the bot in the seats that a pair left, if not copies of the two
    anchor: str | None = None  # the bot whose rating is 0; intervals are of the distance from it
    gauntlet: str | None = None  # the bot whose pairings were played, if not those of all
    by_clock: tuple[str, ...] = ()  # bots whose moves depend on the time: the seed cannot repeat it
    entered: tuple[str, ...] = field(default=(), compare=False)  # `bots`, in the order given
    _balances: dict[tuple[str, str], Balance]

    @property
    def bots(self) -> list[str]:
        """The names in the standings, best first."""
        return [standing.bot for standing in self.standings]

    @property
    def head_to_head(self) -> dict[str, dict[str, float]]:
        """`head_to_head[a][b]` is the win share of a against b, for each bot b that it has met."""
        bots, block = self.bots, self._block
        return {
            a: {
                b: self._balance(a, b, block).shares_in(block).mean
                for b in bots
                if self._have_met(a, b)
            }
            for a in bots
        }

    def pairing(self, first: str, second: str) -> Comparison:
        """All that is known of two bots against each other, intervals included."""
        for name in (first, second):
            if not isinstance(name, str) or name not in self.bot_versions:
                raise unknown("bot", name, self.bots, " in the standings")
        if first == second:
            raise InputError(f"{first!r} does not play itself; name two bots")
        if not self._have_met(first, second):
            raise InputError(f"{first!r} and {second!r} have not met; only a gauntlet was played")
        problems = {standing.bot: standing.problems for standing in self.standings}
        block, both = self._block, {first, second}
        return self._balance(first, second, block).comparison(
            self.game,
            block,
            Rule(),
            bots=(first, second),
            bot_versions=(self.bot_versions[first], self.bot_versions[second]),
            seed=self.seed,
            forfeits=[one for one in self.forfeits if one.bot in both and both <= {*one.bots}],
            problems=(problems[first], problems[second]),
            by_clock=tuple(bot for bot in self.by_clock if bot in both),
        )

    def report(self, path: PathLike) -> None:
        """Writes the results as one self-contained HTML page."""
        from playout.report._report import write_report  # a later layer

        write_report(self, path)

    def to_dict(self) -> dict[str, Any]:
        """Plain data without the sampled games, which `playout tournament --json` prints."""
        names = (
            "seed games tables filler bots bot_versions standings head_to_head cycles "
            "seat_win_share forfeits set_aside anchor gauntlet by_clock entered"
        )
        return game_fields(self.game) | {name: plain(getattr(self, name)) for name in names.split()}

    @property
    def _block(self) -> Block:
        return mixed(self.game) if self.tables == "mixed" else duel(self.game, self.filler)

    @property
    def _size(self) -> str:
        if self.tables == "mixed":
            return f"about {self.games:,} games for each two at mixed tables"
        return f"{self.games:,} games a pairing"

    @property
    def _notes(self) -> list[str]:
        """How it was played."""
        notes = filler_notes(self.filler)
        if self.gauntlet is not None:
            notes.append(f"This is a gauntlet of {self.gauntlet}, so not all bots need have met.")
        return notes + clock_notes(self.by_clock)

    def _have_met(self, first: str, second: str) -> bool:
        return (first, second) in self._balances or (second, first) in self._balances

    def _balance(self, first: str, second: str, block: Block) -> Balance:
        if (first, second) in self._balances:
            return self._balances[first, second]
        return self._balances[second, first].mirrored(block)

    def _repr_html_(self) -> str:
        rows = [
            [
                one.rank,
                one.bot,
                *rating_with_interval(one.rating, one.rating_interval),
                *share_cells(one.win_share, one.win_share_interval),
                duration(one.seconds_per_move),
            ]
            for one in self.standings
        ]
        headers = ["#", "bot", "rating", "95 % interval", *SHARE_HEADERS, "a move"]
        tables = [HtmlTable(headers, rows, left=2)]
        if 2 < len(self.bots) <= MOST_FOR_HEAD_TO_HEAD:
            cells = [
                [bot, *(f"{shares[b] * 100:.1f} %" if b in shares else "" for b in self.bots)]
                for bot, shares in self.head_to_head.items()
            ]
            corner = "finished ahead of" if self.tables == "mixed" else "win share against"
            tables.append(HtmlTable([corner, *self.bots], cells))
        aside = self.set_aside.items()
        notes = self._notes
        notes += [f"{bot} was set aside: {why.splitlines()[0]}" for bot, why in aside]
        notes += [f"A cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in self.cycles]
        for one in self.standings:
            notes += fault_warnings(one.bot, one.forfeits, one.problems)
        return notebook_html(f"{self.game}, {self._size}, seed {self.seed}", *tables, notes=notes)

    def __repr__(self) -> str:
        ratings = ", ".join(f"{one.bot} {one.rating:+.0f}" for one in self.standings)
        forfeits = (f"{one.bot} {one.forfeits:,}" for one in self.standings if one.forfeits)
        failures = {"games forfeited": ", ".join(forfeits), "set aside": ", ".join(self.set_aside)}
        failed = "".join(f"; {what}: {who}" for what, who in failures.items() if who)
        return (
            f"<playout.Tournament of {self.game}, {self._size}{filled_by(self.filler)}, "
            f"seed {self.seed}{unrepeatable(self.by_clock)}: {ratings}{failed}>"
        )


def _checksum(stored: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(stored).encode())


def save_tournament(results: Tournament, folder: Path) -> None:
    stored = {
        "format": RESULTS_FORMAT,
        **results.to_dict(),
        "per_game": results.games_file is not None,
        "score_histograms": plain(results.score_histograms),
        "highlights": [vars(one) | {"record": one.record.to_dict()} for one in results.highlights],
        "balances": [  # without `share_counts`, which only a comparison has
            [pair, *dataclasses.astuple(one)[:-1]] for pair, one in results._balances.items()
        ],
    }
    write_text(folder / RESULTS_FILE, json.dumps(stored | {"checksum": _checksum(stored)}) + "\n")


def load_tournament(folder: PathLike, *, game: GameLike | None = None) -> Tournament:
    """Opens the last finished run in a tournament's `out`, without running or importing a bot.

    A folder never gets code imported, so give a game of your own as `game`, unless it is loaded.
    """
    home = path_of(folder)
    path = home / RESULTS_FILE
    if not path.is_file():
        found = "holds no finished tournament" if home.is_dir() else "is not a folder"
        raise InputError(f"{folder} {found}; give the `out` folder of a tournament that has ended")
    damaged = InputError(f"{path} is damaged or was edited; run the tournament again to rewrite it")
    try:
        stored = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError, RecursionError):
        raise damaged from None
    check_format(stored.get("format"), RESULTS_FORMAT, str(path))
    if stored.pop("checksum", None) != _checksum(stored):
        raise damaged
    if stored["format"] < RESULTS_FORMAT:
        from playout._storage import migrations

        stored = migrations.upgraded_results(stored)
    played = stored_game(stored, path, game)
    return Tournament(
        game=played,
        seed=stored["seed"],
        games=stored["games"],
        standings=[Standing(**_with_tuples(one)) for one in stored["standings"]],
        bot_versions=stored["bot_versions"],
        cycles=[tuple(cycle) for cycle in stored["cycles"]],
        seat_win_share=tuple(stored["seat_win_share"]),
        forfeits=[Forfeit._from_dict(one) for one in stored["forfeits"]],
        set_aside=stored["set_aside"],
        score_histograms={
            name: {int(score): times for score, times in histogram.items()}
            for name, histogram in stored["score_histograms"].items()
        },
        highlights=[
            Highlight(**one | {"record": record_from_dict(one["record"], played)})
            for one in stored["highlights"]
        ],
        games_file=home.absolute() / GAMES_FILE if stored["per_game"] else None,
        tables=stored["tables"],
        filler=stored["filler"],
        anchor=stored.get("anchor"),
        gauntlet=stored.get("gauntlet"),
        by_clock=tuple(stored.get("by_clock", ())),
        entered=tuple(stored.get("entered", ())),
        _balances={
            tuple(pair): Balance(Moments(*won), Moments(*margins), draws, tuple(forfeits), *voids)
            for pair, won, margins, draws, forfeits, *voids in stored["balances"]
        },
    )


def _with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if type(value) is list else value for key, value in stored.items()}
