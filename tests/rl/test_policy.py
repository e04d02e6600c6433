import numpy as np
import pytest

import playout
from playout import BotError, InputError, rl
from tests.helpers import games_of

PRIZE = playout.load("gops").tensor_layout["prize"]


def match_logits(observations, mask):
    return observations[:, PRIZE]


def match_actions(observations, mask):
    return observations[:, PRIZE].argmax(axis=1)


@pytest.mark.parametrize("policy", [match_logits, match_actions])
def test_a_policy_plays_from_tensors(policy):
    bots = [rl.policy_bot(policy), "random"]
    assert games_of("gops", bots) == games_of("gops", ["match", "random"])
    assert playout.replay("gops", bots, seed=1).bots[0] == policy.__name__


def test_sampling_follows_the_softmax_of_the_legal_actions_and_the_seed():
    def policy(observations, mask):
        return np.broadcast_to(1000 + np.log([1, 3, 6]), mask.shape)

    bot = rl.policy_bot(policy, deterministic=False)
    result = playout.simulate("gops:cards=3", bot, games=4000, seed=1, final_views=True)
    bids = result.final_views["past_bids"][:, 0]
    assert np.bincount(bids[:, 0])[1:] / 4000 == pytest.approx([0.1, 0.3, 0.6], abs=0.025)
    assert np.mean(bids[bids[:, 0] == 3, 1] == 2) == pytest.approx(0.75, abs=0.03)
    for index in range(10):
        moves = playout.replay("gops:cards=3", bot, seed=1, index=index).moves
        assert [action + 1 for _, action in moves[::2]] == bids[index, :3].tolist()


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        (lambda observations, mask: observations, "logits must have shape"),
        (lambda observations, mask: mask * np.nan, "NaN"),
    ],
)
def test_bad_logits_are_named(policy, words):
    with pytest.raises(BotError, match=words):
        playout.simulate("gops", rl.policy_bot(policy), games=2)


def test_a_policy_must_be_callable():
    with pytest.raises(InputError, match="MaskablePPO"):
        rl.policy_bot("model.zip")


def test_a_bot_that_draws_tells_its_probabilities():
    even = rl.policy_bot(lambda _, mask: np.zeros(mask.shape), deterministic=False)
    exact = playout.gops.exploitability("gops:cards=4", "random")
    assert playout.gops.exploitability("gops:cards=4", even) == pytest.approx(exact)
