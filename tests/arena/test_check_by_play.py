"""Bots whose results would mislead are found by their play, and named."""

import random
import warnings

import numpy as np
import pyarrow.parquet as pq
import pytest

import playout
from playout._bots.resolve import player_for
from playout._execution.checks import PROBLEMS
from playout._execution.play.lineup import Seating
from playout._execution.play.scripts import Recheck, Script, recheck
from playout._execution.play.simulation import Simulation
from tests.arena.tools import bold, write_bot
from tests.helpers import run_cli


def unseeded(view, legal, rng):
    return random.SystemRandom().choice(legal)


@playout.batched
def mixes(views, mask, rng):
    """As a network that normalises over its batch."""
    is_high = views["prize"] > views["prize"].mean()
    return np.where(is_high, 12 - mask[:, ::-1].argmax(axis=1), mask.argmax(axis=1))


class Remembers:
    def __init__(self):
        self.seen = []

    def __call__(self, view, legal, rng):
        self.seen.append(view.prize)
        return legal[sum(self.seen) % len(legal)]


def lowest(view, legal, rng):
    return legal[0]


def warned(call, *arguments, **options):
    with warnings.catch_warnings(record=True, action="always") as told:
        result = call(*arguments, **options)
    return result, [str(one.message) for one in told]


@pytest.mark.parametrize("workers", [0, 1])
def test_a_tournament_names_them_and_no_sound_bot(workers, tmp_path):
    batched = playout.batched(lambda views, mask, rng: rng.choice(mask))
    bots = [unseeded, mixes, Remembers, bold, batched, "random"]
    found, told = warned(playout.tournament, "gops", bots, 100, workers=workers, out=tmp_path)
    expected = {"unseeded": PROBLEMS["erratic"], "mixes": PROBLEMS["mixes"]}
    assert sorted(told) == sorted(f"bot {bot!r} {problem}" for bot, problem in expected.items())
    assert {row.bot: row.problems[0] for row in found.standings if row.problems} == expected
    assert playout.load_tournament(tmp_path).standings == found.standings
    found.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "does not repeat itself" in page
    assert "plays differently alone" in page


@pytest.mark.parametrize(("bot", "finding"), [(unseeded, "erratic"), (mixes, "mixes")])
def test_a_short_comparison_names_them(bot, finding):
    found, told = warned(playout.compare, "gops", "random", bot, games=64, seed=1, workers=0)
    assert told == [f"bot {bot.__name__!r} {PROBLEMS[finding]}"]
    assert found.problems == ((), (PROBLEMS[finding],))


@pytest.mark.parametrize("game", ["copenhagen:players=3", "longshot"])
def test_a_generator_of_its_own_is_found_in_every_game(game):
    _, told = warned(playout.compare, game, unseeded, "greedy", games=12, seed=1, workers=0)
    assert told == [f"bot 'unseeded' {PROBLEMS['erratic']}"]


def test_a_draw_at_import_is_found_and_the_command_line_says_so(tmp_path):
    source = """
        import random
        ORDER = random.Random().sample(range(13), 13)

        def bot(view, legal, rng):
            return ORDER[view.round]
    """
    finished = run_cli("check", "gops", write_bot(tmp_path, "once", source), "--games", 20)
    assert finished.returncode == 1
    assert "does not repeat itself" in finished.stdout


def test_bots_that_leave_a_script_by_the_same_move_are_told_apart():
    game = playout.load("gops")
    moves = [action for _, action in playout.replay(game, lowest, seed=1).moves]

    def departures(pick):
        player = player_for(lambda view, legal, rng: legal[pick if view.round else -1], game)
        return recheck(
            Simulation(game, 1), player, Recheck([Script(0, Seating((0, 1)), moves)]), lambda: None
        ).departures

    assert departures(0) == departures(0) != departures(1)


@pytest.mark.filterwarnings("ignore:bot 'unseeded'")
def test_a_highlight_is_a_game_that_was_played(tmp_path):
    bots = [unseeded, bold, "random"]
    found = playout.tournament("gops", bots, 100, seed=1, workers=0, out=tmp_path, per_game=True)
    played = {
        (row["index"], row["bot_0"], row["bot_1"]): (row["score_0"], row["score_1"])
        for row in pq.read_table(found.games_file).to_pylist()
    }
    assert {one.bot for one in found.highlights} == {"bold", "random"}
    for record in (one.record for one in found.highlights):
        assert record.scores == played[record.index, *record.bots]


@pytest.mark.parametrize("game", ["gops", "copenhagen:players=3", "longshot:players=3"])
def test_copies_that_do_not_cancel_are_not_warned_of(game):
    assert warned(playout.compare, game, "greedy", "random", games=120, seed=1)[1] == []


def test_no_address_in_a_message_makes_two_runs_differ():
    def lazy(view, legal, rng):
        return (one for one in legal) if rng.below(100) == 0 else legal[0]

    first, second = (
        playout.tournament("gops", [lazy, "match"], 100, seed=1, workers=n) for n in (0, 1)
    )
    assert first == second
    assert "generator" in first.forfeits[0].message
