"""What Jupyter shows of an object, as plain data for the template `notebook.html`."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from playout._base.text import with_interval

SHARE_HEADERS = ("win share", "95 % interval", "")


class HtmlTable(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[Any]]  # a cell is text, or a Bar
    left: int = 1  # columns of names, which come first


class Bar(NamedTuple):
    """A share from 0 to 1, with its interval."""

    share: float
    low: float
    high: float


def share_cells(share: float, interval: Iterable[float]) -> list[object]:
    return [*with_interval(share, interval, percent=True), Bar(share, *interval)]


def captions(names: Iterable[str], scores: Iterable[int]) -> list[str]:
    return [f"{name}: {score}" for name, score in zip(names, scores, strict=True)]


def notebook_html(title: str, *tables: HtmlTable, notes: Iterable[str] = (), **more: object) -> str:
    """It brings no style sheet, which would restyle the notebook."""
    from playout.report._pages import rendered  # Jinja is slow to import

    return rendered("notebook.html", title=title, tables=tables, notes=notes, **more)
