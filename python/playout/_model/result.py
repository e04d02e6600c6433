"""What a run of games gives."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.machine import total_memory
from playout._base.pickling import pickled_as, with_signed_fields
from playout._base.text import clock_notes, unrepeatable, with_interval
from playout._model.intervals import mean_interval, share_interval
from playout._model.notebooks import SHARE_HEADERS, HtmlTable, notebook_html, share_cells
from playout._model.totals import SeatingTotals
from playout.errors import InputError

if TYPE_CHECKING:
    from playout._model.game import Game
    from playout._model.state import State

SURELY_FITS = 2**24  # bytes; to ask for the limit would take a new worker longer than its task
_FACTS = ("game", "bots", "bot_versions", "seed", "_totals")
_ARRAYS = ("scores", "ranks", "lengths", "final_views")


@pickled_as("playout:Result")
class Result:
    """The results of `simulate` or `state.playouts`. Arrays are by seat; intervals are 95 %."""

    game: Game  # with its options
    bots: tuple[str, ...]  # their names, by seat
    bot_versions: tuple[int | None, ...]  # None for a Python bot
    seed: int  # the same seed gives the same games
    start: State | None = None  # the one that was given to `simulate`
    by_clock: tuple[str, ...] = ()  # bots that think for some `seconds`: the seed cannot repeat it
    # With per_game=True, or final_views=True, these have a row for each game; else they are None.
    scores: NDArray[np.int32] | None
    ranks: NDArray[np.int32] | None  # likewise; 1 is first, and equals share a rank
    lengths: NDArray[np.int32] | None  # likewise, in the unit that the game's page gives
    final_views: NDArray[np.void] | None  # with final_views=True, what seat 0 saw at the end

    def __init__(
        self,
        game: Game,
        bots: tuple[str, ...],
        bot_versions: tuple[int | None, ...],
        seed: int,
        totals: SeatingTotals,
        arrays: dict[str, NDArray[Any]],
    ) -> None:
        self.game = game
        self.bots = bots
        self.bot_versions = bot_versions
        self.seed = seed
        self._totals = totals
        self.scores = arrays.get("scores")
        self.ranks = arrays.get("ranks")
        self.lengths = arrays.get("lengths")
        self.final_views = arrays.get("final_views")

    @property
    def games(self) -> int:
        """How many were played."""
        return self._totals.games

    @property
    def rules_version(self) -> int:
        """Of the game, when it was played."""
        return self.game.rules_version

    @property
    def draw_rate(self) -> float:
        """The part of the games in which first place was shared."""
        return self._totals.draws / self.games

    @property
    def mean_length(self) -> float:
        """In rounds or turns, as the game's page defines them."""
        return self._totals.lengths / self.games

    @property
    def win_share(self) -> NDArray[np.float64]:
        """The part of the games that each seat won; a shared win is split."""
        return np.array([share / (_core.WHOLE_WIN * self.games) for share in self._totals.shares])

    @property
    def mean_score(self) -> NDArray[np.float64]:
        """By seat."""
        return np.array([scores.mean for scores in self._totals.scores])

    @property
    def win_share_interval(self) -> NDArray[np.float64]:
        """A row of (low, high) for each seat."""
        return np.array([share_interval(share, self.games) for share in self.win_share])

    @property
    def mean_score_interval(self) -> NDArray[np.float64]:
        """A row of (low, high) for each seat; infinite after a single game."""
        return np.array([mean_interval(scores) for scores in self._totals.scores])

    def table(self) -> Any:
        """A pyarrow.Table with a row for each game, from `per_game` and `final_views`."""
        import pyarrow as pa  # slow to import

        from playout._model.columns import field_columns, game_columns

        if self.scores is None and self.final_views is None:
            raise InputError("no game was kept, so there are no rows; play with per_game=True")
        arrays = {name: one for name in _ARRAYS if (one := getattr(self, name)) is not None}
        columns = game_columns(range(self.games), self.bots, arrays)
        columns |= {
            name: one.dictionary_decode() for name, one in columns.items() if "bot_" in name
        }
        if self.final_views is not None:
            fields = field_columns(self.game, self.final_views, self.game.view_dtype.names or ())
            columns |= {f"final_{name}": column for name, column in fields.items()}
        return pa.table(columns)

    def to_dict(self) -> dict[str, Any]:
        """The summary as plain data, which `playout simulate --json` prints."""
        return {
            "game": self.game.name,
            "options": self.game.options,
            "rules_version": self.rules_version,
            "bots": list(self.bots),
            "bot_versions": list(self.bot_versions),
            "games": self.games,
            "seed": self.seed,
            "draw_rate": self.draw_rate,
            "mean_length": self.mean_length,
            "win_share": self.win_share.tolist(),
            "win_share_interval": self.win_share_interval.tolist(),
            "mean_score": self.mean_score.tolist(),
            "mean_score_interval": [
                [end if math.isfinite(end) else None for end in interval]
                for interval in self.mean_score_interval.tolist()
            ],
            **({"by_clock": list(self.by_clock)} if self.by_clock else {}),
            **({} if self.start is None else {"start": self.start.to_dict()}),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, final_views=with_signed_fields(state["final_views"]))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Result)
            and all(getattr(self, name) == getattr(other, name) for name in _FACTS)
            and all(np.array_equal(getattr(self, name), getattr(other, name)) for name in _ARRAYS)
        )

    def _repr_html_(self) -> str:
        rows = [
            [
                seat,
                bot,
                *share_cells(self.win_share[seat], self.win_share_interval[seat]),
                *with_interval(self.mean_score[seat], self.mean_score_interval[seat]),
            ]
            for seat, bot in enumerate(self.bots)
        ]
        origin = "" if self.start is None else ", from a position"
        return notebook_html(
            f"{self.game}, {self.games:,} games, seed {self.seed}{origin}",
            HtmlTable(["seat", "bot", *SHARE_HEADERS, "mean score", "95 % interval"], rows, left=2),
            notes=[
                f"draws {self.draw_rate * 100:.2f} %, mean length {self.mean_length:.2f}",
                *clock_notes(self.by_clock),
            ],
        )

    def __repr__(self) -> str:
        shares = ", ".join(
            f"{bot} {share:.2%}" for bot, share in zip(self.bots, self.win_share, strict=True)
        )
        return (
            f"<playout.Result of {self.games:,} games of {self.game}, "
            f"seed {self.seed}{unrepeatable(self.by_clock)}: {shares}>"
        )


def whole_shares(ranks: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """For a row of ranks in each game, each seat's share of `_core.WHOLE_WIN`."""
    is_first = ranks == 1
    winners = np.maximum(1, is_first.sum(axis=1, keepdims=True))
    shares: NDArray[np.int64] = is_first * (_core.WHOLE_WIN // winners)
    return shares


def new_arrays(
    game: Game, games: int, per_game: bool, final_views: bool = False
) -> dict[str, NDArray[Any]]:
    """The arrays for the engine to fill. Refuses at once what would not fit in memory."""
    rows: dict[str, np.dtype[Any]] = {}
    if per_game:
        by_seat = np.dtype((np.int32, (game.players,)))
        rows = {"scores": by_seat, "ranks": by_seat, "lengths": np.dtype(np.int32)}
    if final_views:
        rows["final_views"] = game.view_dtype
    needed = games * sum(row.itemsize for row in rows.values())
    too_much = f"a row for each of {games:,} games needs {needed / 1e9:,.1f} GB"
    advice = "play fewer games, or leave out per_game and final_views"
    if needed > SURELY_FITS and needed > total_memory() // 2:
        raise InputError(f"{too_much}, more than half of this machine's memory; {advice}")
    try:
        return {name: np.empty(games, row) for name, row in rows.items()}
    except MemoryError:
        raise InputError(f"{too_much}, which this process cannot get; {advice}") from None
