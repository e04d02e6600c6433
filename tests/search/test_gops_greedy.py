import pytest

import playout


@pytest.mark.parametrize(
    ("hands", "prize", "pot", "prizes_left", "bid"),
    [
        ([[2, 5, 9], [2, 5, 9]], 7, 7, [1, 13], 5),  # the middle card for the middle prize
        ([[2, 5, 9], [2, 5, 9]], 7, 14, [1, 13], 9),  # a carried pot counts in full
        ([[5, 8, 9], [1, 2, 6]], 13, 13, [1, 7], 8),  # the cheapest card that is sure to win
        ([[1, 2, 3], [7, 8, 9]], 13, 13, [1, 7], 1),  # the lowest of those that are sure to lose
        ([[3, 8, 9], [1, 2, 8]], 13, 13, [1, 7], 9),  # a card that may tie is not as good
    ],
)
def test_its_bid(hands, prize, pot, prizes_left, bid):
    position = {"hands": hands, "prize": prize, "pot": pot, "prizes_left": prizes_left}
    view = playout.load("gops").from_dict(position).view(0)
    assert playout.bot("greedy")(view, view.legal, playout.Rng(1)) == bid - 1


@pytest.mark.parametrize(("players", "least"), [(2, 0.9), (3, 0.6)])
def test_it_beats_random(players, least):
    bots = ["greedy"] + ["random"] * (players - 1)
    result = playout.simulate(f"gops:players={players}", bots, games=5000, seed=1)
    assert result.win_share[0] > least
