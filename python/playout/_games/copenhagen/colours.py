"""The colours of Copenhagen's text in a terminal."""

from rich.text import Text

_STYLES = {
    "red": "red",
    "yellow": "yellow",
    "green": "green",
    "blue": "bright_blue",
    "purple": "magenta",
}


def add_colours(text: Text) -> None:
    for colour, style in _STYLES.items():
        # The letter after "a" names a column, and is no square.
        text.highlight_regex(rf"(?i)\b{colour}\b|(?<!\ba )\b{colour[0]}\b", style)
    text.highlight_regex(r"(?m)(?<!\S)\.(?= |$)", "dim")
