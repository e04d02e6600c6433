"""What playout is measured against, and the runs that several benchmarks share."""

import pyspiel

import playout

GOOFSPIEL = pyspiel.load_game("goofspiel", {"num_cards": 13, "players": 2})


def open_spiel_games(games, bots):
    for seed in range(games):
        pyspiel.evaluate_bots(GOOFSPIEL.new_initial_state(), bots, seed)
    return games


def yardstick(games):
    """OpenSpiel's 13-card goofspiel between its native uniform random bots, on one thread."""
    return open_spiel_games(games, [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)])


def simulation(game, bots, games, threads=1):
    """Work for the `ratio` fixture."""
    return lambda: playout.simulate(game, bots, games=games, seed=1, threads=threads).games


def decisions_per_game(game, sample=1000):
    """The mean number of moves in a random game."""
    records = (playout.replay(game, "random", seed=1, index=index) for index in range(sample))
    return sum(len(record.moves) for record in records) / sample
