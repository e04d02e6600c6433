"""What a judge thinks of moves that were played. cpp/run/judging.hpp has the method."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots import generators
from playout._bots.players import MoveError, Player
from playout._bots.resolve import BotLike, failure, kept_player_for
from playout._model.game import Game
from playout._model.record import MAX_MOVES, Record
from playout._run.advise import given_or_strongest
from playout._run.replay import replay
from playout.errors import InputError

CHOSEN, PLAYED = 0, 1  # the first two candidates
NO_ACTION = -1
# A judge's roundings are far smaller, and whole numbers add up alike in any order.
LOSS_UNITS = 10**6
_PLAYOUT_STEP = 0x9E3779B97F4A7C15  # between keys; it scatters them far from other moves' keys


class Verdict(NamedTuple):
    """On one move that had a choice."""

    step: int  # the moves before it
    actions: tuple[int, ...]  # the judge's, the one that was played, and any others
    win_shares: tuple[float, ...]  # after each
    error: float  # the standard error of the loss

    @property
    def loss(self) -> float:
        return round((self.win_shares[CHOSEN] - self.win_shares[PLAYED]) * LOSS_UNITS) / LOSS_UNITS


class PlayedOut(NamedTuple):
    """What became of a move when it and the judge's were played to the end."""

    verdict: Verdict
    losses: NDArray[np.int64]  # in LOSS_UNITS, for each playout; empty if the verdict is exact


@dataclass(frozen=True)
class Verdicts:
    """A row for each move. One that was forced has NaN for its figures."""

    candidates: NDArray[np.int32]
    win_shares: NDArray[np.float64]
    errors: NDArray[np.float64]

    @staticmethod
    def joined(parts: Sequence[Verdicts]) -> Verdicts:
        return Verdicts(
            *map(np.concatenate, zip(*(vars(one).values() for one in parts), strict=True))
        )

    @staticmethod
    def of(candidates: NDArray[np.int32], measures: NDArray[np.float64]) -> Verdicts:
        return Verdicts(candidates, measures[..., 0], np.sqrt(measures[:, PLAYED, 1]))

    @property
    def is_judged(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.errors)

    @property
    def losses(self) -> NDArray[np.int64]:
        """In LOSS_UNITS."""
        gaps = np.nan_to_num(self.win_shares[:, CHOSEN] - self.win_shares[:, PLAYED])
        return np.rint(gaps * LOSS_UNITS).astype(np.int64)

    def of_rows(self, rows: Sequence[int], steps: Sequence[int]) -> list[Verdict]:
        columns = (one[np.asarray(rows, np.intp)].tolist() for one in vars(self).values())
        verdicts = []
        for step, actions, shares, error in zip(steps, *columns, strict=True):
            if not math.isnan(error):
                is_there = [action != NO_ACTION for action in actions]
                kept, worths = compress(actions, is_there), compress(shares, is_there)
                verdicts.append(Verdict(step, tuple(kept), tuple(worths), error))
        return verdicts


class Judge:
    def __init__(self, player: Player, game: Game, threads: int) -> None:
        self._player = player
        self._game = game
        self._threads = threads
        self.name = self._player.name
        if self._player.measurer is None:
            raise self._unable()
        self._measurer = self._player.measurer

    @staticmethod
    def of(bot: BotLike | None, game: Game, threads: int) -> Judge:
        judge = Judge(kept_player_for(given_or_strongest(bot, game), game), game, threads)
        judge.try_out()
        return judge

    def try_out(self) -> None:
        """Whether a bot tells win shares may hang on its options."""
        record = replay(self._game, "random", seed=0)
        for step, state in enumerate(record.states()[:-1]):
            seat, action = record.moves[step]
            if len(state.legal(seat)) > 1:
                alone = np.array([[action, action]], np.int32)
                if self._measured(_moves_of(record, [step], 0), alone, 1).is_judged[0]:
                    return
                raise self._unable()

    def _unable(self) -> InputError:
        judges = "expert", "learned", "mcts", "flat", "nash:objective=win"
        able = [spec for spec in judges if spec.partition(":")[0] in self._game.bots]
        remedy = (
            f"choose from {', '.join(able)}, or give lookahead or mcts a value function of your own"
        )
        if self.name.partition(":")[0] in ("expert", "learned"):
            remedy = "here a model that was trained against bots only has a policy, so use another"
        return InputError(f"the judge {self.name!r} cannot value moves in win share; {remedy}")

    def on(
        self, moves: _core.PlayedMoves, played: NDArray[np.integer], effort: int, width: int = 2
    ) -> Verdicts:
        """`width` moves are measured at most; a judge with a Python value names no others."""
        if (inside := self._player.inside) is not None:
            candidates = moves.choose(inside, width, self._threads)
        else:
            candidates = np.full((len(played), 2), NO_ACTION, np.int32)
            candidates[:, PLAYED] = played
        # Where a compiled value function has failed, this finds out why.
        with generators.seeded(0, is_needed=self._player.is_python):
            for row in np.flatnonzero(candidates[:, CHOSEN] == NO_ACTION).tolist():
                candidates[row, CHOSEN] = self._choice(moves.view(row), moves.rng(row))
        return self._measured(moves, candidates, effort)

    def on_record(self, record: Record, width: int) -> list[Verdict]:
        steps = range(len(record.moves))
        played = np.array([action for _, action in record.moves], np.int32)
        return self.on(_moves_of(record, steps, 0), played, 1, width).of_rows(steps, steps)

    def played_out(self, record: Record, seat: int, verdict: Verdict, playouts: range) -> PlayedOut:
        """Each number in `playouts` has luck of its own, and none has that of the verdict."""
        moves = _moves_of(record, [verdict.step] * len(playouts), seat, playouts)
        candidates = np.tile(np.array(verdict.actions, np.int32), (len(playouts), 1))
        for bot in self._bots_to_play_out():
            found = Verdicts.of(candidates, moves.play_out(bot, candidates, 1, self._threads))
            if found.errors[0] == 0:
                return PlayedOut(found.of_rows([0], [verdict.step])[0], found.losses[:0])
            if found.is_judged[0]:
                break
        else:
            found = self._measured(moves, candidates, 1)
        shares = found.win_shares.mean(axis=0).tolist()
        error = float(found.losses.std(ddof=1)) / LOSS_UNITS / len(playouts) ** 0.5
        return PlayedOut(verdict._replace(win_shares=(*shares,), error=error), found.losses)

    def _bots_to_play_out(self) -> Iterator[_core.NativeBot]:
        """Random play and rules of thumb throw away won games, and so confirm false blunders."""
        yield self._measurer
        if "expert" in self._game.bots and (expert := kept_player_for("expert", self._game).inside):
            yield expert

    def _choice(self, view: _core.View, rng: _core.Rng) -> int:
        try:
            if self._player.is_python:
                generators.seed_imported(rng._seed_for_others())
            return view.legal[0] if len(view.legal) == 1 else self._player.move(view, rng)
        except MoveError as error:
            raise failure(self.name, error.problem, view) from error.cause

    def _measured(
        self, moves: _core.PlayedMoves, candidates: NDArray[np.int32], rounds: int
    ) -> Verdicts:
        found = moves.measure(self._measurer, candidates, rounds, self._threads)
        return Verdicts.of(candidates, found)


def keys_for(
    seed: int, indexes: NDArray[np.int64], seat: int, steps: NDArray[np.int64]
) -> NDArray[np.uint64]:
    """Of the judge's random numbers: each move of a run gets its own. `seat` tells the games of
    one deal apart."""
    keys = indexes.astype(np.uint64)
    keys *= np.uint64(16 * MAX_MOVES)
    keys += steps.astype(np.uint64) + np.uint64(
        (_core.deal_key(seed, 0) + seat * MAX_MOVES) % 2**64
    )
    return keys


def _moves_of(
    record: Record, steps: Sequence[int], seat: int, playouts: range | None = None
) -> _core.PlayedMoves:
    """`playouts` has a number for each step, which gives it other random numbers."""
    states, numbers = record.states(), np.array(steps, np.int64)
    keys = keys_for(record.seed, np.full_like(numbers, record.index), seat, numbers)
    if playouts is not None:
        keys += (np.array(playouts, np.uint64) + np.uint64(1)) * np.uint64(_PLAYOUT_STEP)
    positions = [states[step]._position for step in steps]
    return _core.moves_in_positions(
        record.game, positions, [record.moves[at] for at in steps], keys
    )
