"""OpenSpiel's policies and bots in playout's seats."""

import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import expected_game_score, exploitability

import playout
from playout import BotError, InputError, openspiel
from playout.examples.kuhn import Kuhn
from playout.examples.leduc import Leduc
from tests.helpers import games_of
from tests.openspiel.tools import searcher, solved

SMALL = "gops:cards=3"


def test_a_policy_gets_what_openspiel_expects_of_it():
    found = solved(Kuhn, "score", 200)
    uniform = policy.UniformRandomPolicy(found.game)
    for seat, policies in enumerate([(found, uniform), (uniform, found)]):
        expected = expected_game_score.policy_value(found.game.new_initial_state(), policies)[seat]
        bots = [openspiel.bot(one) if one is found else "random" for one in policies]
        result = playout.simulate(Kuhn, bots, 6000, seed=1)
        assert result.mean_score[seat] == pytest.approx(expected, abs=0.06)
        assert expected > 0.1


@pytest.mark.parametrize("game", [SMALL, "copenhagen", "longshot:players=3", Leduc])
def test_it_is_shown_the_information_states_of_the_real_game(game):
    shown = []

    class Watching(policy.UniformRandomPolicy):
        def action_probabilities(self, state, player_id=None):
            shown.append(state.information_state_string())
            assert {view.seat for view, _ in state._walk.past()} <= {state.current_player()}
            return super().action_probabilities(state, player_id)

    spiel_game = openspiel.game(game)
    record = playout.replay(game, openspiel.bot(Watching(spiel_game)), seed=1)
    past, expected = [], []
    for state, (seat, move) in zip(record.states(), record.moves, strict=False):
        walk = playout._base._core.walk_from(state.game, state._position, seat, past)
        expected.append(f"{state.game}, {walk.information(seat)}")
        past.append((state.view(seat), move))
    assert shown[: len(expected)] == expected


def cheat(spiel_game, seat):
    class Cheat(pyspiel.Bot):
        def step(self, state):
            is_first = not state._walk.past()
            return int(is_first and state.child(1).child(1).returns()[0] > 0)

    return Cheat()


def test_a_bot_that_peeks_learns_nothing():
    """It bets if that would win in the state that it is shown. With a queen, that is a guess."""
    bets = {0: [], 2: []}
    for index in range(300):
        record = playout.replay(Kuhn, [openspiel.bot(cheat), "random"], seed=1, index=index)
        own, rivals = (record.states()[0].view(seat).hands[0].argmax() for seat in (0, 1))
        if own == 1:
            bets[rivals].append(record.moves[0][1])
    assert all(0.25 < sum(one) / len(one) < 0.75 for one in bets.values())


def native_table():
    return policy.python_policy_to_pyspiel_policy(solved(SMALL, "win", 20))


def native_search(spiel_game, seat, seed):
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(spiel_game, rollouts, 2, 20, 10, False, seed, False)


def stateful(spiel_game, seat, seed):
    return pyspiel.make_stateful_random_bot(spiel_game, seat, seed)


@pytest.mark.parametrize(
    "source",
    [
        lambda: solved(SMALL, "win", 20),
        native_table,
        lambda: searcher,
        lambda: native_search,
        lambda: stateful,
    ],
    ids=["policy", "native table", "ismcts", "native mcts", "stateful"],
)
def test_workers_play_the_same_games(source):
    bot = openspiel.bot(source(), name="guest")
    here, there = (
        playout.compare(SMALL, bot, "match", games=40, seed=1, workers=n) for n in (0, 2)
    )
    assert here == there
    assert (here.forfeit_counts, here.problems, here.bots[0]) == ((0, 0), ((), ()), "guest")


def test_a_table_plays_as_its_policy():
    bots = openspiel.bot(native_table()), openspiel.bot(solved(SMALL, "win", 20))
    assert games_of(SMALL, [bots[0], "random"]) == games_of(SMALL, [bots[1], "random"])


def test_ismcts_beats_random():
    result = playout.simulate("gops:cards=5", ["random", openspiel.bot(searcher)], 60, seed=1)
    assert result.win_share[1] > 0.65


@pytest.mark.parametrize("game", ["gops:cards=3,ties=discard", "longshot"])
@pytest.mark.parametrize("source", [lambda: solved(SMALL, "win", 20), native_table])
def test_a_policy_for_another_game_is_refused_by_name(game, source):
    with pytest.raises(InputError, match=f"is a policy for gops:cards=3, not for {game}"):
        playout.simulate(game, openspiel.bot(source()), 1)


def test_what_is_not_for_our_games_is_refused():
    kuhn = pyspiel.load_game("kuhn_poker")
    with pytest.raises(InputError, match="for OpenSpiel's own kuhn_poker"):
        openspiel.bot(policy.TabularPolicy(kuhn))
    with pytest.raises(InputError, match="for a game of OpenSpiel's own, not for Kuhn"):
        playout.simulate(Kuhn, openspiel.bot(pyspiel.GetRandomPolicy(kuhn, 1, -1)), 1)
    with pytest.raises(InputError, match=r"a function \(spiel_game, seat\)"):
        openspiel.bot(pyspiel.make_uniform_random_bot(0, 1))


def test_usual_slips_say_what_to_do():
    with pytest.raises(InputError, match=r"playout.openspiel.bot\(policy\)"):
        playout.gops.exploitability(SMALL, solved(SMALL, "win", 20))
    solver = pyspiel.CFRSolver(openspiel.game(Kuhn))
    with pytest.raises(InputError, match="tabular_average_policy"):
        playout.compare(Kuhn, openspiel.bot(solver.average_policy()), "random", workers=1)


def test_a_policy_that_lacks_a_state_says_so():
    first_seat = policy.TabularPolicy(openspiel.game(Kuhn), players=[0])
    with pytest.raises(BotError, match=r"seat 1.*does not know this information state"):
        playout.simulate(Kuhn, openspiel.bot(first_seat), 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("objective", "reward", "unit"), [("win", "win", 2), ("points", "margin", 1)]
)
@pytest.mark.parametrize("iterations", [0, 3])
def test_exploit_finds_most_of_the_exact_gain_in_leduc(objective, reward, unit, iterations):
    target = solved(Leduc, "margin", iterations)
    exact = exploitability.exploitability(openspiel.game(Leduc, reward), target) / unit
    bot = openspiel.bot(target) if iterations else "random"
    found = playout.exploit(Leduc, bot, objective=objective, seed=7, positions=0)
    assert 0.7 * exact < found.lower_bound < exact


def test_clones_of_its_state_resample_differently():
    samples = set()

    class Cloning(policy.UniformRandomPolicy):
        def action_probabilities(self, state, player_id=None):
            if not samples:
                clones = [state.clone() for _ in range(20)]
                samples.update(str(one.resample_from_infostate(0, None)) for one in clones)
            return super().action_probabilities(state, player_id)

    playout.replay(Kuhn, [openspiel.bot(Cloning(openspiel.game(Kuhn))), "random"], seed=1)
    assert len(samples) == 2


def test_a_policy_may_keep_anything_as_its_game():
    class Lowest:
        game = playout.load(SMALL)

        def action_probabilities(self, state):
            return {state.legal_actions()[0]: 1.0}

    record = playout.replay(SMALL, [openspiel.bot(Lowest()), "random"], seed=1)
    assert [action for seat, action in record.moves if seat == 0] == [0, 1, 2]
