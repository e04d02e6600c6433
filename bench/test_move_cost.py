"""What a move of each built-in bot costs."""

import pytest

import playout
from bench.test_strength import RUNGS


def moves_of(game, bot):
    """Work that plays games between copies of the bot, and counts the moves that have a choice."""
    games = 2 if bot in ("flat", "mcts", "expert") else 100
    repeats = {"random": 2000, "match": 2000, "greedy": 200, "lookahead": 10}.get(bot, 1)
    records = [playout.replay(game, bot, seed=1, index=index) for index in range(games)]
    choices = sum(
        len(state.legal(seat)) > 1
        for record in records
        for state, (seat, _) in zip(record.states(), record.moves, strict=False)
    )

    def work():
        playout.simulate(game, bot, games=games * repeats, seed=1, threads=1)
        return choices * repeats

    return work


@pytest.mark.parametrize(("game", "bot"), [rung for rung in RUNGS if rung[1] != "mcts"])
def test_cost(ratio, game, bot):
    target = None if game == "gops" else {"learned": 100, "expert": 1}.get(bot)
    work, peer = moves_of(game, bot), moves_of(game, "mcts")
    ratio(f"{game}, {bot} to mcts", work, peer, target, unit="moves", rounds=3)
