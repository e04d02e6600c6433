"""One game of a run, move by move, and the file that keeps it."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from playout._base import _core, numbers
from playout._base.messages import shown
from playout._base.paths import PathLike
from playout._base.pickling import pickled_as
from playout._base.reading import check_format, read_json
from playout._base.writing import write_text
from playout._model.game import Game
from playout._model.game_ref import stored_game
from playout._model.loading import GameLike
from playout._model.registry import is_built_in
from playout._model.state import HISTORY_KEYS, State
from playout.errors import InputError, RulesError

RECORD_FORMAT = 2
MAX_MOVES = 100_000


@pickled_as("playout:Record")
@dataclass(frozen=True, repr=False, kw_only=True)
class Record:
    """A finished game. Get one from `playout.replay` or `playout.load_record`."""

    game: Game  # with its options
    bots: tuple[str, ...]  # their names, by seat
    bot_versions: tuple[int | None, ...]  # None for a Python bot
    seed: int  # of its run
    index: int  # of its deal in that run
    rotation: int  # which of that deal's seatings
    moves: list[tuple[int, int]]  # (seat, action)
    chance: list[int]  # the outcomes in order; the game's page says what they mean
    scores: tuple[int, ...]  # by seat
    ranks: tuple[int, ...]  # by seat; 1 is first, and equals share a rank
    length: int  # in the unit that the game's page gives
    start: State | None = None  # the position that it began in, if one was given

    def states(self) -> list[State]:
        """The state before each move, and the last one."""
        return follow(self.game, self.seed, self.index, self.moves, self.chance, self.start)[0]

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes, as plain data."""
        return {
            "format": RECORD_FORMAT,
            "game": self.game.name,
            "rules_version": self.game.rules_version,
            "options": self.game.options,
            "bots": list(self.bots),
            "bot_versions": list(self.bot_versions),
            "seed": self.seed,
            "index": self.index,
            "rotation": self.rotation,
            "scores": list(self.scores),
            "ranks": list(self.ranks),
            "moves": [list(move) for move in self.moves],
            "chance": list(self.chance),
            **({} if self.start is None else {"start": self.start._position.write()}),
        }

    def save(self, path: PathLike) -> None:
        """Writes JSON, which `playout.load_record` opens without running or importing a bot."""
        lines = (
            f" {json.dumps(key)}: {json.dumps(value)}" for key, value in self.to_dict().items()
        )
        write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")

    def save_html(self, path: PathLike, *, judge: str | Callable[..., Any] | None = None) -> None:
        """Writes one self-contained page that steps through the game.

        A `judge`, such as "expert", adds each seat's chance to win, and marks the costly moves.
        """
        from playout.report._viewer import write_viewer  # a later layer

        write_viewer(self, path, judge)

    def _repr_html_(self) -> str:
        from playout.report._viewer import viewer_for_notebook  # a later layer

        return viewer_for_notebook(self)

    def __repr__(self) -> str:
        return (
            f"<playout.Record of {self.game}, seed {self.seed}, index {self.index}: "
            f"{len(self.moves)} moves, scores {self.scores}>"
        )


def record_of(
    game: Game,
    bots: Sequence[str],
    bot_versions: Sequence[int | None],
    seed: int,
    index: int,
    rotation: int,
    moves: Sequence[tuple[int, int]],
    chance: Sequence[int] = (),
    start: State | None = None,
) -> Record:
    """The record of these moves. Without `chance`, it is the chance of that seed and index."""
    states, outcomes = follow(game, seed, index, moves, chance, start)
    last = states[-1]
    if not last.is_over:
        raise InputError("the moves stop before the game is over")
    return Record(
        game=game,
        bots=tuple(bots),
        bot_versions=tuple(bot_versions),
        seed=seed,
        index=index,
        rotation=rotation,
        moves=list(moves),
        chance=outcomes,
        scores=last.scores,
        ranks=last.ranks,
        length=last.length,
        start=None if start is None else states[0],
    )


def load_record(path: PathLike, *, game: GameLike | None = None) -> Record:
    """Opens a saved record, and checks it against the rules.

    A file never gets code imported, so give a game of your own as `game`, unless it is loaded.
    """
    stored = read_json(path)
    try:
        return record_from_dict(stored, game)
    except RulesError:
        raise
    except InputError as error:
        raise InputError(f"cannot open the record {path}: {error}") from None


def record_from_dict(stored: object, given: GameLike | None = None) -> Record:
    if not isinstance(stored, dict):
        raise InputError(f"expected a JSON object, not {shown(stored)}")
    if stored.keys() & HISTORY_KEYS:
        raise InputError("the game is unfinished; go on with it by `playout play GAME --from FILE`")
    if "standings" in stored:
        raise InputError("it holds a tournament's results, which `playout report` shows")
    check_format(stored.get("format"), RECORD_FORMAT, "it")

    def get(key: str, kind: type, item: Any = None, size: int | None = None) -> Any:
        value = stored.get(key)
        if not isinstance(value, kind):
            raise InputError(f"{key} must be of type {kind.__name__}, not {shown(value)}")
        if isinstance(value, list):
            if len(value) > most_moves(game) or size not in (None, len(value)):
                raise InputError(f"{key} must have {size or f'at most {MAX_MOVES:,}'} items")
            if wrong := [one for one in value if not isinstance(one, item)]:
                raise InputError(f"{key} cannot hold {shown(wrong[0])}")
        return value

    game = stored_game(
        stored | {"game": get("game", str), "options": get("options", dict)}, "it", given
    )
    record = record_of(
        game,
        get("bots", list, str, game.players),
        get("bot_versions", list, int | None, game.players),
        *checked_place(stored.get("seed"), stored.get("index"), stored.get("rotation")),
        checked_moves(get("moves", list, list)),
        [_small(outcome, "chance") for outcome in get("chance", list, int)],
        game.from_dict(get("start", dict)) if "start" in stored else None,
    )
    for key in ("chance", "scores", "ranks"):
        if get(key, list, int) != list(getattr(record, key)):
            raise InputError(f"its moves do not agree with its {key}")
    return record


def most_moves(game: Game) -> float:
    """In a file. A user's game has a limit of its own, which its rules enforce."""
    return MAX_MOVES if is_built_in(game._type) else math.inf


def _small(value: object, key: str) -> int:
    return numbers.whole(value, f"each number in {key}", 0, 2**31 - 1)


def checked_moves(moves: list[Any]) -> list[tuple[int, int]]:
    if any(not isinstance(move, list) or len(move) != 2 for move in moves):
        raise InputError("each move must be [seat, action]")
    return [(_small(seat, "moves"), _small(action, "moves")) for seat, action in moves]


def checked_place(seed: object, index: object, rotation: object) -> tuple[int, int, int]:
    return (
        numbers.whole(seed, "seed", 0, numbers.MAX_SEED),
        numbers.whole(index, "index", 0, numbers.MAX_INDEX),
        numbers.whole(rotation, "rotation", 0, numbers.MAX_ROTATION),
    )


def follow(
    game: Game,
    seed: int,
    index: int,
    moves: Sequence[tuple[int, int]],
    chance: Sequence[int] = (),
    start: State | None = None,
) -> tuple[list[State], list[int]]:
    """The state before each move and the last one, and the outcomes of chance on the way."""
    first = None if start is None else start._position
    key = _core.deal_key(seed, index)
    positions, outcomes = _core.follow(game._engine, first, key, moves, chance)
    return [State(game, position) for position in positions], outcomes


def place_of(record: Record) -> str:
    """What `replay` needs, besides the game and the bots, to play this game again."""
    rotation = f", rotation {record.rotation}" if record.rotation else ""
    start = "" if record.start is None else ", from a position"
    return f"seed {record.seed}, index {record.index}{rotation}{start}"


def outcome_of(record: Record) -> str:
    first = [str(seat) for seat, rank in enumerate(record.ranks) if rank == 1]
    if len(first) == 1:
        return f"seat {first[0]} wins"
    if len(first) == len(record.ranks):
        return "a draw"
    return f"seats {', '.join(first[:-1])} and {first[-1]} share the win"
