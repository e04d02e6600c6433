"""Fills in a template, and writes the page."""

from typing import Any

import jinja2

from .._files import PathLike, write_text
from .._text import printable
from .._version import __version__
from ._drawings.svg import SEATS

_environment = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters["printable"] = printable
_environment.globals.update(version=__version__, seat_colours=SEATS)


def write_page(path: PathLike, template: str, **values: Any) -> None:
    write_text(path, _environment.get_template(template).render(values))
