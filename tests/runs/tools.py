"""Each command as a call of one shape, and a bot whose weights lie where no digest looks."""

from pathlib import Path

import playout

GAME = "gops:cards=7"
MINE = "mine.py:bot"
# Under its default option the weights do not count, so only tune's candidates show them.
SOURCE = """\
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights.txt")


def bot(view, legal, rng, scale=0.0):
    card = view.prize + scale * int(WEIGHTS.read_text())
    return min(legal, key=lambda action: abs(action + 1 - card) + rng.below(2))
"""
SCALED = f"{MINE}:scale=1"


def write_mine(weights=1, folder=Path()):
    (folder / "mine.py").write_text(SOURCE)
    (folder / "weights.txt").write_text(str(weights))


def _rows(data):
    return data.game_rows.to_table(), data.move_rows and data.move_rows.to_table()


def _collect(games=40, **options):
    return _rows(playout.collect(GAME, [SCALED, "random"], games, **options))


def _collect_from_a_position(**options):
    start = playout.replay(GAME, "random", seed=1).states()[3]
    return _collect(start=start, explore=0.3, **options)


def _tune(bot=MINE, against="match", **options):
    return playout.tune(GAME, bot, {"scale": 0.0}, against, 400, **options).to_dict()


def _tune_against(**options):
    return playout.tune(GAME, "flat", {"playouts": 1}, SCALED, 160, **options).to_dict()


WITH_A_FOLDER = {
    "tournament": lambda **options: playout.tournament(GAME, [SCALED, "match"], 40, **options),
    "compare": lambda **options: playout.compare(GAME, SCALED, "match", max_games=200, **options),
    "collect": _collect,
    "collect-scores": lambda **options: _collect(moves=False, **options),
    "collect-from-a-position": _collect_from_a_position,
    "tune": _tune,
    "tune-against": _tune_against,
}
WITHOUT = {
    "simulate": lambda **options: playout.simulate(GAME, [SCALED, "random"], 600, **options),
    "review": lambda **options: playout.review(GAME, SCALED, "random", 12, judge="flat", **options),
}


def call(command, **options):
    return (WITH_A_FOLDER | WITHOUT)[command](**{"seed": 1, "workers": 0} | options)


def told_apart(**options):
    """Two bots that differ only in an option too long for their names."""
    Path("table.py").write_text("def bot(view, legal, rng, k, table): return legal[table[0]]")
    bots = [playout.bot("table.py:bot:k=1", table=[first] * 20) for first in (0, -1)]
    return playout.tournament(GAME, bots, 8, seed=1, workers=0, **options)
