"""Which bot is better, how sure is that, and why? These names are also in `playout` itself."""

from playout._execution.play.tally import Forfeit
from playout.arena._check import Check, check
from playout.arena._compare import compare
from playout.arena._comparison import Balance as _Balance  # noqa: F401 - for pickles
from playout.arena._comparison import Comparison
from playout.arena._losses import Loss
from playout.arena._results import Highlight, Standing, Tournament, load_tournament
from playout.arena._review import review
from playout.arena._review_results import Mistake, Review
from playout.arena._tournament import tournament

__all__ = [
    "Check",
    "Comparison",
    "Forfeit",
    "Highlight",
    "Loss",
    "Mistake",
    "Review",
    "Standing",
    "Tournament",
    "check",
    "compare",
    "load_tournament",
    "review",
    "tournament",
]
