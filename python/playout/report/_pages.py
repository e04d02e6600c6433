"""Fills in a template, and writes the page."""

from typing import Any

import jinja2

from playout._base.paths import PathLike
from playout._base.text import duration, printable, rating_with_interval, with_interval
from playout._base.version import __version__
from playout._base.writing import write_text
from playout._games.svg import SEATS

_environment = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters["printable"] = printable
_environment.globals.update(
    version=__version__,
    seat_colours=SEATS,
    duration=duration,
    with_interval=with_interval,
    rating_with_interval=rating_with_interval,
)


def rendered(template: str, **values: Any) -> str:
    return _environment.get_template(template).render(values)


def write_page(path: PathLike, template: str, **values: Any) -> None:
    write_text(path, rendered(template, **values))
