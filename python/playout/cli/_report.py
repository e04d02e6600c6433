"""`playout report`"""

from typing import Annotated

import typer

from playout._base.errors import InputError
from playout._base.files import path_of
from playout._base.text import printable


def report(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="The `out` of a tournament.")],
    html: Annotated[
        str | None,
        typer.Option("--html", "-o", metavar="FILE", help="FOLDER/report.html if left out."),
    ] = None,
) -> None:
    """Write a finished tournament's results as one web page."""
    from playout.arena import load_tournament

    results = load_tournament(folder)
    path = path_of(folder) / "report.html" if html is None else path_of(html)
    is_inside = path_of(folder).resolve() in path.resolve().parents
    if is_inside and path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} may be part of the tournament; give the page a name in .html")
    results.report(path)
    print(f"Wrote {printable(str(path))}")
