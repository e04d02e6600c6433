"""playout's games as OpenSpiel's."""

import copy
import pickle
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation, policy
from open_spiel.python.algorithms import (
    expected_game_score,
    exploitability,
    generate_playthrough,
    get_all_states,
    minimax,
    outcome_sampling_mccfr,
)

import playout
from playout import InputError, openspiel
from playout._base import _core
from playout.examples.kuhn import Kuhn
from playout.examples.leduc import Leduc
from playout.examples.tic_tac_toe import TicTacToe
from playout.rules import Int, Option, Rules, action
from tests.helpers import SAMPLES, run_python
from tests.learn.opponents import Pennies
from tests.openspiel.tools import searcher, solved, states_along, view_in

BUILT_IN = ["gops", "copenhagen", "longshot"]
GAMES = [
    *BUILT_IN,
    "gops:cards=3,players=3,deals=2,prizes=ascending",
    "copenhagen:players=4,rules=end_card",
    "longshot:players=5,stable=b",
    Kuhn,
    Leduc,
    TicTacToe,
    Pennies,
    "playout.examples.love_letter:LoveLetter",
]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("reward", ["win", "score", "margin"])
def test_openspiels_own_checks(game, reward):
    spiel_game = openspiel.game(game, reward)
    pyspiel.random_sim_test(spiel_game, num_sims=2, serialize=reward == "win", verbose=False)
    assert pyspiel.load_game(str(spiel_game))._game == playout.load(game)


@pytest.mark.parametrize("game", GAMES)
def test_it_plays_the_games_that_playout_does(game):
    """A record has the outcome of each draw. Those of draws that have only one get no node."""
    record = playout.replay(game, "random", seed=3)
    spiel_game, outcomes = openspiel.game(game, "score"), record.to_dict()["chance"]
    state, used = spiel_game.new_initial_state(), 0

    def draw():
        nonlocal used
        while state.is_chance_node():
            state.apply_action(outcomes[used + len(state._walk.drawn())])
        used = len(_core.follow(record.game._engine, None, 0, record.moves[:made], outcomes)[1])

    for made, (before, (seat, move)) in enumerate(zip(record.states(), record.moves, strict=False)):  # noqa: B007
        draw()
        assert (state.current_player(), state.legal_actions()) == (seat, before.legal(seat))
        assert state.observation_tensor(seat) == before.view(seat).tensor().tolist()
        state.apply_action(move)
    draw()
    assert state.returns() == list(record.scores)


def test_cfr_finds_the_value_of_kuhn_poker():
    found = solved(Kuhn, "score", 200)
    value, _ = expected_game_score.policy_value(found.game.new_initial_state(), [found, found])
    assert value == pytest.approx(-1 / 18, abs=1e-4)
    assert len(found.state_lookup) == 12


def test_leduc_is_openspiels_own_without_suits():
    ours, theirs = (
        openspiel.game(Leduc, "score"),
        pyspiel.load_game("leduc_poker(suit_isomorphism=true)"),
    )
    uniform = policy.TabularPolicy(ours)
    assert len(uniform.state_lookup) == len(policy.TabularPolicy(theirs).state_lookup) == 288
    assert exploitability.exploitability(ours, uniform) == pytest.approx(2.3736111)


@pytest.mark.slow
@pytest.mark.parametrize(("reward", "objective"), [("win", "win"), ("margin", "points")])
def test_the_solver_of_gops_finds_an_equilibrium(reward, objective):
    game = openspiel.game("gops:cards=4", reward)
    solution, exact = playout.gops.solve("gops:cards=4", objective), policy.TabularPolicy(game)
    for state in exact.states:
        view = view_in(state, state.current_player())
        exact.policy_for_key(state.information_state_string())[:] = solution.policy(view)
    assert pyspiel.nash_conv(game, policy.python_policy_to_pyspiel_policy(exact)) < 1e-9


@pytest.mark.slow
@pytest.mark.early
def test_cfr_finds_the_opening_of_the_solver():
    game = openspiel.game("gops:cards=4", "margin")
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(40):
        solver.evaluate_and_update_policy()
    found, start = solver.tabular_average_policy(), game.new_initial_state()
    rows = (found.action_probabilities(start.child(prize)) for prize in range(4))
    opening = np.array([[row[bid] for bid in range(4)] for row in rows])
    assert opening == pytest.approx(playout.gops.solve("gops:cards=4").opening, abs=0.06)


def test_a_search_in_cpp_does_not_crash():
    code = """
import playout, pyspiel
for game in playout.openspiel.game("gops:cards=3,prizes=ascending"), pyspiel.load_game("nim"):
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2, 20, 10, False, 1, False)
    assert bot.step(state := game.new_initial_state()) in state.legal_actions()
"""
    finished = run_python("-c", code)
    assert finished.returncode == 0, finished.stderr


def test_exploitability_is_the_same_by_both_programs():
    game = openspiel.game("gops:cards=3", "margin")
    theirs = exploitability.exploitability(game, policy.UniformRandomPolicy(game))
    assert theirs == pytest.approx(playout.gops.exploitability("gops:cards=3", "random"))


def test_a_game_without_secrets_or_chance_says_so():
    game = openspiel.game(TicTacToe)
    assert game.get_type().chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC
    state = game.new_initial_state().child(0).child(1)
    assert minimax.alpha_beta_search(game, state)[0] == 1


@pytest.mark.parametrize("game", ["gops", "copenhagen:rules=end_card", "longshot"])
def test_mccfr_runs(game):
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(openspiel.game(game))
    solver.iteration()
    regrets = np.concatenate([one[0] for one in solver._infostates.values()])
    assert len(regrets) > 100
    assert np.isfinite(regrets).all()


@pytest.mark.parametrize("game", BUILT_IN)
def test_ismcts_runs(game):
    spiel_game = openspiel.game(game)
    state = [
        one
        for one in states_along(spiel_game, playout.Rng(1))
        if len(one.legal_actions()) > 1 and one.is_player_node()
    ][-3]
    assert searcher(spiel_game, 0, 1, simulations=8).step(state) in state.legal_actions()


@pytest.mark.parametrize("game", ["gops:cards=3", Kuhn, Pennies])
def test_an_information_state_is_exactly_what_the_seat_saw_and_did(game):
    texts, pasts = set(), {}

    def visit(state, seen):
        seat = state.current_player()
        if seat >= 0:
            seen = [*seen, (seat, view_in(state, seat).row().tobytes())]
            own, text = (
                tuple(one for one in seen if one[0] == seat),
                state.information_state_string(),
            )
            assert pasts.setdefault(own, text) == text
            texts.add(text)
        for move in state.legal_actions():
            visit(state.child(move), [*seen, (seat, move)])

    visit(openspiel.game(game).new_initial_state(), [])
    assert len(texts) == len(pasts) > 10


@pytest.mark.parametrize("game", GAMES)
def test_a_resampled_state_looks_the_same_to_the_seat(game):
    rng, spiel_game = playout.Rng(2), openspiel.game(game)
    states = [one for one in states_along(spiel_game, rng) if one.is_player_node()]
    for state in states[:: 1 + len(states) // 10]:
        for seat in range(spiel_game.num_players()):
            other = state.resample_from_infostate(seat, rng.random)
            assert other.information_state_string(seat) == state.information_state_string(seat)
            assert other.current_player() == state.current_player()
            assert {view.seat for view, _ in other._walk.past()} <= {seat}


def test_resampling_keeps_no_secret():
    rng, start = playout.Rng(1), openspiel.game(Kuhn).new_initial_state()
    jack_against_queen, jack_against_king = start.child(0).child(0), start.child(0).child(1)
    drawn = Counter(
        str(jack_against_queen.resample_from_infostate(0, rng.random)) for _ in range(400)
    )
    assert drawn.keys() == {str(jack_against_queen), str(jack_against_king)}
    assert min(drawn.values()) > 160
    start = openspiel.game("gops").new_initial_state().child(0)
    samples = [start.child(bid).resample_from_infostate(1, lambda: 0.5) for bid in (0, 12)]
    assert samples[0].serialize() == samples[1].serialize()
    assert samples[0].child(3).current_player() == 0


@pytest.mark.parametrize("game", ["gops:cards=3", "copenhagen", Leduc])
def test_copies_and_pickles_go_on_alike(game):
    rng = playout.Rng(4)
    for state in list(states_along(openspiel.game(game), rng))[:40:3]:
        for twin in pickle.loads(pickle.dumps(state)), copy.deepcopy(state):
            assert (twin.history(), twin.get_game()) == (state.history(), state.get_game())
            for move in state.legal_actions()[-1:]:
                assert str(twin.child(move)) == str(state.child(move))
            for seat in 0, 1:
                assert twin.information_state_string(seat) == state.information_state_string(seat)


def test_a_stored_state_opens():
    state = pickle.loads((SAMPLES / "openspiel-state-1.pickle").read_bytes())
    expected = openspiel.game("gops:cards=4", "margin").new_initial_state()
    for move in 2, 0, 3:
        expected.apply_action(move)
    assert (state.history(), state.get_game()) == ([2, 0, 3], expected.get_game())
    assert state.child(1).information_state_string() == expected.child(1).information_state_string()


def test_the_tensor_has_the_names_of_the_fields():
    game = openspiel.game("gops:cards=3")
    seen, state = observation.make_observation(game), game.new_initial_state()
    seen.set_from(state.child(1), 0)
    assert np.flatnonzero(seen.dict["prize"]).tolist() == [1]
    seen.set_from(state, 0)
    assert not seen.tensor.any()
    public = pyspiel.IIGObservationType(
        perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE
    )
    assert observation.make_observation(game, public) is None
    assert "InformationStateString(1)" in generate_playthrough.playthrough(str(game), None, seed=1)


def test_games_load_by_their_names_and_tables_go_along():
    game = pyspiel.load_game("playout_gops(cards=2,ties=discard,reward=score)")
    assert game == openspiel.game("gops:cards=2,ties=discard", "score")
    ends = get_all_states.get_all_states(game, include_terminals=True).values()
    assert {tuple(one.returns()) for one in ends} == {(0, 0), (1, 2), (2, 1)}
    own = playout.load("longshot", stable=SAMPLES / "longshot-stable-1.toml")
    assert pyspiel.load_game(str(openspiel.game(own)))._game == own


class Lottery(Rules):
    """Its rare cases are in none of the games that are tried at first."""

    name = Option(2, 1, 100_000)
    moves = Int(0, 30)
    prize = Int(0, 1)

    def legal(self, seat, offer):
        offer.stop()
        offer.go()

    @action()
    def stop(self, seat, chance):
        self.over = True

    @action()
    def go(self, seat, luck):
        self.moves += 1
        if self.moves == 30:
            self.prize, self.over = min(1, luck.below(self.name)), True

    def score(self, seat):
        return self.prize


def test_rare_chance_and_rare_scores():
    def after_30_moves(game):
        state = game.new_initial_state()
        for _ in range(30):
            state.apply_action(1)
        return state

    game = openspiel.game(playout.load(Lottery, name=4), "score")
    assert game.get_type().chance_mode == pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC
    assert after_30_moves(pyspiel.load_game(str(game))).chance_outcomes() == [
        (one, 0.25) for one in range(4)
    ]
    with pytest.raises(InputError, match=r"do not add up to 0.*margin"):
        after_30_moves(game).child(3).returns()
    with pytest.raises(InputError, match=r"may have 65536 outcomes.*70000"):
        after_30_moves(openspiel.game(playout.load(Lottery, name=70_000)))


def test_a_refused_move_changes_nothing():
    state = openspiel.game("gops:cards=2").new_initial_state()
    for wrong, right in (2, 0), (7, 0), (-2, 1), (0, 1), (1, 0):
        before = str(state), state.history()
        with pytest.raises(InputError, match=r"must be from 0 to 1|not legal"):
            state.apply_action(wrong)
        assert (str(state), state.history()) == before
        state.apply_action(right)
    with pytest.raises(InputError, match="over"):
        state.apply_action(0)
    with pytest.raises(InputError, match="no seat 2"):
        state.resample_from_infostate(2, lambda: 0.5)
    with pytest.raises(InputError, match="win, score, margin"):
        openspiel.game("gops", "points")


def test_python_ends_cleanly_and_the_import_says_what_to_install():
    used = run_python("-c", "import playout; playout.openspiel.game('gops').new_initial_state()")
    assert (used.returncode, used.stderr) == (0, "")
    missing = run_python(
        "-c", "import sys; sys.modules['pyspiel'] = None; import playout.openspiel"
    )
    assert (
        "ImportError: playout.openspiel needs OpenSpiel: run `pip install open-spiel`"
        in missing.stderr
    )
