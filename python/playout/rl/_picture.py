"""The text of a game as a picture, for the libraries' video recorders."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

# In pixels. A video needs frames of one size, so a long text gets smaller letters.
_SIDE, _MARGIN, _LARGEST_FONT = 720, 12, 16
_LETTER_WIDTH, _LINE_HEIGHT = 0.63, 1.4  # in font sizes, rounded up


def picture_of(text: str) -> NDArray[np.uint8]:
    lines = text.splitlines()
    extent = max(_LETTER_WIDTH * max(map(len, lines)), _LINE_HEIGHT * len(lines))
    figure = Figure((_SIDE / 72, _SIDE / 72), dpi=72, facecolor="white")
    figure.text(
        _MARGIN / _SIDE,
        1 - _MARGIN / _SIDE,
        text,
        color="black",
        family="DejaVu Sans Mono",
        size=min(_LARGEST_FONT, (_SIDE - 2 * _MARGIN) / extent),
        verticalalignment="top",
        parse_math=False,
        usetex=False,
    )
    pixels, _ = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return np.frombuffer(pixels, np.uint8).reshape(_SIDE, _SIDE, 4)[..., :3].copy()
