import dataclasses
import json

import numpy as np
import pytest
from scipy.stats import binomtest

import playout
from playout._model.record import record_of
from playout._run.judging import Judge
from playout.arena._skewed import PowerSums
from playout.arena._wording import review_summary
from tests.arena.resampled import LongReview, now_and_then, on_some_deals, review_of_totals
from tests.arena.spoilt import added_losses
from tests.arena.tools import bold
from tests.helpers import assert_one_line_error
from tests.report.tools import HOSTILE_NAMES, Page, command

NASH = "nash:objective=win"
SMALL = "gops:cards=5"


def by_nash(bot, games, **options):
    return playout.review(SMALL, bot, NASH, games, judge=NASH, seed=1, **options)


def worth(view):
    return view.scores[0] - view.scores[1]


def test_perfect_play_loses_nothing():
    found = by_nash(NASH, 2000)
    assert (found.loss_per_game, found.worst, found.moves) == (0, [], 2000 * 4)
    assert set(found.by_stage.values()) == {0}
    assert found.loss_interval == (0, pytest.approx(3.7 / 2000, rel=0.05))  # none has been seen yet


@pytest.mark.parametrize("bot", ["greedy", now_and_then(NASH, 0.02), on_some_deals(NASH)])
def test_intervals_hold_when_losses_are_rare_and_narrow_when_they_are_not(bot):
    long = LongReview(SMALL, bot, NASH, 4000, NASH)
    assert min(long.coverage(20, runs=200)[0].values()) >= 0.93
    held, width = long.coverage(1000, runs=100)
    assert held["total"] >= 0.9
    assert width < 1.4


@pytest.mark.parametrize(("hits", "count"), [(0, 100), (3, 100), (40, 100), (999, 1000)])
def test_the_interval_of_zeros_and_ones_is_clopper_and_pearsons(hits, count):
    exact = binomtest(hits, count).proportion_ci()
    found = PowerSums.of((np.arange(count) < hits).astype(np.int64)).interval(0, 1)
    assert found == pytest.approx(exact, abs=0.02 * (exact.high - exact.low))


@pytest.mark.parametrize("bot", ["random", "match", "greedy", bold])
def test_any_other_bot_loses_a_half_less_its_win_share(bot):
    found = by_nash(bot, 20_000)
    assert found.loss_per_game > 0.02
    assert found.loss_per_game == pytest.approx(0.5 - found.win_share, abs=0.01)
    assert found.loss_interval[0] < found.loss_per_game < found.loss_interval[1]
    for split in found.by_kind, found.by_better_kind, found.by_stage:
        assert sum(split.values()) == pytest.approx(found.loss_per_game)


def test_the_worst_moves_are_the_bots_own_and_cost_what_the_solver_says():
    found = by_nash("greedy", 400)
    assert (
        len({one.record.states()[one.step].view(one.seat) for one in found.worst})
        == len(found.worst)
        > 1
    )
    assert sorted(found.worst, key=lambda one: -one.loss) == found.worst
    for one in found.worst:
        record = one.record
        place = {"seed": 1, "index": record.index, "rotation": record.rotation}
        assert playout.replay(SMALL, record.bots, **place) == record
        assert (record.moves[one.step], record.bots[one.seat]) == ((one.seat, one.action), "greedy")
        advice = playout.advise(record.states()[one.step].view(one.seat), NASH)
        shares = {opinion.action: opinion.win_share for opinion in advice}
        assert one.win_share == pytest.approx(max(shares.values()), abs=1e-6)
        assert one.loss == pytest.approx(shares[one.better_action] - shares[one.action], abs=1e-6)


@pytest.mark.parametrize(
    ("game", "judge", "games"),
    [
        (SMALL, "flat:playouts=2", 4000),
        (SMALL, "mcts:iterations=20", 2000),
        ("longshot", "mcts:iterations=16", 40),
    ],
)
def test_a_noisy_judge_finds_no_fault_with_its_own_play(game, judge, games):
    own, worse = (
        review_of_totals(
            game, bot, "random" if game == SMALL else "greedy", games, judge=judge, seed=1
        )
        for bot in (judge, "random")
    )
    assert own.loss_interval[0] < 0 < own.loss_interval[1]
    assert worse.loss_interval[0] > 0


def test_the_worst_moves_are_measured_again():
    found = playout.review(SMALL, NASH, NASH, 2000, judge="flat:playouts=1", seed=1)
    # By one playout, each of them lost a whole game.
    assert sum(one.loss for one in found.worst) < 6


@pytest.mark.parametrize(
    "judge", ["learned", "mcts:iterations=20", "lookahead:value=copenhagen,width=32"]
)
def test_the_worst_moves_do_worse_when_they_are_played_out(judge):
    bot = "lookahead:value=copenhagen,width=8"
    worst = playout.review("copenhagen", bot, games=6, judge=judge, seed=1).worst
    assert worst
    for one in worst[:3]:
        view, moves = one.record.states()[one.step].view(one.seat), [one.better_action, one.action]
        better, played = view.evaluate(40, playout.Rng(1), bots="learned", actions=moves)
        assert one.interval[0] < one.interval[1]
        assert one.interval[0] - 0.1 <= better - played <= one.interval[1] + 0.1


@pytest.mark.parametrize("series", ["deals=2", "deals=2,series=wins"])
def test_expert_judges_every_round_of_a_series(series):
    found = playout.review(f"gops:cards=4,{series}", "random", "expert", 300, seed=1)
    assert found.moves == 300 * 2 * 3
    assert found.loss_per_game == pytest.approx(0.5 - found.win_share, abs=0.07)


@pytest.mark.parametrize("spec", ["gops:cards=7", "gops", "gops:players=3"])
@pytest.mark.parametrize("judge", ["learned", "learned:width=2"])
def test_learned_judges_moves_that_it_would_not_try(spec, judge):
    game = playout.load(spec)
    found = review_of_totals(game, "random", "random", 12, judge=judge, seed=1)
    assert found.moves == 12 * (game.options["cards"] - 1)


def test_more_effort_narrows_the_interval():
    def width(effort):
        options = {"judge": "flat:playouts=1", "effort": effort, "seed": 1}
        return np.ptp(playout.review(SMALL, "random", "random", 1000, **options).loss_interval)

    assert width(16) < 0.7 * width(1)


@pytest.mark.parametrize(
    ("game", "kind"),
    [("copenhagen", "white"), ("longshot", "bet")],
)
@pytest.mark.slow
def test_the_loss_of_a_spoilt_kind_of_move_is_put_there(game, kind):
    added = added_losses(game, kind, games=100, judge="learned")
    gained = added.pop(kind)
    assert gained > max(0.03, 2 * max(added.values()))


def test_the_judge_sees_neither_a_hidden_bid_nor_the_cards_to_come():
    game = playout.load("gops:cards=4")
    later = [(seat, card) for card in (0, 2, 3) for seat in (0, 1)]

    def second_verdict(first_bid, chance):
        rest = [(seat, 1 if (seat, card) == (0, first_bid) else card) for seat, card in later]
        record = record_of(game, "ab", [None] * 2, 1, 0, 0, [(0, first_bid), (1, 1), *rest], chance)
        return Judge.of("mcts:iterations=200", game, 1).on_record(record, 4)[1]

    assert (
        second_verdict(0, [1, 0, 0]) == second_verdict(3, [1, 2, 1]) != second_verdict(0, [2, 0, 0])
    )


def test_the_summary_says_when_the_losses_do_not_explain_the_results():
    def one_more(view, legal, rng):
        return view.prize % 5

    seen_through = playout.review(SMALL, "match", one_more, 100, judge=NASH, seed=1)
    assert "does not explain" in review_summary(seen_through)
    assert "does not explain" not in review_summary(by_nash("random", 100))


def test_threads_and_the_form_of_a_judges_value_change_nothing():
    def run(value, threads=2):
        judge = playout.bot("lookahead", value=value)
        found = playout.review(
            SMALL, "random", ["match", "greedy"], 30, judge=judge, seed=1, threads=threads
        )
        return dataclasses.replace(found, judge="")

    plain = run(worth)
    assert plain.worst
    assert plain == run(worth, threads=1) == run(playout.compiled(worth))
    assert plain == run(
        playout.batched(lambda views: views["scores"][:, 0] - views["scores"][:, 1])
    )


def test_a_failing_bot_or_judge_is_named():
    with pytest.raises(playout.BotError, match="returned 99"):
        by_nash(lambda view, legal, rng: 99, 2)
    judge = playout.bot("lookahead", value=lambda view: 1 / 0)
    with pytest.raises(playout.BotError, match=r"lookahead.*value function that raised Zero"):
        playout.review(SMALL, "random", judge=judge)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *(({"judge": one}, "cannot value moves") for one in ("random", "greedy", "nash", bold)),
        ({"against": []}, "empty pool"),
        ({"effort": 0}, "effort must be from 1"),
        ({"games": 0}, "games must be"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(playout.InputError, match=words):
        playout.review(SMALL, "random", **options)


def test_the_page_links_each_of_the_worst_moves_to_its_position(tmp_path):
    found = dataclasses.replace(by_nash("random", 10), bot=HOSTILE_NAMES[0], judge=HOSTILE_NAMES[1])
    found.report(tmp_path / "why.html")
    page = Page(tmp_path / "why.html")
    page.assert_self_contained()
    assert set(HOSTILE_NAMES[:2]) <= set(page.texts)
    links = [attributes["href"] for tag, attributes in page.tags if tag == "a"]
    for one, link in zip(found.worst, links, strict=True):
        game, step = (part.partition("=")[2] for part in link.split("&"))
        film = page.films[int(game)]
        assert film["moves"][int(step)] == [one.seat, one.name]
        assert film["verdicts"][step]["isCostly"]
        assert film["verdicts"][step]["loss"] == pytest.approx(one.loss, abs=1e-4)
    assert "<img" not in found._repr_html_()
    by_nash(NASH, 2).report(tmp_path / "why.html")
    assert Page(tmp_path / "why.html").films == []


def test_the_commands(tmp_path):
    page = tmp_path / "page.html"
    call = "review", SMALL, "random", "--against", NASH, "--judge", NASH, "--games", 20, "--seed", 1
    assert json.loads(command(*call, "--json").stdout) == by_nash("random", 20).to_dict()
    assert "The worst moves" in command(*call, "--html", page).stdout
    assert Page(page).films
    assert_one_line_error(command("review", SMALL, "random", "--judge", "match"), "cannot value")
    replay = "replay", SMALL, "random", "--seed", 1, "--judge", NASH
    assert_one_line_error(command(*replay), "--html")
    assert command(*replay, "--html", page).returncode == 0
    assert len(Page(page).films[0]["verdicts"]) == 8  # the last round is forced
