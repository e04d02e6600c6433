"""Two-player GOPS, solved: perfect play, and an exact measure of any policy."""

from playout.gops._exploitability import exploitability
from playout.gops._solution import Solution, load_solution, solve

__all__ = ["Solution", "exploitability", "load_solution", "solve"]
