"""`playout replay`"""

import os
import re
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from playout._base import numbers, specs
from playout._base.flags import BOT_HELP, JsonOption, SeedOption
from playout._base.paths import path_of
from playout._base.terminal import bots_to_stderr, console, print_json
from playout._base.text import printable
from playout._model.record import MAX_MOVES, Record, load_record, place_of
from playout._model.registry import games
from playout._model.state import State
from playout._run.replay import replay as replay_game
from playout.cli._outputs import guarded_outputs
from playout.cli._positions import FromOption, StepOption, start_from
from playout.cli._records import (
    GameOption,
    HtmlOption,
    RecordFiles,
    SaveOption,
    print_result,
    seat_named,
    show,
    tinted,
)
from playout.errors import InputError

# A game of the user's, as in pig.py, pig.py:Pig or some.module:Pig:target=50.
_OWN_GAME = re.compile(r"[^=]*(\.py|:\s*[^\W\d][\w.]*)\s*(:|$)", re.IGNORECASE)
# Each key as a Unix terminal sends it in either mode, and as Windows does.
_JUMPS = {
    **dict.fromkeys(("\x1b[C", "\x1bOC", "\xe0M", "n", " ", "\r", "\n"), 1),
    **dict.fromkeys(("\x1b[D", "\x1bOD", "\xe0K", "p"), -1),
    **dict.fromkeys(("\x1b[B", "\x1bOB", "\xe0P"), 10),
    **dict.fromkeys(("\x1b[A", "\x1bOA", "\xe0H"), -10),
    **dict.fromkeys(("\x1b[F", "\x1bOF", "\x1b[4~", "\xe0O", "G"), MAX_MOVES),
    **dict.fromkeys(("\x1b[H", "\x1bOH", "\x1b[1~", "\xe0G", "g"), -MAX_MOVES),
}


def replay(
    source: Annotated[
        str,
        typer.Argument(metavar="RECORD|GAME", help="A saved record, or a game with any options."),
    ],
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="BOT", help=f"By seat, or one for all: {BOT_HELP}."),
    ] = None,
    game: GameOption = None,
    seed: SeedOption = None,
    index: Annotated[int | None, typer.Option(help="Which game of the run; 0 if left out.")] = None,
    rotation: Annotated[
        int | None, typer.Option(help="Which seating of a tournament's deal; 0 if left out.")
    ] = None,
    position: FromOption = None,
    step: StepOption = None,
    save: SaveOption = None,
    html: HtmlOption = None,
    judge: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Let it judge each move on that page, such as expert."),
    ] = None,
    every: Annotated[
        bool, typer.Option("--all", help="Print every position, as into a pipe, with no stepping.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Step through one game, or write it as a web page."""
    if judge is not None and html is None:
        raise InputError("--judge shows its opinions on a page, so give --html FILE too")
    with guarded_outputs() as outputs:
        files = RecordFiles(outputs, save, html)
        if _is_record(source):
            record = load_record(source, game=game)
            if bots or {seed, index, rotation, position, step} != {None}:
                raise InputError(
                    "a saved record takes no bots, --seed, --index, --rotation, --from or --step"
                )
        elif game is not None:
            raise InputError(f"--game is for a saved record, and {source} names a game")
        elif seed is None and (index, rotation) != (None, None):
            raise InputError("--index and --rotation name a game of a run, so they need its --seed")
        else:
            with bots_to_stderr():
                record = replay_game(
                    source,
                    bots or "random",
                    seed=numbers.seed_or_new(seed),
                    index=index or 0,
                    rotation=rotation or 0,
                    start=start_from(source, position, step),
                )
        files.write(record, judge)
    if json:
        print_json(record.to_dict())
        return
    if every or (save is None and html is None):
        is_live = sys.stdin.isatty() and sys.stdout.isatty()
        (_step_through if is_live and not every else _print_all)(record)
    print(f"{printable(str(record.game))}, {place_of(record)}\n")
    print_result(record)


def _is_record(source: str) -> bool:
    if specs.folded(source.split(":")[0]) in games():
        return False
    if _OWN_GAME.match(source):
        return os.path.isfile(source) and not source.lower().endswith(".py")  # noqa: PTH113
    return bool(set(source.split("=")[0]) & set("./\\")) or path_of(source).is_file()


def _show_step(record: Record, states: Sequence[State], step: int) -> None:
    heading = "The start"
    if step > 0:
        seat, action = record.moves[step - 1]
        move = f"{seat_named(record.bots, seat)}: {record.game.action_name(action)}"
        heading = f"Move {step} of {len(record.moves)}, {move}"
    show(printable(heading), "bold")
    show(tinted(record.game, f"{states[step]}\n"))


def _print_all(record: Record) -> None:
    states = record.states()
    for step in range(len(states)):
        _show_step(record, states, step)


def _step_through(record: Record) -> None:
    states, step = record.states(), 0
    while True:
        console().clear()
        _show_step(record, states, step)
        show("← → one move   ↑ ↓ ten   Home, End   q quits", "dim")
        try:
            # Keys that are held down arrive several at a time.
            keys = re.findall(r"(?s)\x1b[\[O]\d*.|\xe0.|.", typer.getchar())
        except EOFError:
            return
        if not keys or {"q", "Q", "\x1b"} & set(keys):
            return
        for key in keys:
            step = max(0, min(step + _JUMPS.get(key, 0), len(record.moves)))
