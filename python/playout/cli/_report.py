"""`playout report`"""

import functools
import io
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from playout._base.paths import PathLike, path_of
from playout._base.text import printable
from playout.cli._file_kinds import PAGE, TABLE, FileKind
from playout.cli._outputs import Output, Outputs, guarded_outputs, real
from playout.cli._records import GameOption
from playout.errors import InputError

STDOUT = "-"
_REPORT_SUFFIXES = (".html", ".htm", ".csv")


class ReportCommand(TyperCommand):
    """Reads a bare `--csv` as `--csv -`, since typer has no options whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            f"--csv={STDOUT}" if word == "--csv" and after[:1] == "-" and after != STDOUT else word
            for word, after in zip(args, [*args[1:], "--"], strict=False)
        ]
        return super().parse_args(ctx, filled)


def report(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="The `out` of a tournament.")],
    html: Annotated[
        str | None,
        typer.Option(
            "--html",
            "-o",
            metavar="FILE",
            help="Write the main page; FOLDER/report.html if nothing else is asked for.",
        ),
    ] = None,
    csv: Annotated[
        str | None,
        typer.Option("--csv", metavar="FILE", help="Write a row for each bot; - prints them."),
    ] = None,
    per_bot: Annotated[
        str | None,
        typer.Option("--per-bot", metavar="DIR", help="Write a page for each bot's author."),
    ] = None,
    game: GameOption = None,
) -> None:
    """Write a finished tournament's results as web pages or as a table."""
    from playout.arena import load_tournament
    from playout.report._bot_pages import bot_page_paths, write_bot_pages
    from playout.report._csv import csv_of, write_csv

    def say_written(what: object) -> None:
        print(f"Wrote {printable(str(what))}", file=sys.stderr if csv == STDOUT else sys.stdout)

    home = path_of(folder, "FOLDER")
    usual_page = home / "report.html"
    with guarded_outputs() as outputs:
        results = load_tournament(folder, game=game)
        bot_pages: dict[str, Output] = {}
        if per_bot is not None:
            pages_folder = outputs.claim_folder("--per-bot", per_bot)
            for bot, path in bot_page_paths(results, path_of(per_bot)).items():
                if html is None and real(path) == real(usual_page):  # a later report would take it
                    raise InputError(f"{path} is the name of the main page; choose another place")
                bot_pages[bot] = _claim(outputs, home, "--per-bot", path, PAGE)
        page = table = None
        if html is not None:
            page = _claim(outputs, home, "--html", html, PAGE)
        elif csv is None and per_bot is None:
            page = _claim(outputs, home, "report", usual_page, PAGE)
        if csv is not None and csv != STDOUT:
            table = _claim(outputs, home, "--csv", csv, TABLE)

        if per_bot is not None:
            real(pages_folder).mkdir(parents=True, exist_ok=True)
            write_bot_pages(results, home, {bot: one.path for bot, one in bot_pages.items()})
            say_written(f"{len(bot_pages)} pages in {path_of(per_bot)}")
        if page:
            outputs.write(page, results.report)
            say_written(page.name)
        if table:
            outputs.write(table, functools.partial(write_csv, results))
            say_written(table.name)
    if csv == STDOUT:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # names must survive any locale
        print(csv_of(results), end="")


def _claim(outputs: Outputs, home: Path, flag: str, given: PathLike, kind: FileKind) -> Output:
    """The whole folder is the command's input, also what it does not open, such as the lock."""
    path = real(path_of(given, flag))
    is_inside = real(home) in path.parents and path.is_file()
    if is_inside and path.suffix.lower() not in _REPORT_SUFFIXES and not kind.recognises(path):
        raise InputError(f"{flag} cannot write {given}: it may be part of the tournament")
    return outputs.claim(flag, given, kind)
