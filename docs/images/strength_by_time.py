"""Plays and draws the plot of docs/contests.md. It takes about six minutes on two quiet cores."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import PercentFormatter

import playout

GAMES = {"gops": "GOPS", "copenhagen": "Copenhagen", "longshot": "Long Shot"}
MILLISECONDS = [0.3, 1, 3, 10]

figure, plots = plt.subplots(1, len(GAMES), figsize=(9, 3), sharey=True, layout="constrained")
for plot, (game, title) in zip(plots, GAMES.items(), strict=True):
    plot.axhline(0.5, color="0.6", linewidth=0.8, linestyle="--")
    for bot, colour in ("expert", "#1f6fb5"), ("mcts", "#c2570c"):
        found = [
            playout.compare(game, f"{bot}:seconds={time / 1000}", "learned", games=400, seed=1)
            for time in MILLISECONDS
        ]
        print(game, bot, [f"{one.win_share:.1%}" for one in found], flush=True)
        low, high = np.array([one.interval for one in found]).T
        plot.fill_between(MILLISECONDS, low, high, color=colour, alpha=0.15, linewidth=0)
        plot.plot(MILLISECONDS, [one.win_share for one in found], "o-", color=colour, label=bot)
    plot.set(title=title, xscale="log", xlabel="milliseconds a move", ylim=(0, 0.85))
    plot.set_xticks(MILLISECONDS, list(map(str, MILLISECONDS)))
    plot.minorticks_off()
    plot.spines[["top", "right"]].set_visible(False)
plots[0].set_ylabel("win share against learned")
plots[0].yaxis.set_major_formatter(PercentFormatter(1))
plots[0].legend(frameon=False, loc="lower right")
figure.savefig(Path(__file__).with_suffix(".png"), dpi=110)
