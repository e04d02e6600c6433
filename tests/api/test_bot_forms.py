import pickle

import numba
import numpy as np
import pytest

import playout
from playout._execution.play import table
from tests.helpers import games_of, run_python


def moody(view, legal, rng):
    """Uses each kind of draw, and skips some that the batched form must make."""
    if rng.random() < 0.3:
        return legal[0]
    if rng.below(2 + view.seat) == 0:
        return legal[-1]
    return rng.choice(legal)


@playout.batched
def moody_batched(views, mask, rng):
    lowest, highest = mask.argmax(axis=1), mask.shape[1] - 1 - mask[:, ::-1].argmax(axis=1)
    is_timid, is_bold = rng.random() < 0.3, rng.below(2 + views["seat"]) == 0
    return np.where(is_timid, lowest, np.where(is_bold, highest, rng.choice(mask)))


moody_compiled = playout.compiled(moody)


class Moody:
    def __call__(self, view, legal, rng):
        return moody(view, legal, rng)


FORMS = [moody, moody_batched, moody_compiled, Moody, Moody()]


@pytest.mark.parametrize("name", playout.games())
def test_the_same_logic_plays_the_same_games_in_every_form(name, monkeypatch):
    game = playout.load(name, players=3)
    expected = games_of(game, [moody, "random", moody], 30)
    for form in FORMS:
        bots = [form, "random", moody_compiled]
        assert games_of(game, bots, 30, threads=2) == expected
        assert list(playout.replay(game, bots, seed=1, index=29).scores) == expected[0][29]
    monkeypatch.setattr(table, "MAX_BATCH_ROWS", 7)
    assert games_of(game, [moody_batched, "random", Moody], 30, threads=1) == expected


def test_a_compiled_bot_reads_the_view_on_any_number_of_threads():
    @playout.compiled
    def match(view, legal, rng):
        return view.prize - 1 if view.hands[0, view["prize"] - 1] else legal[0]

    expected = games_of("gops", ["match", "random"], 3000)
    assert all(games_of("gops", [match, "random"], 3000, threads=n) == expected for n in (1, 4))


@numba.njit
def last_of(actions):
    return actions[-1]


@numba.njit
def last_of_second(*arguments):
    return arguments[1][-1]


@pytest.mark.parametrize(
    "bot",
    [
        lambda view, legal, rng: last_of(legal),
        lambda view, legal, rng: last_of_second(view, legal),
        lambda view, legal, rng: (view, legal)[1][-1],
        lambda view, legal, rng: (lambda: legal[len(legal) - 1])(),
        lambda view, legal, rng: max([action for action in legal]),  # noqa: C416
        lambda view, legal, rng: view.legal[-1],
    ],
)
def test_a_compiled_bot_gets_its_actions_however_it_reads_them(bot):
    highest = games_of("gops", [lambda view, legal, rng: legal[-1], "random"], 20)
    assert games_of("gops", [playout.compiled(bot), "random"], 20) == highest


@pytest.mark.parametrize("width", [1, 15, 63, 64, 65, 128, 200])
def test_a_batch_chooses_from_a_mask_of_any_width(width):
    own = np.random.default_rng(width).random((40, width)) < np.linspace(0, 1, 40)[:, None] ** 4
    own[np.arange(40), -np.arange(40) % width] = True
    drawn = {}

    def draws(name, draw):
        @playout.batched
        def bot(views, mask, rng):
            drawn.setdefault(name, draw(rng))
            return mask.argmax(axis=1)

        games_of("gops:cards=1", [bot, "random"], 40, threads=1)

    draws("columns", lambda rng: rng.choice(own))
    draws("ranks", lambda rng: rng.below(own.sum(axis=1)))
    expected = [np.flatnonzero(row)[rank] for row, rank in zip(own, drawn["ranks"], strict=True)]
    assert drawn["columns"].tolist() == expected
    own[39] = False

    def refusal(rng):
        with pytest.raises(playout.InputError) as caught:
            rng.choice(own)
        return str(caught.value)

    draws("refusal", refusal)
    assert drawn["refusal"] == "row 39 of the mask is all false"


@pytest.mark.parametrize("form", FORMS)
def test_any_form_can_be_asked_for_one_move(form):
    view, rng, own_rng = playout.load("gops").start(1).view(0), playout.Rng(1), playout.Rng(1)
    for seed in range(20):
        assert playout.bot(form)(view, [2, 5, 7], playout.Rng(seed)) == moody(
            view, [2, 5, 7], playout.Rng(seed)
        )
    playout.bot(form)(view, view.legal, rng)
    assert rng.random() != own_rng.random()  # the caller's generator moved on


def test_a_compiled_bot_follows_the_values_that_it_reads():
    weights = np.zeros(13)

    def heaviest(view, legal, rng):
        return legal[weights[np.asarray(legal)].argmax()]

    bot = playout.bot(playout.compiled(heaviest))
    for _ in range(2):
        assert games_of("gops", [bot, "random"]) == games_of("gops", [heaviest, "random"])
        weights += np.arange(13)


def test_delegating_to_a_native_bot_plays_its_games():
    native = playout.bot("random")
    assert games_of("gops", lambda *move: native(*move)) == games_of("gops", "random")
    assert games_of("gops", pickle.loads(pickle.dumps(native))) == games_of("gops", "random")


def test_a_class_is_made_anew_for_each_seat_of_each_game():
    made = []

    class Diary:
        def __init__(self):
            self.seen = []
            made.append(self)

        def __call__(self, view, legal, rng):
            self.seen.append((view.seat, view.round))
            return legal[0]

    playout.simulate("gops:cards=3", Diary, 600, seed=1)
    lives = sorted(bot.seen for bot in made)
    assert lives == [[(seat, round) for round in range(3)] for seat in (0, 1) for _ in range(600)]


def test_a_factory_gets_the_game_and_options():
    @playout.factory
    def shifted(game, by=0):
        return playout.batched(
            lambda views, mask, rng: (views["prize"] - 1 + by) % game.options["cards"]
        )

    result = playout.simulate("gops:cards=5", [playout.bot(shifted, by=1), shifted], 10, seed=1)
    assert result.mean_score.tolist() == [10, 5]
    assert result.bots == ("shifted:by=1", "shifted")


def spoil(view, legal, rng):
    action = legal[0]
    view.hands[:] = 0
    legal[0] = 99
    return action


@playout.batched
def spoil_batched(views, mask, rng):
    actions = mask.argmax(axis=1)
    views["hands"] = 0
    mask[:] = True
    return actions


@pytest.mark.parametrize("bot", [spoil, spoil_batched, playout.compiled(spoil)])
def test_nothing_a_bot_does_to_its_arguments_changes_the_game(bot):
    assert games_of("gops", [bot, "random"]) == games_of(
        "gops", [lambda v, legal, r: legal[0], "random"]
    )


def test_a_bot_may_keep_what_it_was_shown():
    kept = []

    def hoarder(view, legal, rng):
        kept.append((view, view.hands, view.hands.tobytes()))
        return legal[0]

    @playout.batched
    def batch_hoarder(views, mask, rng):
        kept.append((None, views["hands"], views["hands"].tobytes()))
        return mask.argmax(axis=1)

    playout.simulate("gops", [hoarder, batch_hoarder], 20, seed=1)
    assert all(hands.tobytes() == then for _, hands, then in kept)
    assert all(view.hands.tobytes() == then for view, _, then in kept if view)


@pytest.mark.parametrize("name", playout.games())
def test_batches_are_bounded_in_memory(name):
    sizes = []

    @playout.batched
    def bot(views, mask, rng):
        sizes.append((len(views), views.nbytes + mask.nbytes))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        playout.simulate(name, bot, "1B", seed=1)
    rows, size = sizes[0]
    assert rows >= 2000
    assert size <= 16 * 2**20


def test_compiled_says_what_to_install():
    code = "import sys, playout; sys.modules['numba'] = None; playout.compiled(print)"
    assert "pip install numba" in run_python("-c", code).stderr
