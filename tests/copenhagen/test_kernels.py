"""Random games in queues against the ordinary rules."""

import pytest

import playout
from tests.helpers import assert_kernels_keep_the_rules


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("rules", ["", ",rules=end_card"])
def test_queues_play_the_games_of_the_rules(players, rules):
    assert_kernels_keep_the_rules(f"copenhagen:players={players}{rules}", "random", 600)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_queues_go_on_from_any_position(players, bot):
    game = playout.load("copenhagen", players=players)
    for start in playout.replay(game, bot, seed=1).states()[:-1]:
        assert_kernels_keep_the_rules(game, "random", 13, start=start, threads=1)
