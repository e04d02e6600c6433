"""The kernels against the ordinary rules."""

import itertools

import pytest

import playout
from tests.helpers import assert_kernels_keep_the_rules, games_of

IN_LANES = ["random", "match", "greedy"]


@pytest.mark.parametrize("cards", range(1, 14))
def test_lanes_play_the_games_of_the_scalar_rules(cards):
    for players, ties, prizes, winner in itertools.product(
        [2, 3],
        ["carry", "discard"],
        ["shuffled", "ascending", "descending"],
        ["highest", "highest_unique"],
    ):
        game = playout.load(
            "gops", cards=cards, players=players, ties=ties, prizes=prizes, winner=winner
        )
        for bots in itertools.product(IN_LANES, repeat=players):
            assert_kernels_keep_the_rules(game, bots, 70, threads=1)


def test_lanes_agree_over_many_chunks():
    assert_kernels_keep_the_rules("gops", "random", 50_000)


@pytest.mark.parametrize(
    "options",
    [
        "cards=13",
        "cards=6,ties=discard,prizes=descending",
        "cards=5,players=3,prizes=ascending",
        "cards=3,deals=3",
        "cards=2,players=3,deals=2,series=wins,extra_deals=2",
    ],
)
def test_lanes_go_on_from_any_position(options):
    game = playout.load(f"gops:{options}")
    for index, history in enumerate(itertools.product(IN_LANES, repeat=game.players)):
        for start in playout.replay(game, history, seed=1, index=index).states()[:-1]:
            for bots in *IN_LANES, history:
                assert_kernels_keep_the_rules(game, bots, 70, start=start)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("series", ["points", "wins"])
@pytest.mark.parametrize(
    "length",
    [
        "deals=2",
        "cards=3,extra_deals=4",
        "cards=2,deals=3,extra_deals=9",
        pytest.param("deals=100", marks=pytest.mark.slow),
    ],
)
def test_lanes_play_a_series(players, series, length):
    game = playout.load(f"gops:players={players},series={series},{length}")
    for bots in itertools.product(IN_LANES, repeat=players):
        assert_kernels_keep_the_rules(game, bots, 70)


@playout.compiled
def reader(view, legal, rng):
    seen = view.pot + view.scores[1] + view.past_bids[1].sum() + view.after(rng)[0].prize
    return legal[(seen + rng.below(2)) % len(legal)]


@pytest.mark.parametrize(
    "options",
    ["cards=13", "cards=1", "players=3,winner=highest_unique", "prizes=descending,series=wins"],
)
def test_other_bots_meet_the_draws_of_the_rules(options):
    game = playout.load(f"gops:{options}")
    for bots in itertools.product([reader, "random", "greedy"], repeat=game.players):
        assert_kernels_keep_the_rules(game, bots, 70)


def test_a_failure_is_found_in_the_same_game():
    @playout.compiled
    def rarely_wrong(view, legal, rng):
        return 99 if rng.below(1000) == 0 else legal[0]

    def in_python(view, legal, rng):
        return rng.choice(legal)

    places = set()
    for other in "random", in_python:
        with pytest.raises(playout.BotError, match="99") as caught:
            games_of("gops", [other, rarely_wrong], 5000, threads=1)
        places.add(str(caught.value))
    assert len(places) == 1
