"""The few shapes that the drawings are made of."""

from html import escape
from typing import NamedTuple

# Every panel is this wide, so that it is legible on a phone and two fit on a desktop.
WIDTH = 360

INK = "#1f2933"
MUTED = "#66717e"
RULE = "#d3d8de"
WASH = "#f0f2f5"
WHITE = "#fff"
GOLD = "#f6d365"
ACCENT = "#b45309"
SEATS = ("#2563a8", "#c2410c", "#15803d", "#7e3fb2", "#0e7490", "#be185d", "#6b6b12", "#57534e")


class Scene(NamedTuple):
    """One position: a line of text, the markup of the shared panels, and that of each seat's."""

    heading: str
    table: list[str]
    seats: list[str]


def spaced(name: str) -> str:
    return name.replace("_", " ")


def _listed(attributes: dict[str, str | float | None]) -> str:
    return "".join(
        f' {name.replace("_", "-")}="{value if isinstance(value, str) else round(value, 1)}"'
        for name, value in attributes.items()
        if value is not None
    )


class Shapes:
    """A part of an SVG picture. Keyword arguments become attributes, with `-` for `_`."""

    def __init__(self) -> None:
        self._parts: list[str] = []

    def group(self, shapes: "Shapes", **attributes: str | float | None) -> None:
        self._parts.append(f"<g{_listed(attributes)}>{shapes}</g>")

    def add(self, tag: str, content: str = "", **attributes: str | float | None) -> None:
        listed = _listed(attributes)
        self._parts.append(
            f"<{tag}{listed}>{escape(content)}</{tag}>" if content else f"<{tag}{listed}/>"
        )

    def box(
        self, x: float, y: float, width: float, height: float, fill: str, **more: str | float | None
    ) -> None:
        self.add("rect", "", x=x, y=y, width=width, height=height, fill=fill, **{"rx": 3, **more})

    def disc(self, x: float, y: float, r: float, fill: str, **more: str | float | None) -> None:
        self.add("circle", "", cx=x, cy=y, r=r, fill=fill, **more)

    def path(self, d: str, stroke: str, fill: str = "none", **more: str | float | None) -> None:
        self.add("path", "", d=d, stroke=stroke, fill=fill, **more)

    def text(
        self,
        x: float,
        y: float,
        words: object,
        size: float = 12,
        fill: str = INK,
        anchor: str = "middle",
        bold: bool = False,
    ) -> None:
        """`y` is the middle of the line."""
        self.add(
            "text",
            str(words),
            x=x,
            y=y + 0.35 * size,
            font_size=size,
            fill=fill,
            text_anchor=anchor,
            font_weight=600 if bold else None,
        )

    def label(self, x: float, y: float, words: str, anchor: str = "start") -> None:
        self.text(x, y, words, 10.5, MUTED, anchor)

    def __str__(self) -> str:
        return "".join(self._parts)


class Panel(Shapes):
    """A whole SVG picture."""

    def __init__(self, label: str, height: int) -> None:
        super().__init__()
        self._opening = f'<svg viewBox="0 0 {WIDTH} {height}" aria-label="{escape(label)}">'

    def __str__(self) -> str:
        return f"{self._opening}{super().__str__()}</svg>"
