"""`train(against=)`."""

import json
import random
from collections import defaultdict

import numpy as np
import pytest

import playout
from playout import BotError, InputError
from playout.examples.kuhn import Kuhn
from playout.examples.leduc import Leduc
from playout.rules import OWNER, PLAYERS, Die, Int, Rules, action
from tests.contests.tools import program
from tests.helpers import assert_one_line_error, games_of, run_cli
from tests.learn.opponents import Highest, Pennies, highest, highest_batched
from tests.learn.tools import SMALL, Stop, among, share_among, small_model, stop_after


def weights_after(against, game=SMALL, games=200, **options):
    return (
        playout.train(game, games, against=against, seed=1, **options)._network.weights().tolist()
    )


@pytest.mark.parametrize("rival", ["match", "greedy"])
def test_it_beats_a_bot_that_self_play_does_not(rival):
    model = playout.train(SMALL, 3000, against=rival, seed=1)
    best = 0.5 + playout.gops.exploitability(SMALL, rival, "win")
    assert share_among(SMALL, model.bot, rival, 2000) > best - 0.03
    assert share_among(SMALL, small_model().bot, rival, 2000) < best - 0.2
    assert (model.against, model.objective) == ([rival], "win")
    assert {row["opponent"] for row in model.history} == {rival}


def test_it_learns_where_seats_take_turns():
    game, rival = "playout.examples.tic_tac_toe:TicTacToe", playout.compiled(highest)
    assert share_among(game, playout.train(game, 3000, against=rival, seed=1).bot, rival, 2) == 1


def test_it_plays_for_points_if_it_is_asked_to():
    for_win, for_points = (
        among(
            Leduc,
            playout.train(Leduc, "10k", against="random", objective=one, seed=1).bot,
            "random",
            20_000,
        )
        for one in ("win", "points")
    )
    assert for_win.shares.mean > for_points.shares.interval()[1]
    assert for_points.margin_columns()["margin"] > for_win.margin_columns()["margin_high"]


def test_forms_without_a_memory_give_one_model_on_any_threads():
    plain = weights_after(highest)
    assert weights_after(highest_batched) == weights_after(playout.compiled(highest)) == plain
    assert weights_after(highest, threads=1) == plain != weights_after("match")


def test_forms_with_a_memory_give_one_model(tmp_path):
    assert weights_after(program(tmp_path, "say(legal[-1])")) == weights_after(Highest)
    heard = [one.read_text().splitlines() for one in tmp_path.glob("heard-*")]
    kinds = [json.loads(line)["type"] for lines in heard for line in lines]
    assert len(heard) == 1
    assert kinds.count("start") == kinds.count("end") == kinds.count("move") / 4 >= 200


class Counting:
    def __init__(self):
        self.bids = []

    def __call__(self, view, legal, rng):
        assert view.past_bids[0][: view.round].tolist() == self.bids
        self.bids.append(1 + rng.choice(legal))
        return self.bids[-1] - 1


BIDS = []


def counting(view, legal, rng):
    if view.round == 0:
        BIDS.clear()
    assert view.past_bids[0][: view.round].tolist() == BIDS
    BIDS.append(1 + rng.choice(legal))
    return BIDS[-1] - 1


@pytest.mark.parametrize("game", [SMALL, "gops:cards=4,players=3"])
def test_a_bot_that_remembers_sees_whole_games_in_order(game):
    assert weights_after(counting, game) == weights_after(Counting, game)


def test_it_learns_to_beat_a_bot_that_remembers():
    model = playout.train(SMALL, 3000, against=Highest, seed=1)
    assert share_among(SMALL, model.bot, Highest, 1000) > 0.47 + playout.gops.exploitability(
        SMALL, highest, "win"
    )


def test_a_global_generator_is_seeded_and_left_as_it_was():
    def drawing(view, legal, rng):
        return random.choice(legal)

    first = weights_after(drawing)
    random.seed(5)
    before = random.getstate()
    assert weights_after(drawing) == first
    assert random.getstate() == before


def test_rivals_who_move_at_once_are_asked_in_sampled_worlds():
    dice = defaultdict(set)

    @playout.batched
    def watched(views, mask, rng):
        for game, die in zip(rng.game_index.tolist(), views["die"][:, 0].tolist(), strict=True):
            dice[game].add(die)
        return rng.choice(mask)

    playout.train(Pennies, 400, against=watched, seed=1)
    assert np.mean([len(dice[game]) for game in range(100, 400)]) > 3


class ByItsDie:
    def __call__(self, view, legal, rng):
        return view.die[0] % 2


@pytest.mark.parametrize(
    "rival", ["random", ByItsDie, ByItsDie()], ids=["inside", "class", "plain"]
)
def test_it_never_plays_by_a_secret(rival):
    model = playout.train(Pennies, 2000, against=rival, seed=1)
    for bot in model.bot, playout.bot("expert", value=model, rollout=rival, positions=30):
        low, high = among(Pennies, bot, rival, 600).shares.interval(z=3)
        assert low < 0.5 < high


def test_it_plays_by_what_it_may_know():
    model = playout.train(Pennies, 2000, against=highest, seed=1)
    assert share_among(Pennies, model.bot, highest, 100) == 1


def test_several_opponents_and_variants():
    met = set()

    def watched(view, legal, rng):
        met.add(str(view.game))
        return legal[0]

    games = ["gops:cards=3,players=3", SMALL, "gops:cards=3,players=3"]
    model = playout.train(games, 60, against=["match", watched], seed=1)
    assert met == {"gops:cards=3,players=3", SMALL}
    assert [row["opponent"] for row in model.history] == model.against == ["match", "watched"]


@pytest.mark.parametrize("game", ["copenhagen:players=3", "longshot:players=8"])
def test_large_games_go_on_from_their_models(game):
    name = playout.load(game).name
    model = playout.train(game, 16, against="greedy", from_model=name, seed=1)
    assert model._facts["plan"]["rate"] < 1e-4
    searcher = playout.bot("expert", value=model, rollout="greedy", positions=300)
    assert (
        playout.simulate(game, [searcher, *["random"] * (int(game[-1]) - 1)], 2, seed=1).win_share[
            0
        ]
        > 0
    )


def test_a_saved_model_still_responds(tmp_path):
    model = playout.train(
        Leduc, 500, against="random", objective="points", seed=1, out=tmp_path / "m"
    )
    loaded = playout.load_model(tmp_path / "m")
    assert (loaded.against, loaded.objective) == (["random"], "points")
    assert games_of(Leduc, [loaded.bot, "random"]) == games_of(Leduc, [model.bot, "random"])
    view = playout.load(Leduc).start(1).view(0)
    assert playout.advise(view, loaded.bot, seed=1)[0].action == loaded.policy(view).argmax()
    again = playout.train(Leduc, 10, from_model=loaded, seed=1)
    assert (again.against, again.objective) == ([], "win")


@pytest.mark.parametrize("rival", ["random", highest_batched, Counting])
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, rival):
    call = {"against": rival, "seed": 1, "out": tmp_path / "m"}
    with pytest.raises(Stop):
        playout.train(SMALL, 1500, progress=stop_after(1), **call)
    assert playout.train(SMALL, 1500, **call) == playout.train(SMALL, 1500, against=rival, seed=1)


class Network:
    def __init__(self, place):
        self.weights = {"place": place}

    def __call__(self, view, legal, rng):
        return legal[self.weights["place"]]


@pytest.mark.parametrize("other", [None, "match", Network(-1), [Network(0), "match"]])
def test_a_checkpoint_is_for_its_own_opponents(tmp_path, other):
    first = playout.train(SMALL, 10, against=Network(0), seed=1, out=tmp_path / "m")
    with pytest.raises(
        InputError, match=r"begun against Network, not|moves of Network have changed"
    ):
        playout.train(SMALL, 10, against=other, seed=1, out=tmp_path / "m")
    assert playout.train(SMALL, 10, against=Network(0), out=tmp_path / "m") == first


def test_a_small_change_in_a_short_game_is_noticed(tmp_path):
    chances = {"bet": 0.6}

    def mixing(view, legal, rng):
        return legal[view.seat == 1 and rng.random() < chances["bet"]]

    playout.train(Kuhn, 10, against=mixing, seed=1, out=tmp_path / "m")
    chances["bet"] = 0.63
    with pytest.raises(InputError, match="moves of mixing have changed"):
        playout.train(Kuhn, 10, against=mixing, seed=1, out=tmp_path / "m")


class Tell(Rules):
    """Seat 0 names a number, and seat 1 wins if it then guesses the hidden die of seat 0."""

    die = Die(3, seen_by=OWNER)[PLAYERS]
    named = Int(0, 3)

    def setup(self, chance):
        for seat in range(2):
            self.die[seat] = 1 + chance.below(3)

    def legal(self, seat, offer):
        for number in range(1, 4):
            offer.name(number)

    @action(number=range(1, 4))
    def name(self, seat, number, chance):
        self.named, self.over, self.turn = number, seat == 1, 1

    def score(self, seat):
        return int((self.named == self.die[0]) == (seat == 1))


def test_a_search_keeps_what_the_model_has_learned_of_a_tell():
    def honest(view, legal, rng):
        return view.die[0] - 1

    model = playout.train(Tell, 3000, against=honest, seed=1)
    for bot in model.bot, playout.bot("expert", value=model, rollout=honest, positions=64):
        assert playout.simulate(Tell, [honest, bot], 60, seed=1).win_share[1] == 1


@pytest.mark.parametrize("is_batched", [False, True])
@pytest.mark.parametrize(
    ("answer", "words"), [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: -1, "returned -1")]
)
def test_a_failure_ends_it_and_the_checkpoint_stays(tmp_path, answer, words, is_batched):
    broken = []

    def plain(view, legal, rng):
        return answer() if broken else legal[-1]

    def batched(views, mask, rng):
        return np.full(len(views), answer()) if broken else highest_batched(views, mask, rng)

    call = {
        "against": playout.batched(batched) if is_batched else plain,
        "seed": 1,
        "out": tmp_path / "m",
    }
    with pytest.raises(BotError, match=f"(?s){words}.*in training") as caught:
        playout.train(SMALL, 1100, progress=lambda *_: broken.append(True), **call)
    assert "holds the model after 1,024 games" in caught.value.__notes__[0]
    assert playout.load_model(tmp_path / "m").games == 1024
    broken.clear()
    assert playout.train(SMALL, 1100, **call).games == 1100


@playout.compiled
def fails_rarely(view, legal, rng):
    return 77 if view.seat == 1 and view.round == 2 else legal[0]


def test_compiled_bots_and_programs_say_how_they_fail(tmp_path):
    game = "gops:cards=4,players=3"  # only the training itself puts them in the middle seat
    with pytest.raises(BotError, match=r"(?s)'fails_rarely' in seat 1 returned 77.*in training"):
        playout.train(game, 100, against=fails_rarely, seed=1)
    crashing = program(tmp_path, "sys.exit(3) if view['seat'] == 1 else say(action)")
    with pytest.raises(BotError, match=r"(?s)exit status 3.*in training"):
        playout.train(game, 100, against=crashing, seed=1)


def test_ctrl_c_in_an_opponent_comes_through():
    def impatient(view, legal, rng):
        if view.seat == 1 and STARTED:
            raise KeyboardInterrupt
        return legal[0]

    STARTED = []
    with pytest.raises(KeyboardInterrupt):
        playout.train(SMALL, 2000, against=impatient, progress=lambda *_: STARTED.append(1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"against": []}, "from 1 to 100 bots"),
        ({"against": ["match"] * 101}, "from 1 to 100 bots"),
        ({"against": 5}, "one bot or a list"),
        ({"against": ["match", None]}, "a bot is a spec"),
        ({"against": "mtach"}, "match"),
        ({"against": "match", "objective": "point"}, "points"),
        ({"objective": "points"}, "only with against"),
    ],
)
def test_refusals(tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        playout.train(SMALL, 10, out=tmp_path / "m", **options)
    assert list(tmp_path.iterdir()) == []


def test_the_command(tmp_path):
    flags = "--games", 50, "--seed", 1, "--against", "match", "--against", "random"
    finished = run_cli("train", SMALL, "--out", "m.model", *flags, cwd=tmp_path)
    assert "against match" in finished.stdout
    assert "against random" in finished.stdout
    expected = playout.train(SMALL, 50, against=["match", "random"], seed=1)
    assert playout.load_model(tmp_path / "m.model") == expected
    assert_one_line_error(
        run_cli("train", SMALL, "--out", "n", "--against", "x", cwd=tmp_path), "x"
    )
