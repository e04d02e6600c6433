"""Two-player GOPS, solved: perfect play, and an exact measure of any policy."""

from ._exploitability import exploitability
from ._solution import Solution, load_solution, solve

__all__ = ["Solution", "exploitability", "load_solution", "solve"]
