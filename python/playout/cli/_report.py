"""`playout report`"""

import io
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from playout._base.paths import path_of
from playout._base.text import printable
from playout.errors import InputError

STDOUT = "-"
PAGE_SUFFIXES = (".html", ".htm")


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
) -> None:
    """Write a finished tournament's results as web pages or as a table."""
    from playout.arena import load_tournament
    from playout.report._bot_pages import bot_page_paths, write_bot_pages
    from playout.report._csv import csv_of, write_csv

    results = load_tournament(folder)
    home = path_of(folder)
    main_page = home / "report.html" if html is None else path_of(html)
    table = None if csv in (None, STDOUT) else path_of(csv)
    bot_pages = {} if per_bot is None else bot_page_paths(results, path_of(per_bot))
    # The main page counts even if it is not written now: later, it would replace an author's page.
    _check_targets(home, [main_page, *bot_pages.values()], table)

    def say_written(what: object) -> None:
        print(f"Wrote {printable(str(what))}", file=sys.stderr if csv == STDOUT else sys.stdout)

    if per_bot is not None:
        _make_folder(path_of(per_bot))
        write_bot_pages(results, home, bot_pages)
        say_written(f"{len(bot_pages)} pages in {path_of(per_bot)}")
    if html is not None or (csv is None and per_bot is None):
        results.report(main_page)
        say_written(main_page)
    if table is not None:
        write_csv(results, table)
        say_written(table)
    if csv == STDOUT:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # names must survive any locale
        print(csv_of(results), end="")


def _check_targets(home: Path, pages: list[Path], table: Path | None) -> None:
    """Refuses, before anything is written, to overwrite the tournament or another of the files."""
    targets: list[tuple[Path, tuple[str, ...]]] = [(page, PAGE_SUFFIXES) for page in pages]
    if table is not None:
        targets.append((table, (".csv",)))
    taken = set()
    for path, suffixes in targets:
        real = path.resolve()
        if (
            home.resolve() in real.parents
            and real.is_file()
            and real.suffix.lower() not in suffixes
        ):
            raise InputError(f"{path} may be part of the tournament; give a name in {suffixes[0]}")
        if real in taken:
            raise InputError(f"{path} is the name of another page; choose another place")
        taken.add(real)


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{path} is not a folder, and --per-bot needs one") from None
