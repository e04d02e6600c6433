"""`playout play`"""

import contextlib
import functools
import io
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import typer
from rich.text import Text

from playout._base import numbers, specs
from playout._base._core import Rng, View
from playout._base.flags import BOT_HELP, GameArgument, SeedOption
from playout._base.paths import path_of
from playout._base.terminal import bots_to_stderr
from playout._base.text import printable
from playout._bots.memory import Care
from playout._bots.players import Player, per_move_among
from playout._bots.programs.scope import ProgramScope
from playout._bots.resolve import bot, player_for
from playout._execution.play.lineup import Lineup
from playout._execution.play.memory_check import shared_memory_error
from playout._execution.play.memory_trial import disturbed_at
from playout._games import routes_for
from playout._model.game import Game
from playout._model.loading import load
from playout._model.record import Record
from playout._model.registry import is_built_in
from playout._model.state import State
from playout._run.advise import advice_of, adviser
from playout._run.replay import play_one
from playout.cli._advise import print_advice
from playout.cli._file_kinds import GAME
from playout.cli._outputs import Output, Outputs, guarded_outputs
from playout.cli._play_commentary import Commentary
from playout.cli._play_menu import Menu, QuitError
from playout.cli._positions import Sitting, StepOption, read_position
from playout.cli._records import HtmlOption, RecordFiles, print_result, seat_named, show, tinted
from playout.errors import BotError, InputError

_MOVES_IN_A_HINT = 5


class _UndoError(Exception):
    """The sitting has lost some moves, so the game must be taken up anew."""


@dataclass(eq=False)
class Person(Player):
    sitting: Sitting
    game_spec: str  # by which another process finds the game
    commentary: Commentary
    outputs: Outputs
    asked_for: Output | None  # by --save
    last_saved: Output | None = None

    def look(self, view: View) -> None:
        # The moves come last, since a tall position would push them off the screen.
        show("\n" + "-" * 60, "dim")
        show(tinted(view.game, f"{view}\n"))
        if news := self.commentary.take_news():
            show(Text("\n").join([*news, Text()]))

    def move(self, view: View, rng: Rng, deal: int = 0) -> int:
        self.look(view)
        if len(view.legal) == 1:
            print("You have only one move.")
            return view.legal[0]
        seed = rng.below(2**31)
        commands = {
            "hint": lambda spec: _hint(view, spec, seed),
            "save": self.save,
            "undo": self.undo,
        }
        return Menu(view.game, routes_for(view), str(view), commands).ask()

    def before_move(self, state: State, seat: int, action: int) -> None:
        self.commentary.before_move(state, seat, action)
        self.sitting.moves.append((seat, action))

    def undo(self, typed: str = "") -> None:
        if typed:
            raise InputError("type undo alone, once for each move")
        action = self.sitting.take_back()
        print(printable(f"You take back: {self.sitting.game.action_name(action)}"))
        raise _UndoError

    def play_on(self, seated: Sequence[Player]) -> Record:
        sitting = self.sitting
        play = functools.partial(play_one, sitting.game, seated, sitting.seed, 0, 0)
        reminded = [
            seat for seat, one in enumerate(seated) if isinstance(one, _Opponent) and one.remembers
        ]
        while True:
            made = list(sitting.moves)
            self.commentary.catch_up(sitting.states(), made)
            with contextlib.suppress(_UndoError):
                return play(self.before_move, sitting.start, made, reminded=reminded)

    def save(self, typed: str = "") -> None:
        self.save_as(self._output_named(typed.strip("'\"")))

    def save_as(self, output: Output) -> None:
        self.outputs.write(output, self.sitting.save)
        self.last_saved = output
        bots = [] if _are_built_in(self.sitting.bots) else self.sitting.bots
        command = shlex.join(["playout", "play", self.game_spec, *bots, "--from", output.name])
        print(printable(f"Saved. To go on: {command}"))

    def _output_named(self, name: str) -> Output:
        for output in self.last_saved, self.asked_for:
            if output and name in ("", output.name):
                return output
        if not name:
            raise InputError("say where, as in: save game.json")
        if path_of(name).is_file():  # in the middle of a game, a slip must not cost another one
            raise InputError(f"{name} is there already; choose another name")
        return self.outputs.checked("save", name, GAME)


@dataclass(eq=False)
class _Opponent(Player):
    """A bot whose output stays out of the person's game."""

    bot: Player

    @property
    def version(self) -> int | None:
        return self.bot.version

    @property
    def remembers(self) -> bool:
        return self.bot.is_made_for_each_game or self.bot.per_move is not None

    def for_seat(self, seat: int) -> Player:
        with bots_to_stderr():
            return _Opponent(self.name, self.bot.for_seat(seat))

    def move(self, view: View, rng: Rng, deal: int = 0) -> int:
        with bots_to_stderr():
            return self.bot.move(view, rng, deal)

    def finish(self, scores: Sequence[int], ranks: Sequence[int]) -> None:
        self.bot.finish(scores, ranks)


def _hint(view: View, spec: str, seed: int) -> None:
    with bots_to_stderr():
        advice = advice_of(adviser(spec or None, view.game), view, seed)
    print(f"{printable(advice.bot)} thinks:")
    print_advice(advice, _MOVES_IN_A_HINT)
    print()


def play(
    context: typer.Context,
    game: GameArgument,
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="BOT", help=f"One for each other seat, or one for all: {BOT_HELP}."),
    ] = None,
    seat: Annotated[
        int, typer.Option(help="Your seat, from 0; with --from, the one to act if left out.")
    ] = 0,
    seed: SeedOption = None,
    save: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Save the record, or the position if you leave early."),
    ] = None,
    html: HtmlOption = None,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE", help="A saved game, a typed position or a record."),
    ] = None,
    step: StepOption = None,
) -> None:
    """Play a game against bots, seeing only what your seat may know."""
    with guarded_outputs() as outputs, ProgramScope():
        sitting = _sitting(game, bots, seed, source, step, outputs)
        if getattr(context.get_parameter_source("seat"), "name", "") != "DEFAULT":
            sitting.seat = numbers.whole(seat, "--seat", 0, sitting.game.players - 1)
        spec = sitting.game.name if is_built_in(sitting.game._type) else specs.parse(game)[0]
        _play(sitting, spec, outputs, RecordFiles(outputs, save, html))


def _play(sitting: Sitting, spec: str, outputs: Outputs, files: RecordFiles) -> None:
    rules = sitting.game
    seated = _opponents(rules, sitting.bots)
    names = [player.name for player in seated]
    names.insert(sitting.seat, "you")
    person = Person("you", sitting, spec, Commentary(names, sitting.seat), outputs, files.saved)
    seated.insert(sitting.seat, person)
    seats = ", ".join(seat_named(names, one) for one in range(rules.players))
    print(printable(f"{rules}: {seats}"))
    print("Type help for help, hint for advice, or quit to leave.")
    _prepare_keyboard()
    again = f"--seed {sitting.seed} gives this {'deal' if sitting.start is None else 'luck'} again."
    try:
        record = person.play_on(seated)
    except (QuitError, EOFError, KeyboardInterrupt) as error:
        unsaved = ", so no page was written" if files.page else ""
        print(f"\nYou left before the end{unsaved}. {again}")
        if files.saved:
            person.save_as(files.saved)
        raise typer.Exit(130 if isinstance(error, KeyboardInterrupt) else 0) from None
    except BotError as error:  # `replay` cannot make the person's moves
        error.args = (f"{str(error).rpartition(': playout.replay')[0]}: --seed {sitting.seed}",)
        if files.saved:
            person.save_as(files.saved)
        raise
    person.look(record.states()[-1].view(sitting.seat))
    print_result(record)
    print(again)
    files.write(record)


def _sitting(
    game: str,
    bots: list[str] | None,
    seed: int | None,
    source: str | None,
    step: int | None,
    outputs: Outputs,
) -> Sitting:
    new_seed = numbers.seed_or_new(seed)
    if source is None:
        if step is not None:
            raise InputError("--step needs a record, given with --from")
        rules = load(game)
        return Sitting(rules, new_seed, 0, bots or _usual_bots(rules), None, [])
    found = read_position(game, source, step, new_seed)
    if found.is_saved_game:
        outputs.allow_update(source)
    state, saved = found.state, found.sitting
    if saved is None:
        return Sitting(
            state.game, new_seed, state.to_act[0], bots or _usual_bots(state.game), state, []
        )
    if not bots and not _are_built_in(saved.bots):  # a file alone must not get code run
        raise InputError(f"name the bots again: {source} was played with {shlex.join(saved.bots)}")
    saved = replace(saved, bots=bots or saved.bots)
    return (
        saved
        if seed in (None, saved.seed)
        else replace(saved, seed=new_seed, start=state, moves=[])
    )


def _usual_bots(game: Game) -> list[str]:
    return ["greedy" if "greedy" in game.bots else "random"]


def _are_built_in(bots: Sequence[str]) -> bool:
    return all(bot(spec)._is_built_in for spec in bots)


def _prepare_keyboard() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):  # Windows has none, and needs none
                import readline  # noqa: F401 - it gives `input` arrow keys and a history


def _opponents(game: Game, bots: Sequence[str]) -> list[Player]:
    others = game.players - 1
    if len(bots) not in (1, others):
        raise InputError(
            f"{game} has {game.players} seats and one is yours, but {len(bots)} bots were given; "
            "give one for each other seat or one for all, or set the game's option `players`"
        )
    with bots_to_stderr():
        players = [player_for(spec, game) for spec in bots]
    seated = players * (others // len(bots))
    if len(per_move := per_move_among(seated)) > 1:
        # A person's game cannot be played again if they turn out to share their memory.
        for one in per_move.values():
            one.memory.needs = Care.APART
        with bots_to_stderr():
            table = Lineup.by_seat(game, [seated[0], *seated])
            if disturbed := disturbed_at(table, is_interleaved=False):
                raise shared_memory_error(disturbed)
    return [_Opponent(one.name, one) for one in seated]
