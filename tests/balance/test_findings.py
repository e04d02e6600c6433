"""Each planted flaw is found, and nothing else."""

import numpy as np
import pytest

import playout
from playout._balance.budget import Budget
from playout._balance.counts import Counts
from playout._balance.experiments import Experiment
from playout._balance.findings import findings_of, notes_on
from playout._balance.ladder import SECOND, Ladder, ladder_of
from playout._balance.schedule import Schedule
from playout._balance.variant import Variant
from playout._model.totals import Moments
from playout.examples.pig import Pig
from playout.examples.tic_tac_toe import TicTacToe
from playout.rules import PLAYERS, Int, Rules, action
from tests.balance import planted
from tests.balance.tools import figures, found


def study_of(game, vary=None, **options):
    return playout.balance(game, vary, **{"games": 800, "training": 1500, "seed": 1} | options)


def test_a_head_start_is_found_only_where_it_is():
    study = study_of(planted.Sound, {"head_start": [0, 4]})
    [finding] = study.findings
    assert (finding.kind, finding.options, finding.agrees) == ("seat", {"head_start": 4}, True)
    assert finding.text.startswith("With head_start=4, seat 0 wins 7")
    assert "for a fair 50. The weak bot, random, agrees: 7" in finding.text
    assert finding.text in str(study)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (planted.OnlyLoses, [("unused_action", "sulk")]),
        (planted.OnePoorValue, [("unused_action", "take 0")]),
        (
            planted.Dominant,
            [("dominant_action", "cheat"), ("unused_action", "keep"), ("unused_action", "again")],
        ),
        (planted.Runaway, [("runaway", "")]),
        (planted.Lottery, [("luck", "")]),
    ],
)
@pytest.mark.slow
def test_a_planted_flaw(game, expected):
    study = study_of(game)
    assert found(study) == expected
    assert all(one.agrees and ", agrees: " in one.text for one in study.findings)


def test_one_finding_stands_only_for_those_that_say_the_same():
    vary = {"head_start": [-20, -19, 18, 19, 20], "players": 3}
    lines = str(study_of(planted.Sound, vary, games=100, training=1)).splitlines()
    *behind, ahead = (line for line in lines if "seat 0 wins" in line)
    assert len(behind) == 2
    assert ahead.endswith("holds with head_start=19, 3 players; head_start=20, 3 players.")


def first(view, legal, rng):
    return legal[0]


def test_a_taste_among_equal_moves_is_no_finding():
    study = study_of(planted.Lottery, bots=first, training=64, workers=0)
    assert figures(study, "first", "kind_taken") == {"keep": 1, "again": 0}
    assert found(study) == [("luck", "")]


def test_a_move_that_is_mostly_right_is_not_dominant():
    def bold(view, legal, rng):
        return legal[0] if view.at_stake < 35 else legal[-1]

    study = study_of(Pig, bots=bold, games=300, training=1, workers=0)
    assert figures(study, "bold", "kind_taken")["roll"] > 0.95
    assert figures(study, "bold", "loss_if_forbidden")["roll"] > 0.4
    assert "dominant_action" not in dict(found(study))


def test_the_weak_bot_does_not_agree_if_it_misses_what_the_strong_one_shuns():
    def all_in(view, legal, rng):
        return legal[0]

    study = study_of(Pig, bots=all_in, games=200, training=1, workers=0)
    by_kind = {one.kind: one for one in study.findings}
    assert not by_kind["dominant_action"].agrees
    assert "does not agree: a seat that may not play it wins" in by_kind["unused_action"].text


def test_a_game_without_chance_is_not_one_game_played_many_times():
    study = study_of(planted.Nim, training=4000)
    [finding] = study.findings
    assert (finding.subject, finding.agrees) == ("seat 1", False)
    assert "does not agree" in finding.text
    assert 0.7 < figures(study, "trained", "seat")[1] < 0.9
    assert "little or no variety" in study.notes[-1]


def test_the_trained_bot_of_a_short_game_knows_more_than_its_opening():
    study = study_of(TicTacToe, training="24k")
    assert "draws" in dict(found(study))


def test_games_that_would_never_end_are_a_finding():
    study = study_of(planted.Deadlock, bots=first, games=20, training=1, workers=0)
    assert study.findings[0].kind == "stall"
    assert figures(study, "first", "stalls") == {None: 1}
    assert figures(study, "random", "stalls") == {None: 0}


def test_random_moves_do_not_hide_them():
    class Calm(planted.Deadlock):
        def setup(self, chance):
            pass

    study = study_of(Calm, bots=first, games=40, training=1, workers=0)
    assert "little or no variety" in study.notes[-1]
    assert study.findings[0].kind == "stall"


class AllMustPass(Rules):
    passes = Int(0, 2)
    dice = Int(0, 99)[PLAYERS]

    def legal(self, seat, offer):
        offer.stay()
        offer.roll()

    @action()
    def stay(self, seat, chance):
        self.passes += 1
        self.over = self.passes == 2
        self.turn = 1 - seat

    @action()
    def roll(self, seat, chance):
        self.dice[seat] = chance.below(100)
        self.passes = 0
        self.turn = 1 - seat

    def score(self, seat):
        return self.dice[seat]


def test_a_handicap_that_keeps_a_game_from_ending_is_no_fault_of_the_rules():
    study = study_of(AllMustPass, bots={"same": "random"}, games=20, training=1)
    assert found(study) == []
    assert set(figures(study, "same", "loss_if_forbidden")) == {"stay", "roll"}


def test_a_lottery_with_no_move_at_all(tmp_path):
    class Draw(AllMustPass):
        def setup(self, chance):
            self.dice[chance.below(2)] = 1 + chance.below(99)
            self.over = True

    study = study_of(Draw)
    assert found(study) == [("luck", "")]
    study.report(tmp_path / "page.html")


def test_a_bot_without_skill_does_not_make_a_game_one_of_luck():
    study = study_of(planted.Sound, bots=first, workers=0)
    assert figures(study, "first", "ladder")["random"] == pytest.approx(0.5, abs=0.05)
    assert found(study) == []


def test_rules_that_fail_are_a_finding_and_the_others_go_on(tmp_path):
    study = study_of(planted.Breaks, {"head_start": [1, 2, 4]}, out=tmp_path)
    assert [(one.kind, one.options["head_start"]) for one in study.findings] == [
        ("rules", 1),
        ("rules", 2),
        ("seat", 4),
    ]
    assert {row["head_start"] for row in study.table()} == {4}
    for one in study.findings[:2]:
        assert "planted.py:" in one.text
        assert "ZeroDivisionError" in one.text
        assert not playout.load(planted.Breaks, **one.options).from_dict(one.position).is_over
    again = study_of(planted.Breaks, {"head_start": [1, 2, 4]}, out=tmp_path)
    assert again.to_dict() == study.to_dict()
    assert study_of(planted.Breaks, {"head_start": [1]}).findings == study.findings[:1]


def test_a_strong_bot_that_is_not_is_noted():
    study = study_of("gops:cards=6", bots=["match", first], games=200, training=1, workers=0)
    assert any(note.startswith("The strong bot is weaker than match") for note in study.notes)


def with_seat_0_at(games, **wins):
    """The wins are by bot, and each of those always beats each other."""
    variant = Variant(playout.load("gops:cards=1"), {})
    sure_wins = Counts(games, won=Moments(games, 1680 * games, 1680**2 * games))
    for bot, won in wins.items():
        shares, usage = (840 * won, 840 * (games - won)), np.zeros((14, 8), np.int64)
        variant.counts[Experiment("self", bot)] = Counts(games, shares=shares, usage=usage)
        variant.counts |= {Experiment("ladder", bot, other): sure_wins for other in wins}
    return variant


def test_a_finding_is_large_and_holds_among_all_that_was_looked_at():
    ladder = Ladder({"random": None, "greedy": None}, "random", has_judge=False)

    def count(wins, games, variants):
        alike = [with_seat_0_at(games, random=wins, greedy=wins) for _ in range(variants)]
        return len(findings_of(alike, ladder))

    assert count(230, 400, variants=1) == 1  # three standard errors
    assert count(230, 400, variants=50) == 0
    assert count(53_000, 100_000, variants=1) == 0  # certain, but small


@pytest.mark.parametrize(("second", "is_found"), [(700, True), (500, False)])
def test_what_only_the_trained_bot_shows_of_a_seat_needs_a_second_one(second, is_found):
    ladder = Ladder({"random": None, "trained": None}, "random", has_judge=True)
    variants = [with_seat_0_at(1000, random=500, trained=700, **{SECOND: second})]
    assert len(findings_of(variants, ladder)) == is_found
    notes = " ".join(notes_on(variants, ladder, Budget(1000, 1000)))
    assert ("Seat 0 wins 70 % (67 to 73), for a fair 50. But neither" in notes) != is_found


@pytest.mark.slow
def test_a_sound_game_seldom_draws_a_finding():
    studies = [study_of(planted.Sound, {"players": [2 + run % 3]}, seed=run) for run in range(20)]
    assert sum(bool(one.findings) for one in studies) <= 1


def test_a_good_action_among_unused_ones_is_named():
    def takes_five(view, legal, rng):
        five = view.game.action("take 5")
        return five if five in legal else legal[0]

    study = study_of(planted.Overlooked, bots=[takes_five], games=400, training=1, workers=0)
    (unused,) = (one for one in study.findings if one.kind == "unused_action")
    assert "does not agree: a seat that must play “take 6” wins" in unused.text


def test_a_model_that_loses_to_a_plain_search_is_no_strong_bot():
    notes = " ".join(study_of(planted.Sound, games=200, training=1).notes)
    assert "weaker than flat" in notes
    assert "weaker than flat" not in " ".join(study_of(planted.Sound).notes)


def test_an_action_that_is_called_flat_is_forbidden_as_often_as_any():
    ladder = ladder_of({}, has_greedy=False, moves_at_once=False, can_learn=True)
    schedule = Schedule(None, ladder, {}, Budget(16_000, 1), None, None, None)
    variant = Variant(playout.load("gops"), {})
    deals = [
        schedule._deals(variant, Experiment(purpose, "trained", "flat"))
        for purpose in ("forbid", "ladder")
    ]
    assert deals == [1000, 300]
