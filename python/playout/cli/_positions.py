"""The files from which `advise` and `play` take a position, and in which `play` leaves one."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from playout._base import _core, numbers
from playout._base.messages import shown
from playout._base.paths import PathLike
from playout._base.reading import check_format, read_json_or_toml
from playout._base.writing import write_text
from playout._model.game import Game
from playout._model.loading import load, with_options
from playout._model.record import checked_moves, follow, most_moves, record_from_dict
from playout._model.registry import is_built_in
from playout._model.state import State, check_same_rules, history_key
from playout.errors import InputError, RulesError

PLAYED_FORMAT = 1

StepOption = Annotated[
    int | None, typer.Option(metavar="N", help="In a record: the position after N moves.")
]
FromOption = Annotated[
    str | None,
    typer.Option("--from", metavar="POSITION", help="Start in this file's position, or record's."),
]


@dataclass
class Sitting:
    """A game of `playout play`, as far as it has come."""

    game: Game
    seed: int
    seat: int
    bots: list[str]  # the specs of the other seats
    start: State | None  # unless it began with the deal
    moves: list[tuple[int, int]]

    def states(self) -> list[State]:
        """Before each move, and after the last."""
        return follow(self.game, self.seed, 0, self.moves, start=self.start)[0]

    def take_back(self) -> int:
        """Forgets the last move in which the person had a choice, and all since. Returns it."""
        states = self.states()
        for step, (seat, action) in reversed(list(enumerate(self.moves))):
            if seat == self.seat and len(states[step].legal(seat)) > 1:
                del self.moves[step:]
                return action
        raise InputError("you have made no move that could be taken back")

    def save(self, path: PathLike) -> None:
        """A position like any other, with one more key that says how it came about."""
        played = {
            "format": PLAYED_FORMAT,
            "seed": self.seed,
            "seat": self.seat,
            "bots": self.bots,
            "start": None if self.start is None else self.start._position.write(),
            "moves": self.moves,
        }
        stored = self.states()[-1].to_dict() | {history_key(self.game): played}
        write_text(path, json.dumps(stored) + "\n")


@dataclass(frozen=True)
class PositionFile:
    state: State
    is_saved_game: bool  # by `playout play`
    sitting: Sitting | None = None  # if so, and it has not been edited
    next_move: tuple[int, int] | None = None  # if it is a step of a record


def read_position(spec: str, path: str, step: int | None, seed: int | None = None) -> PositionFile:
    """With a seed, that deals what a typed position leaves out."""
    game = load(spec)
    stored = read_json_or_toml(path)
    try:
        return _position_file(game, spec, stored, step, seed)
    except RulesError:
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def start_from(spec: str, path: str | None, step: int | None) -> State | None:
    """Without a seed, so that every run and replay fills in a typed position alike."""
    if path is None and step is not None:
        raise InputError("--step needs --from, with a record")
    return None if path is None else read_position(spec, path, step).state


def _position_file(
    game: Game, spec: str, stored: object, step: int | None, seed: int | None
) -> PositionFile:
    if not isinstance(stored, dict):
        raise InputError(f"a position is a table of keys, not {shown(stored)}")
    if not stored:
        raise InputError("it is empty; the game's page lists the keys of a position")
    next_move = None
    if _is_record(stored, game):
        record = record_from_dict(stored, game)
        last = len(record.moves) - 1
        if step is None:
            raise InputError(f"it is a record: say which position with --step, from 0 to {last}")
        step = numbers.whole(step, "--step", 0, last)
        stored, next_move = record.states()[step].to_dict(), record.moves[step]
    elif step is not None:
        raise InputError("--step is for a record, and this is one position")
    game = _with_options_of(stored, game, spec)
    if seed is not None and "chance" not in stored:
        key = _core.deal_key(seed, 1)  # the game itself is played with the chance of deal 0
        stored = stored | {"chance": {"key": f"{key:016x}", "events": [0, 0, 0, 0]}}
    state = game.from_dict(stored)
    if state.is_over:
        raise InputError("the game is over in this position")
    history = history_key(game)
    sitting = _sitting(game, stored[history]) if history in stored else None
    # Once the position has been edited, the moves no longer lead to it.
    unedited = sitting if sitting and sitting.states()[-1] == state else None
    return PositionFile(state, sitting is not None, unedited, next_move)


def _is_record(stored: dict[str, Any], game: Game) -> bool:
    """A user's game may have a field called moves, but no position has a list as its chance."""
    return "moves" in stored and (is_built_in(game._type) or isinstance(stored.get("chance"), list))


def _with_options_of(stored: dict[str, Any], game: Game, spec: str) -> Game:
    """The file's options hold unless the spec says otherwise, which `from_dict` then refuses."""
    check_same_rules(game, stored)
    if not isinstance(stored.get("options"), dict):
        return game
    return with_options(spec, stored["options"])


def _sitting(game: Game, played: object) -> Sitting:
    check_format(
        played.get("format") if isinstance(played, dict) else None, PLAYED_FORMAT, "played"
    )
    match played:
        case {"seed": seed, "seat": seat, "bots": [*bots], "start": start, "moves": [*moves]} if (
            all(isinstance(bot, str) for bot in bots) and len(moves) <= most_moves(game)
        ):
            return Sitting(
                game,
                numbers.whole(seed, "played.seed", 0, numbers.MAX_SEED),
                numbers.whole(seat, "played.seat", 0, game.players - 1),
                bots,
                None if start is None else game.from_dict(start),
                checked_moves(moves),
            )
    raise InputError("played must be as `playout play` wrote it, or left out")
