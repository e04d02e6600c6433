"""Collects the commands, and turns a user's mistake into one line and exit status 2."""

import io
import os
import sys
import traceback
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from .. import BotError, InputError, build_info
from ._compare import compare
from ._games import games
from ._play import play
from ._replay import replay
from ._report import report
from ._simulate import simulate
from ._solve import solve
from ._tournament import tournament

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(games)
app.command()(simulate)
app.command()(compare)
app.command()(tournament)
app.command()(report)
app.command()(replay)
app.command()(play)
app.command()(solve)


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
    print("playout:", "; ".join(message.strip().splitlines()), file=sys.stderr)
    sys.exit(2)


def _usage_mistake(error: typer.TyperException) -> str:
    message = error.format_message()
    message += "" if message.endswith((".", "?", ")")) else "."
    context = getattr(error, "ctx", None)
    if context is None:
        return message
    if commands := getattr(context.command, "commands", None):
        return f"{message} The commands are {', '.join(commands)}."
    flags = [flag for option in context.command.params for flag in option.opts if flag[0] == "-"]
    return f"{message} See `{context.command_path} --help`; its flags are {', '.join(flags)}."


def _print_own_traceback(error: BaseException) -> None:
    """Shows the bot's frames, without playout's."""
    report = traceback.TracebackException.from_exception(error)
    package = str(Path(__file__).parents[1])
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(package)]
    print("".join(report.format(chain=False)), end="", file=sys.stderr)


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may be outside the locale
    try:
        status = app(prog_name="playout", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except (InputError, ImportError) as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except BotError as error:
        if error.__cause__ is not None:
            _print_own_traceback(error.__cause__)
        _fail(str(error))
    except (typer.Abort, KeyboardInterrupt):
        status = 130
    except typer.TyperException as error:
        _fail(_usage_mistake(error))
    sys.exit(status or 0)
