"""Which bot is better, and how sure is that? These names are also in `playout` itself."""

from ._compare import compare
from ._comparison import Comparison
from ._results import Highlight, Standing, Tournament, load_tournament
from ._tally import Forfeit
from ._tournament import tournament

__all__ = [
    "Comparison",
    "Forfeit",
    "Highlight",
    "Standing",
    "Tournament",
    "compare",
    "load_tournament",
    "tournament",
]
