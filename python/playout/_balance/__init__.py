"""Is a game balanced? `run.py` is the place to start."""

from playout._balance.run import balance
from playout._balance.study import Finding, Study

__all__ = ["Finding", "Study", "balance"]
