"""The core against the model at every decision, and the lanes against the core."""

import functools
from collections import Counter

import pytest

import playout
from tests.helpers import assert_kernels_keep_the_rules
from tests.longshot.model import HORSES, Model, built_in
from tests.longshot.table import load, mixed_stable

STABLES = ["a", "b", "c", "plain"]


def assert_same_table(model, state):
    written = state.to_dict()
    assert written["positions"] == list(model.positions.values())
    assert written["podium"] == model.podium
    assert written["marks"] == [sorted(model.marks[horse]) for horse in HORSES]
    assert written["bonuses_owed"] == sum(player.owed for player in model.players)
    for player, sheet in zip(model.players, written["sheets"], strict=True):
        assert sheet | {"bonuses": sorted(sheet["bonuses"])} == {
            "cash": player.cash,
            "wilds": player.wilds,
            "bets": [player.bets.get(horse, 0) for horse in HORSES],
            "crossed": sorted(player.crossed),
            "helmets": sorted(player.helmets),
            "jerseys": sorted(player.jerseys),
            "horses": sorted(player.horses),
            "bonuses": sorted(player.bonuses.elements()),
        }
    assert state.length == model.rounds
    return written


def assert_same_score_sheets(model, state):
    view = state.view(0)
    assert (state.scores, state.ranks) == (model.scores(), model.ranks())
    assert view.payouts.tolist() == [model.payout(horse) for horse in HORSES]
    for player in model.players:
        lines = model.score_sheet(player)
        assert {line: getattr(view, line)[player.seat] for line in lines} == lines


def follow(stable, players, bot, index):
    """Plays one game on both, and returns the abilities that were triggered."""
    game = load(stable, players)
    record = playout.replay(game, bot, seed=5, index=index)
    model = Model(players, built_in(stable) if stable in STABLES else stable, record.chance)
    *before_moves, last = record.states()
    steps, chosen, name_of = model.play(), None, functools.cache(game.action_name)
    for state, (seat, action) in zip(before_moves, record.moves, strict=True):
        assert steps.send(chosen) == (seat, set(map(name_of, state.legal(seat))))
        written = assert_same_table(model, state)
        if written["decision"] != "action":
            assert game.from_dict(written).view(seat) == state.view(seat)
            assert state.view(seat).sample(playout.Rng(1)).legal(seat) == state.legal(seat)
        chosen = name_of(action)
    with pytest.raises(StopIteration):
        steps.send(chosen)
    assert next(model.chance, None) is None
    assert_same_table(model, last)
    assert_same_score_sheets(model, last)
    return model.used


@pytest.mark.parametrize("bot", ["random", "greedy"])
@pytest.mark.parametrize("players", [2, 4, 8])
@pytest.mark.parametrize("stable", STABLES)
def test_built_in_stables(stable, players, bot):
    for index in range(24 // players):
        follow(stable, players, bot, index)


@pytest.mark.parametrize("bot", ["random", "greedy"])
@pytest.mark.parametrize("players", [2, 4, 8])
@pytest.mark.slow
def test_mixed_stables(players, bot):
    used = Counter()
    for index in range(240 // players):
        used += follow(mixed_stable(1000 * players + index), players, bot, index)
    assert len(used) >= 13  # of the 14 abilities that have a trigger


@pytest.mark.parametrize("players", [2, 3, 8])
def test_lanes_play_the_same_games_as_the_rules(players):
    for stable in [*STABLES, *map(mixed_stable, range(100))]:
        game = load(stable, players)
        assert_kernels_keep_the_rules(game, "random", 301)


@pytest.mark.parametrize("players", [2, 3, 8])
def test_lanes_go_on_from_any_position(players):
    for index, stable in enumerate([*STABLES, *map(mixed_stable, range(4))]):
        game = load(stable, players)
        for start in playout.replay(game, "greedy", seed=1, index=index).states()[:-1]:
            assert_kernels_keep_the_rules(game, "random", 13, start=start, threads=1)


def test_lanes_go_on_from_a_position_at_the_limits():
    rich = {"cash": 1_000_000, "bets": [1_000_000] * 8, "horses": [2]}
    start = load("a", 2).from_dict({"round": 1_000_000_000 - 3, "sheets": [rich, {"cash": 0}]})
    assert_kernels_keep_the_rules(start.game, "random", 301, start=start)
