"""The report's scales, colours and histograms. Names stay in the HTML, and never enter a plot."""

import base64
import io
import math
from collections.abc import Mapping, Sequence

import matplotlib.style
import numpy as np
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from playout._games.svg import MUTED, RULE, SEATS

_MOST_BARS = 40
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "playout",  # the same results give the same page
    "font.size": 9.5,
    "axes.edgecolor": RULE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


class Scale:
    """An axis that holds all the intervals, with round ticks."""

    def __init__(self, intervals: Sequence[tuple[float, float]], ticks: int = 4) -> None:
        low, high = min(map(min, intervals), default=0), max(map(max, intervals), default=0)
        margin = 0.06 * (high - low) or 1
        self._low, self._high = low - margin, high + margin
        values = MaxNLocator(ticks, steps=[1, 2, 5, 10]).tick_values(self._low, self._high)
        self.ticks = [float(tick) + 0.0 for tick in values if low <= tick <= high]

    def __call__(self, value: float) -> str:
        """How far along the axis a value lies."""
        return f"{(value - self._low) / (self._high - self._low):.2%}"

    def from_top(self, value: float) -> str:
        """The same for an upright axis."""
        return self(self._low + self._high - value)


def heat(share: float) -> str:
    """From orange at 0 to blue at 1, and always light enough for dark text."""
    colours = matplotlib.colormaps["Blues" if share > 0.5 else "Oranges"]
    return to_hex(colours(0.5 * math.sqrt(2 * abs(share - 0.5))) if share != 0.5 else "white")


def histograms(counts: Mapping[str, Mapping[int, int]]) -> dict[str, str]:
    """For each bot that has scores, the address of an SVG image. All have the same axes."""
    counts = {bot: one for bot, one in counts.items() if one}
    if not counts:
        return {}
    low, high = min(map(min, counts.values())), max(map(max, counts.values()))
    width = math.ceil((high - low + 1) / _MOST_BARS)
    edges = np.arange(low, high + width + 1, width) - 0.5
    heights = {
        bot: np.histogram(list(one), edges, weights=list(one.values()))[0] / sum(one.values())
        for bot, one in counts.items()
    }
    images = {}
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(3.4, 1.45))
        axes = figure.add_axes((0.16, 0.17, 0.81, 0.78))
        axes.set(xlim=edges[[0, -1]], ylim=(0, 1.05 * max(map(max, heights.values()))))
        axes.xaxis.set_major_locator(
            MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
        )
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        for bot, shares in heights.items():
            bars = axes.stairs(shares, edges, fill=True, color=SEATS[0], alpha=0.8)
            image = io.BytesIO()
            figure.savefig(image, format="svg", metadata={"Date": None})
            bars.remove()
            images[bot] = "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
    return images
