"""What `train` gives, and how the models that ship do at each table: docs/learning.md."""

import time

import pytest

import playout
from playout._bots.resolve import player_for
from playout._execution.play.seatings import filler_of
from playout.learn._alone import play_alone

SEED = 2  # no model was trained or chosen on these deals
TABLES = [
    *(f"copenhagen:players={n},rules={rules}" for n in (2, 3, 4) for rules in ("race", "end_card")),
    *(f"copenhagen:target={target}" for target in range(6, 21, 2)),
    *(f"longshot:players={n},stable={x}" for n in range(2, 9) for x in ("a", "b", "c", "plain")),
    *(f"gops:players=3,winner={winner}" for winner in ("highest", "highest_unique")),
    *(f"gops:{rule}" for rule in ("ties=discard", "prizes=ascending", "prizes=descending")),
]


def standing(game, bot, games):
    game = playout.load(game)
    players = player_for(bot, game), player_for(filler_of(game) or "greedy", game)
    shares = play_alone(game, *players, SEED, range(games // game.players), threads=2).shares
    low, high = shares.interval()
    return f"{shares.mean:.1%} ({low:.1%} to {high:.1%}) of {games:,} games"


@pytest.mark.parametrize(("game", "games"), [("copenhagen", 70_000), ("longshot", 60_000)])
def test_five_minutes_of_two_cores(note, game, games):
    began = time.perf_counter()
    model = playout.train(game, games, seed=1, threads=2)
    seconds = time.perf_counter() - began
    note(f"{game}: {games:,} games in {seconds:.0f} s; {standing(game, model.bot, 10_000)}")


@pytest.mark.parametrize("game", TABLES)
def test_learned_among_greedy(note, game):
    fair = 1 / playout.load(game).players
    note(f"{game:<40}fair {fair:.1%}  {standing(game, 'learned', 840)}")


@pytest.mark.parametrize("cards", [4, 5, 6])
def test_exploitability(note, cards):
    game, model = f"gops:cards={cards}", playout.load_model("gops")
    gain = playout.gops.exploitability(game, model)
    note(f"{game}: a best response to the model that ships wins {0.5 + gain:.2%}")
