"""Draws the plot of docs/solver.md: python solver_openings.py CARRY_FILE DISCARD_FILE OUT.png"""

import sys

import matplotlib.pyplot as plt
import numpy as np

from playout.gops import load_solution

*paths, out = sys.argv[1:]
figure, panels = plt.subplots(1, len(paths), figsize=(10, 4.6), sharey=True, layout="constrained")
for path, panel in zip(paths, panels, strict=True):
    solution = load_solution(path, verify=False)
    opening = solution.opening
    cards = np.arange(1, len(opening) + 1)
    chances = np.ma.masked_less(100 * opening.T, 1e-7)
    cells = panel.pcolormesh(cards, cards, chances, cmap="YlGnBu", vmin=0, vmax=80)
    panel.plot(cards, opening @ cards, color="crimson", marker=".", label="mean bid")
    panel.set(title=f"ties={solution.game.options['ties']}", xlabel="first prize", aspect="equal")
    panel.set(xticks=cards, yticks=cards)
panels[0].set_ylabel("first bid")
panels[0].legend(loc="upper left", frameon=False)
figure.colorbar(cells, ax=panels, label="chance of the bid, % (white: never)")
figure.savefig(out, dpi=100)
