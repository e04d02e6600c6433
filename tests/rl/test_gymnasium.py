import pickle
import tracemalloc

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import playout
from playout import BotError, InputError, rl


def lowest(view, legal, rng):
    return legal[0]


def highest(view, legal, rng):
    return legal[-1]


def first_legal(info):
    return info["action_mask"].argmax(axis=-1)


def finish(env, info):
    """Plays the lowest legal action to the end, and gives the rewards and the last info."""
    rewards, over = [], False
    while not over:
        _, reward, over, _, info = env.step(first_legal(info))
        rewards.append(reward)
    return rewards, info


def assert_same(ours, theirs):
    """Of an info, only the rows that `_key` marks are compared."""
    *arrays, info = ours
    assert data_equivalence(tuple(arrays), theirs[:-1], exact=True)
    assert_same_info(info, theirs[-1])


def assert_same_info(ours, theirs):
    assert ours.keys() == theirs.keys()
    for key in (key for key in ours if key[0] != "_"):
        rows = ours[f"_{key}"]
        assert np.array_equal(rows, theirs[f"_{key}"])
        if key == "final_info":
            assert_same_info(ours[key], theirs[key])
        else:
            assert data_equivalence(ours[key][rows], theirs[key][rows], exact=True), key


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("name", playout.games())
def test_the_vector_environment_is_many_single_ones(name, mode):
    settings = {"game": name, "players": 3, "reward": "score", "on_illegal": "forfeit"}
    ours = rl.vector_env(num_envs=19, autoreset_mode=mode, **settings)
    theirs = SyncVectorEnv([lambda: rl.gym_env(**settings)] * 19, autoreset_mode=mode)
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert_same(seen := ours.reset(seed=5), theirs.reset(seed=5))
    rng = np.random.default_rng(1)
    for _ in range(120):
        masks = seen[-1]["action_mask"]
        assert np.array_equal(ours.action_masks(), masks)
        actions = (rng.random(masks.shape) + masks).argmax(axis=1)
        actions[rng.random(19) < 0.01] = -1
        assert_same(seen := ours.step(actions), theirs.step(actions))
        if mode is AutoresetMode.DISABLED and (over := seen[2]).any():
            with pytest.raises(ResetNeeded, match="reset_mask"):
                ours.step(actions)
            seen = ours.reset(options={"reset_mask": over})
            assert np.array_equal(seen[0], theirs.reset(options={"reset_mask": over})[0])
    assert seen[-1]["index"].max() > 0


@pytest.mark.parametrize("seat", [0, 1, 2])
def test_the_learner_is_seated_among_the_opponents_and_paid_by_its_share(seat):
    game = playout.load("gops:players=3,cards=4")
    bots = ["random", "match"]
    env = rl.gym_env(game, bots, seat=seat)
    bots.insert(seat, lowest)
    ranks = playout.simulate(game, bots, games=100, seed=3, per_game=True).ranks
    paid = set()
    for index in range(100):
        rewards, info = finish(env, env.reset(seed=None if index else 3)[1])
        share = (ranks[index, seat] == 1) / (ranks[index] == 1).sum()
        assert rewards == pytest.approx([0, 0, 0, (3 * share - 1) / 2])
        assert (info["seat"], info["index"], info["forfeited"]) == (seat, index, False)
        paid.add(rewards[-1])
    assert paid >= {1, -0.5, 0.25}


def test_a_random_seat_is_fair_and_changes_from_game_to_game():
    envs = rl.vector_env("gops:players=3", num_envs=3000)
    first, second = envs.reset(seed=1)[1]["seat"], envs.reset()[1]["seat"]
    assert np.abs(np.bincount(3 * first + second) - 3000 / 9).max() < 70


def test_seeds_are_reported_can_be_listed_and_differ_when_left_out():
    env = rl.gym_env("longshot")
    observation, _ = env.reset()
    assert np.array_equal(env.reset(seed=env.np_random_seed)[0], observation)
    envs = rl.vector_env("gops", num_envs=64)
    assert not np.array_equal(envs.reset()[0], rl.vector_env("gops", num_envs=64).reset()[0])
    backwards = envs.reset(seed=list(range(63, -1, -1)))[0]
    assert np.array_equal(backwards[::-1], envs.reset(seed=0)[0])


class Forgetful:
    """Plays as `random`, but fails if it is kept for a second game."""

    moves = 0

    def __call__(self, view, legal, rng):
        assert self.moves == view.round
        self.moves += 1
        return rng.choice(legal)


@pytest.mark.parametrize(
    "make",
    [
        lambda: lambda view, legal, rng: rng.choice(legal),
        lambda: playout.batched(lambda views, mask, rng: rng.choice(mask)),
        lambda: playout.compiled(lambda view, legal, rng: rng.choice(legal)),
        lambda: Forgetful,
    ],
    ids=["per move", "batched", "compiled", "class"],
)
def test_opponents_of_every_form_play_the_same_games(make):
    native, python = (rl.vector_env("gops:cards=4", bot, 8) for bot in ("random", make()))
    assert_same(seen := native.reset(seed=2), python.reset(seed=2))
    for _ in range(20):
        actions = first_legal(seen[-1])
        assert_same(seen := native.step(actions), python.step(actions))


def test_threads_change_nothing():
    one, two = (rl.vector_env("longshot", "greedy", 64, threads=count) for count in (1, 2))
    assert_same(seen := one.reset(seed=2), two.reset(seed=2))
    for _ in range(20):
        actions = first_legal(seen[-1])
        assert_same(seen := one.step(actions), two.step(actions))


def test_a_failing_opponent_names_its_game_and_a_reset_recovers():
    def picky(view, legal, rng):
        return 99 if view.round == 1 and view.past_bids[1, 0] == 5 else legal[0]

    envs = rl.vector_env("gops", picky, 4, seat=1)
    envs.reset(seed=10)
    with pytest.raises(BotError, match="seed=12, index=0"):
        envs.step([0, 0, 4, 0])
    with pytest.raises(ResetNeeded):
        envs.step([1, 1, 1, 1])
    envs.reset()
    assert not envs.step([0, 0, 0, 0])[2].any()


@pytest.mark.parametrize("action", [12, 13, -1, 2**40])
def test_an_illegal_action_forfeits_even_from_the_lead(action):
    env = rl.gym_env("gops", lowest, on_illegal="forfeit")
    env.reset(seed=1)
    assert env.step(12)[4]["score"] > 0
    _, reward, over, _, info = env.step(action)
    assert (reward, over, info["forfeited"], info["action_mask"].any()) == (-1, True, True, False)
    with pytest.raises(ResetNeeded, match="over"):
        env.step(0)


def test_a_forfeit_takes_back_the_score():
    env = rl.gym_env("gops", lowest, reward="score", on_illegal="forfeit")
    env.reset(seed=1)
    assert env.step(12)[1] == -env.step(12)[1] > 0


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ([1, 1, 0], r"action 0 is not legal in environment 2; the legal actions are 1 \(bid 2\)"),
        ([1, 1], r"shape \(3,\), not of shape \(2,\)"),
        ([[1], [1], [1]], r"not of shape \(3, 1\)"),
        ([1, [1], 1], r"shape \(3,\)"),
        (1, r"not of shape \(\)"),
        (np.ones(3), "not float64"),
        (np.ones(3, bool), "not bool"),
        ([1, 1, None], "not object"),
    ],
)
def test_refused_actions_move_no_game(actions, words):
    envs, twin = (rl.vector_env("gops", num_envs=3) for _ in range(2))
    for each in envs, twin:
        each.reset(seed=1)
        each.step([0, 0, 0])
    with pytest.raises(InputError, match=words):
        envs.step(actions)
    assert_same(envs.step(np.full(6, 2, np.uint8)[::2]), twin.step([2, 2, 2]))


@pytest.mark.parametrize("action", [1.0, True, None, "1", [1], np.array([1]), 2**70])
def test_the_single_environment_takes_only_an_int(action):
    env = rl.gym_env("gops")
    env.reset(seed=1)
    with pytest.raises(InputError, match="an action must"):
        env.step(action)
    env.step(np.array(3))
    assert env.view().round == 1


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"seat": 2}, "seat must be from 0 to 1"),
        ({"seat": "first"}, "'random' or 0 to 1"),
        ({"opponents": ["random"] * 2}, "2 opponents"),
        ({"opponents": "nobody"}, "unknown bot"),
        ({"reward": "wins"}, "win, score"),
        ({"on_illegal": "ignore"}, "forfeit, raise"),
        ({"render_mode": "video"}, "ansi, human, rgb_array"),
        ({"autoreset_mode": "never"}, "NextStep"),
        ({"num_envs": 0}, "from 1 to 131,072"),
        ({"num_envs": 10**9}, "from 1 to 131,072"),
        ({"crads": 5}, "cards"),
    ],
)
def test_bad_settings_name_the_choices(settings, words):
    with pytest.raises(InputError, match=words):
        rl.vector_env("gops", **settings)


def test_bad_resets_are_refused():
    envs = rl.vector_env("gops", num_envs=2)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": [True, False]})
    with pytest.raises(InputError, match="reset_mask"):
        envs.reset(options={"reset_mask": [0, 1]})
    for seed in -1, 1.5, "1", [1], [1, -1], np.ones(2):
        with pytest.raises(InputError, match="seed"):
            envs.reset(seed=seed)


def test_arrays_are_never_written_again_and_memory_stays_flat():
    envs = rl.vector_env("gops", num_envs=64)
    envs.reset(seed=1)
    seen = kept = envs.step(np.zeros(64, int))
    saved = pickle.dumps(kept)
    tracemalloc.start()
    for _ in range(300):
        seen = envs.step(first_legal(seen[-1]))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert pickle.dumps(kept) == saved
    assert held < 3 * len(saved)


def test_make_vec_is_native_and_takes_options_and_wrappers():
    envs = gymnasium.make_vec("playout/Gops-v0", 5, opponents=highest, cards=3, prizes="ascending")
    assert type(envs) is type(rl.vector_env("gops"))
    envs = RecordEpisodeStatistics(envs)
    _, info = envs.reset(seed=1)
    for _ in range(3):
        info = envs.step(first_legal(info))[4]
    assert info["episode"]["r"].tolist() == [1] * 5
    assert info["episode"]["l"].tolist() == [3] * 5


def test_rendering_shows_the_learners_view(capsys):
    env = pickle.loads(pickle.dumps(rl.gym_env("gops", seat=1, render_mode="ansi")))
    env.reset(seed=4)
    text = str(playout.load("gops").start(seed=4).view(1))
    assert env.render() == text
    rl.vector_env("gops", num_envs=1, seat=1, render_mode="human").reset(seed=4)
    assert capsys.readouterr().out == text + "\n"


@pytest.mark.parametrize("maker", [rl.gym_env, rl.vector_env])
def test_a_misspelt_argument_is_told_from_an_option(maker):
    with pytest.raises(InputError, match="did you mean the argument 'opponents'"):
        maker("gops", opponent="greedy")
    with pytest.raises(InputError, match=r"cards must be .* not 99$"):
        maker("gops", cards=99)
