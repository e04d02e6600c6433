"""Every game can be compared and played in a tournament, at its fewest seats and its most."""

import pytest

import playout
from tests.conformance.cases import NAMES, SPECS, quick_bots

JUDGES = ("flat", "mcts", "learned", "expert")


def _extremes(name):
    games = [game for game in map(playout.load, SPECS) if game.name == name and game.players > 1]
    return {str(pick(games, key=lambda game: game.players)) for pick in (min, max)}


def as_random(view, legal, rng):
    return rng.choice(legal)


@pytest.mark.parametrize("spec", sorted(one for name in NAMES for one in _extremes(name)))
def test_compare_and_tournament(game, tmp_path):
    bots = {name: name for name in quick_bots(game)[:2]} | {"python": as_random}
    found = playout.tournament(game, bots, 4, tables="pairs", seed=1, out=tmp_path, workers=0)
    assert found == playout.load_tournament(tmp_path)
    assert (set(found.bots), found.forfeits) == (set(bots), [])
    assert found.head_to_head["python"]["random"] == 0.5
    assert sum(found.seat_win_share) == pytest.approx(1)
    assert {one.bot for one in found.highlights} == set(bots)
    other = list(bots)[-2]
    alone = playout.compare(game, other, "random", games=4, seed=1)
    assert alone.win_share == found.head_to_head[other]["python"]


@pytest.mark.parametrize("spec", sorted(one for name in NAMES for one in _extremes(name)))
def test_a_pool_and_mixed_tables(game):
    same = {"games": 1, "seed": 1, "workers": 0}
    pool = [*quick_bots(game)[:2], as_random]
    assert playout.compare(game, as_random, "random", against=pool, **same).gain == 0
    bots = {f"random {seat}": "random" for seat in range(1, game.players)} | {"python": as_random}
    found = playout.tournament(game, bots, tables="mixed", **same)
    assert {(one.rating, one.forfeits) for one in found.standings} == {(0, 0)}


@pytest.mark.parametrize("name", NAMES)
def test_a_review_by_each_bot_that_can_judge(name):
    judges = [one for one in quick_bots(playout.load(name)) if one.startswith(JUDGES)]
    for judge in judges:
        found = playout.review(name, "random", "random", 1, judge=judge, seed=1)
        assert found.moves > 0
        assert sum(found.by_kind.values()) == pytest.approx(found.loss_per_game)
        assert all(0 < one.loss <= one.win_share + 1e-6 <= 1.001 for one in found.worst)
