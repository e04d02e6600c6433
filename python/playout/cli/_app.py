"""Collects the commands, and turns a user's mistake into one line and exit status 2."""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from playout import _games
from playout._base import streams
from playout._base.messages import users_traceback
from playout._base.native import build_info
from playout._base.terminal import plain_lines
from playout._base.text import printable
from playout.cli._advise import advise
from playout.cli._balance import balance
from playout.cli._check import check
from playout.cli._collect import collect
from playout.cli._compare import compare
from playout.cli._exploit import exploit
from playout.cli._games import games
from playout.cli._play import play
from playout.cli._replay import replay
from playout.cli._report import ReportCommand, report
from playout.cli._review import review
from playout.cli._simulate import simulate
from playout.cli._tournament import tournament
from playout.cli._train import train
from playout.cli._tune import tune
from playout.errors import BotError, InputError, ModelWarning, RulesError

_INTERRUPTED, _BROKEN_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE
_HERE = Path(__file__).parent
# Typer does not name this class, which is Click's in some of its versions and its own in others.
_UsageError: Any = typer.BadParameter.__base__
_pythons_format = warnings.formatwarning

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_commands: list[Callable[..., None]] = [
    games,
    simulate,
    collect,
    check,
    compare,
    tournament,
    report,
    review,
    replay,
    play,
    advise,
    tune,
    train,
    exploit,
    balance,
]
for _command in (*_commands, *_games.commands()):
    app.command(cls=ReportCommand if _command is report else None)(_command)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Say which build runs.")] = False,
) -> None:
    """Simulate tabletop games, and find out which bot is better."""
    if version:
        print("playout {version} ({cpu} path, {compiler})".format(**build_info()))
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def _fail(message: str) -> NoReturn:
    print("playout:", plain_lines("; ".join(message.strip().splitlines())), file=sys.stderr)
    sys.exit(2)


def _usage_mistake(error: Any) -> str:
    message: str = error.format_message()
    message += "" if message.endswith((".", "?", ")")) else "."
    context = getattr(error, "ctx", None)
    if context is None:
        return message
    if commands := getattr(context.command, "commands", None):
        return f"{message} The commands are {', '.join(commands)}."
    flags = [flag for option in context.command.params for flag in option.opts if flag[0] == "-"]
    return f"{message} See `{context.command_path} --help`; its flags are {', '.join(flags)}."


def _format_warning(message: Warning | str, category: type[Warning], *place: Any) -> str:
    """A doubt about a file's encoding, a model or a bot is not about a line of code."""
    if category in (UnicodeWarning, ModelWarning) or Path(place[0]).parent == _HERE:
        return f"playout: {printable(str(message))}\n"
    return plain_lines(_pythons_format(message, category, *place))


def main() -> NoReturn:
    warnings.formatwarning = _format_warning  # type: ignore[assignment]
    streams.prepare()
    try:
        status = app(prog_name="playout", standalone_mode=False)
        sys.stdout.flush()
        if streams.has_reader_left() and status != _INTERRUPTED:
            status = _BROKEN_PIPE
    except RulesError as error:
        error._replay = None  # which only a program could call
        _fail(str(error))
    except (InputError, ImportError) as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except BotError as error:
        if error.__cause__ is not None:
            traceback = users_traceback(error.__cause__, chain=False)
            print(plain_lines(traceback), end="", file=sys.stderr)
        for note in filter(None, getattr(error, "__notes__", ())):  # a worker's traceback
            print(plain_lines(note), file=sys.stderr)
        _fail(str(error))
    except (typer.Abort, KeyboardInterrupt):
        status = _INTERRUPTED
    except _UsageError as error:
        _fail(_usage_mistake(error))
    sys.exit(status or 0)
