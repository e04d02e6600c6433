import json
import socket
from collections import Counter

import pytest

import playout
from playout._execution.play.seatings import duel
from tests.arena.tools import bold, failing, write_bot
from tests.helpers import assert_one_line_error, run_cli, run_python


@pytest.mark.parametrize("players", range(2, 9))
def test_a_block_gives_each_side_each_seat_equally_often_and_holds_every_mirror(players):
    block = duel(playout.load("longshot", players=players)).seatings
    seats = Counter(seat for one in block for seat in enumerate(one.players))
    assert set(seats.values()) == {len(block) // 2}
    games = {(one.players, one.rotation) for one in block}
    assert len(games) == len(block)
    assert {(tuple(1 - side for side in sides), turn) for sides, turn in games} == games


def test_a_comparison_is_the_games_of_simulate_from_both_seats():
    found = playout.compare("gops", bold, "match", games=999, seed=5, workers=0)
    there = playout.simulate("gops", [bold, "match"], 500, seed=5)
    back = playout.simulate("gops", ["match", bold], 500, seed=5)
    assert found.games == 1000
    assert found.win_share == pytest.approx((there.win_share[0] + back.win_share[1]) / 2)
    assert found.draw_rate == pytest.approx((there.draw_rate + back.draw_rate) / 2)
    margins = there.mean_score - there.mean_score[::-1], back.mean_score - back.mean_score[::-1]
    assert found.margin == pytest.approx((margins[0][0] + margins[1][1]) / 2)


def test_at_three_seats_the_margin_is_between_mean_scores():
    found = playout.compare("copenhagen:players=3", "greedy", "random", games=7, seed=2)
    scores, won = {"greedy": [], "random": []}, 0
    for index in range(2):
        for one in duel(found.game).seatings:
            bots = [found.bots[side] for side in one.players]
            game = playout.replay(found.game, bots, seed=2, index=index, rotation=one.rotation)
            for bot, score, rank in zip(bots, game.scores, game.ranks, strict=True):
                scores[bot].append(score)
                won += (bot == "greedy" and rank == 1) / game.ranks.count(1)
    assert found.games == 12
    assert found.win_share == pytest.approx(won / 12)
    assert found.margin == pytest.approx((sum(scores["greedy"]) - sum(scores["random"])) / 18)


def test_it_stops_early_for_a_clear_difference_whichever_bot_is_first():
    forth = playout.compare("gops", "match", "random", seed=1)
    back = playout.compare("gops", "random", "match", seed=1)
    assert (forth.winner, back.winner) == ("first", "second")
    assert forth.games == back.games <= 150
    assert back.interval == pytest.approx([1 - end for end in forth.interval[::-1]])


def test_it_never_passes_max_games():
    found = playout.compare("gops:players=3", "random", "random", max_games=1001, seed=1)
    assert (found.games, found.winner, found.win_share) == (996, None, 0.5)


def test_the_workers_do_not_change_where_it_stops():
    here, there = (playout.compare("gops", bold, "random", seed=3, workers=n) for n in (0, 3))
    assert here == there
    assert here.winner == "first"


def test_a_drawn_seed_is_reported():
    found = playout.compare("gops", "match", "random", games=1000)
    assert found == playout.compare("gops", "match", "random", games=1000, seed=found.seed)


def test_a_failing_bot_loses_with_a_warning():
    with pytest.warns(UserWarning, match="forfeited 8 of 8 games; first it raised KeyError"):
        found = playout.compare("gops", lambda *_: {}["x"], "random", games=8, seed=1, workers=0)
    assert (found.win_share, found.forfeit_counts) == (0, (8, 0))
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["margin"] is None


def test_there_is_no_verdict_from_games_that_were_mostly_forfeited():
    with pytest.raises(playout.BotError, match=r"forfeited most of its games \(64\).*KeyError"):
        playout.compare("gops", lambda *_: {}["x"], "random", seed=1, workers=0)


def test_nor_if_each_bot_forfeits_a_part_of_them(tmp_path):
    def failing_in(prizes):
        when = f"view.round == 0 and view.prize in {prizes}"
        return write_bot(tmp_path, f"from_{prizes[0]}", failing("1 / 0", when))

    bots = failing_in(range(1, 6)), failing_in(range(6, 10))
    with pytest.raises(playout.BotError, match=r"forfeited \d+ of 64 games, and others \d+"):
        playout.compare("gops", *bots, seed=1, workers=0)


def test_nor_from_a_few_games_that_a_few_forfeits_decide():
    with pytest.raises(playout.BotError, match="forfeited 8 of 8 games, so there can be no"):
        playout.compare("gops", lambda *_: {}["x"], "random", games=8, at_least=0.5, workers=0)


def test_a_bot_that_does_not_load_is_an_error(tmp_path):
    spec = write_bot(tmp_path, "mine", "import nothing_of_the_kind")
    with pytest.raises(playout.BotError, match="nothing_of_the_kind") as caught:
        playout.compare("gops", spec, "random", workers=1)
    assert 'mine.py", line 1' in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"games": 0}, "games must be from 1"),
        ({"games": 10, "max_games": 10}, "not both"),
        ({"max_games": 1}, "max_games must be from 2"),
        ({"workers": -1}, "workers must be from 0"),
        ({"time_limit": 0}, "above 0"),
        ({"time_limit": float("nan")}, "above 0"),
        ({"time_limit": "1"}, "number of seconds"),
        ({"time_limit": 1, "workers": 0}, "workers=0"),
        ({"executor": 4}, "concurrent.futures.Executor"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises(playout.InputError, match=words):
        playout.compare("gops", "match", "random", **options)


def test_the_command(tmp_path):
    spec = write_bot(tmp_path, "[red]", "def bot(view, legal, rng): print('hi'); return legal[0]")
    printed = run_cli("compare", "gops", spec, "match", "--seed", 1, "--json", "--workers", 1)
    with_python = playout.compare("gops", spec, "match", seed=1, workers=0)
    assert json.loads(printed.stdout) == with_python.to_dict()
    shown = run_cli("compare", "gops", spec, "match", "--seed", 1, "--workers", 0).stdout
    assert shown.startswith(f"{spec} against match")
    assert shown.endswith("match is better.\n")
    assert_one_line_error(run_cli("compare", "gops", "mach", "random"), "'match'")


@pytest.mark.slow
def test_a_scheduler_that_is_not_there_is_one_line():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for scheme in ("tcp", "tpc"):
            address = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
            finished = run_cli("compare", "gops", "match", "random", "--scheduler", address)
            assert_one_line_error(finished, "cannot reach a Dask scheduler", address)


def test_the_arena_is_loaded_only_when_it_is_used():
    code = "import playout, sys; print('playout.arena' in sys.modules, playout.compare.__name__)"
    assert run_python("-c", code).stdout.split() == ["False", "compare"]


def test_it_says_when_the_winner_of_games_loses_points():
    def bluffer(view, legal, rng):
        return legal[-1]

    def careful(view, legal, rng):
        return legal[-1] if view.hands[0][-1] else legal[0]

    found = playout.compare(
        "playout.examples.leduc:Leduc", bluffer, careful, games=2000, seed=1, workers=0
    )
    assert "but margin in score -" in repr(found)
    assert "bluffer wins more games, but careful scores more points" in found._repr_html_()
    assert "but margin" not in repr(playout.compare("gops", "match", "random", seed=1))
