"""What playout is measured against, and the runs that several benchmarks share."""

import random

import pyspiel

import playout

GOOFSPIEL = pyspiel.load_game("goofspiel", {"num_cards": 13, "players": 2})
DICE_RACE = pyspiel.load_game("maedn")
BACKGAMMON = pyspiel.load_game("backgammon")
BOXED = "copenhagen:rules=end_card"


def random_bots():
    return [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]


def open_spiel_games(games, bots):
    for seed in range(games):
        pyspiel.evaluate_bots(GOOFSPIEL.new_initial_state(), bots, seed)
    return games


def yardstick(games):
    """OpenSpiel's 13-card goofspiel between its native uniform random bots, on one thread."""
    return open_spiel_games(games, random_bots())


def backgammon_in_play():
    """Its state in the middle of a random game, which has 100 moves or so."""
    state, choose = BACKGAMMON.new_initial_state(), random.Random(1).choice
    while state.move_number() < 100 or state.is_chance_node():
        state.apply_action(choose(state.legal_actions()))
    return state


def dice_race_decisions(games):
    """Work that plays OpenSpiel's `maedn` at random, and returns the number of decisions."""

    def finished():
        bots = random_bots()
        for seed in range(games):
            state = DICE_RACE.new_initial_state()
            pyspiel.evaluate_bots(state, bots, seed)
            yield state

    # Counted once, so that the peer is not charged for it.
    count = sum(step.player >= 0 for state in finished() for step in state.full_history())

    def work():
        for _ in finished():
            pass
        return count

    return work


def simulation(game, bots, games, threads=1):
    """Work for the `ratio` fixture."""
    return lambda: playout.simulate(game, bots, games=games, seed=1, threads=threads).games


def playouts(game, games):
    start = playout.load(game).start(1)
    return lambda: start.playouts(games, seed=1, threads=1).games


def evaluation(game, each):
    """Work that plays so many games after each first move."""
    state = playout.load(game).start(1)
    view = state.view(state.to_act[0])
    return lambda: each * len(view.evaluate(each, playout.Rng(1)))


def decisions_a_game(game, bots, sample=1000):
    """The moves of all seats, in the mean of the first games of a `simulation`."""
    records = (playout.replay(game, bots, seed=1, index=index) for index in range(sample))
    return sum(len(record.moves) for record in records) / sample


def decisions(game, games):
    """Work that plays random games, and returns their moves."""
    each, work = decisions_a_game(game, "random"), simulation(game, "random", games)
    return lambda: work() * each
