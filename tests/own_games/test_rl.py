"""The environments, on games of a user's own."""

import copy

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import playout
from playout import rl
from playout.errors import RulesError
from playout.rules import NOBODY, OWNER, PLAYERS, Cards, Deck, Int, Option, Rules, action

DECK = Deck([1, 2, 3, 4])


class Debt(Rules):
    """The score reads the rival's card."""

    stock = Cards(DECK, NOBODY, full=True)
    hands = Cards(DECK, OWNER)[PLAYERS]
    owed = Int(-30, 2, start=2)[PLAYERS]

    def setup(self, chance):
        for seat in range(self.players):
            self.stock.deal(self.hands[seat], chance)

    def legal(self, seat, offer):
        offer.borrow(5)
        offer.borrow(11)

    @action(amount=[5, 11])
    def borrow(self, seat, amount, chance):
        self.owed[seat] -= amount
        self.over = self.owed[seat] < -19
        self.turn = 1 - seat

    def score(self, seat):
        return self.owed[seat] - max(self.hands[1 - seat])


class Grab(Rules):
    """Nothing is hidden. All seats may act, and each prize is there once."""

    is_broken = Option(0, 0, 1)
    taken = Int(0, 1)[3]
    points = Int(0, 6)[PLAYERS]

    def acts(self, seat):
        return True

    def legal(self, seat, offer):
        for prize in range(3):
            if not self.taken[prize + 3 * self.is_broken * self.taken[0]]:
                offer.take(prize)

    @action(prize=range(3))
    def take(self, seat, prize, chance):
        self.taken[prize] = 1
        self.points[seat] += 1 + prize
        self.over = sum(self.taken) == 3

    def score(self, seat):
        return self.points[seat]


@pytest.fixture(autouse=True)
def _plain(monkeypatch):
    """These games are too short to repay the compiler."""
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    for game in Debt, Grab:
        playout.load(game)
    monkeypatch.undo()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_gymnasium_accepts_a_game_with_negative_numbers():
    check_env(rl.gym_env(Debt), skip_render_check=True)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_learner_gets_a_secret_score_only_at_the_end(mode):
    env = rl.vector_env(Debt, num_envs=8, reward="score", autoreset_mode=mode)
    assert not env.reset(seed=1)[1]["score"].any()
    ends = 0
    for _ in range(12):
        observations, rewards, over, _, info = env.step(env.action_space.sample())
        assert observations in env.observation_space
        assert not info["score"][~over].any()
        scores = info.get("final_info", info)["score"]
        assert rewards.tolist() == scores.tolist()
        assert ((rewards < 0) == over).all()
        ends += over.sum()
        env = copy.deepcopy(env)
    assert ends >= 8


def test_agents_get_a_secret_score_only_at_the_end():
    env = rl.aec_env(Debt, reward="score")
    env.reset(seed=1)
    state = playout.load(Debt).start(1)
    while not state.is_over:
        observation, reward, *_, info = env.last()
        assert observation in env.observation_space(env.agent_selection)
        assert (reward, info["score"]) == (0, 0)
        env.step(1)
        state.apply(state.to_act[0], 1)
    assert list(env.rewards.values()) == list(state.scores)
    assert [info["score"] for info in env.infos.values()] == list(state.scores)


def test_an_open_score_is_paid_as_it_changes():
    env = rl.gym_env(Grab, seat=0, reward="score")
    env.reset(seed=1)
    _, reward, over, _, info = env.step(2)
    assert (reward, over, info["score"]) == (3, False, 3)


def test_a_parallel_move_that_an_earlier_one_rules_out_is_asked_for_again():
    env = rl.parallel_env(Grab, reward="score")
    env.reset(seed=1)
    observations, rewards, *_ = env.step({"player_0": 2, "player_1": 2})
    assert rewards == {"player_0": 3, "player_1": 0}
    assert np.flatnonzero(observations["player_1"]["action_mask"]).tolist() == [0, 1]


def test_a_failure_of_the_rules_is_no_illegal_action():
    env = rl.gym_env(Grab, seat=0, is_broken=1)
    env.reset(seed=1)
    with pytest.raises(RulesError, match="in legal"):
        env.step(0)


def test_a_forfeit_is_no_way_out_of_a_loss():
    leduc = playout.load("playout.examples.leduc:Leduc")
    env = rl.gym_env(leduc, seat=0, reward="score", on_illegal="forfeit")
    env.reset(seed=1)
    _, reward, *_, info = env.step(leduc.action("fold"))  # there is no bet to fold to
    assert (reward, info["forfeited"]) == (-13, True)
