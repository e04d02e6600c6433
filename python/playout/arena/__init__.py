"""Which bot is better, and how sure is that? These names are also in `playout` itself."""

from playout._run.tally import Forfeit
from playout.arena._check import Check, check
from playout.arena._compare import compare
from playout.arena._comparison import Comparison
from playout.arena._results import Highlight, Standing, Tournament, load_tournament
from playout.arena._tournament import tournament

__all__ = [
    "Check",
    "Comparison",
    "Forfeit",
    "Highlight",
    "Standing",
    "Tournament",
    "check",
    "compare",
    "load_tournament",
    "tournament",
]
