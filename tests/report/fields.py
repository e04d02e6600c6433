"""Tournaments whose reports have something to show."""

import playout
from tests.report.tools import HOSTILE_NAMES


def shifted(by):
    """Bids that much above the prize. Each beats the one just below it, which makes a cycle."""
    return lambda view, legal, rng: (view.prize - 1 + by) % 5


def moody(view, legal, rng):
    if rng.below(40) == 0:
        raise ValueError("</pre><script>alert(3)</script>")
    return rng.choice(legal)


def troubled(**options):
    """Hostile names, a cycle, forfeits, and a bot that is set aside."""
    bots = [shifted(0), shifted(1), shifted(2), shifted(3), moody]
    field = dict(zip(HOSTILE_NAMES, bots, strict=True)) | {"<b>lost": lambda view, legal, rng: 99}
    return playout.tournament("gops:cards=5", field, games=100, seed=1, workers=0, **options)
