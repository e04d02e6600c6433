import json
import re
import sys
from unittest import mock

import pytest

import playout
from playout import _games
from playout._games import routes_for
from playout._games.menu import Choice
from playout.cli import _play as play
from playout.cli._play_menu import Menu
from playout.cli._positions import Sitting
from tests.helpers import assert_one_line_error, run_cli
from tests.report.tools import command, forget_the_games


def choose(view, *lines):
    with mock.patch("builtins.input", side_effect=lines) as keyboard:
        action = Menu(view.game, routes_for(view), str(view), {}).ask()
    assert keyboard.call_count == len(lines)
    return view.game.action_name(action)


@pytest.fixture
def builder():
    position = {
        "hands": [{"red": 3, "blue": 2}, {}],
        "harbour": ["red", "green", "blue", "blue", "yellow", "purple", "red"],
    }
    return playout.load("copenhagen").from_dict(position).view(0)


@pytest.mark.parametrize("name", ["copenhagen", "longshot:stable=b", "gops"])
@pytest.mark.parametrize("has_own_steps", [True, False])
def test_the_steps_reach_every_legal_action_and_no_other(name, has_own_steps, monkeypatch):
    if not has_own_steps:
        forget_the_games(monkeypatch)
    for state in playout.replay(name, "random", seed=4).states()[:-1:5]:
        view = state.view(state.to_act[0])
        routes = routes_for(view)
        assert set(routes.values()) == set(view.legal)
        menu = Menu(view.game, routes, "", {})
        for route in list(routes)[::11]:
            keys = []
            for depth, choice in enumerate(route):
                choices = menu._choices(route[:depth])
                assert len(choices) <= 24 or not has_own_steps
                keys += [key for key in choices if choices[key] == choice]
            assert menu._follow((), keys) == route


def test_a_tile_is_built_in_steps(builder, capsys):
    assert choose(builder, "build", "blue 2", "1", "4") == "build blue d0 e0"
    questions = re.findall(r"(?m)^\w[^?\n]*\?", capsys.readouterr().out)
    assert questions == ["What will you do?", "Which tile?", "Which way round?", "Where?"]


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        (["t", "4", "1"], "take 1 4"),
        (["  TAKE 4, 1 "], "take 1 4"),
        (["take green yellow"], "take 1 4"),
        (["take blue", "take 3 2"], "take 2 3"),
        (["b", "red 3", "back", "back", "back", "1", "0 6"], "take 0 6"),
        (["b", "red 2", "take 6 0"], "take 0 6"),
        (["", "help", "board", "take 0 1 2", "9" * 5000, "build red a0 b0"], "build red a0 b0"),
    ],
)
def test_a_move_can_be_typed_in_many_ways(builder, lines, move):
    assert choose(builder, *lines) == move


@pytest.mark.parametrize(
    ("lines", "label"),
    [(["play 3"], "3h"), (["play", "3"], "5h"), (["play 1", "play k"], "kh"), (["eight c"], "c")],
)
def test_a_number_never_picks_from_a_list_that_was_not_shown(lines, label):
    play, eight, card = Choice("What?", "play"), Choice("What?", "eight"), Choice("Which?", "8s")
    routes = [(play, Choice("Which?", name)) for name in ("2h", "3h", "5h", "kh")]
    routes += [(eight, card, Choice("Suit?", suit)) for suit in "hc"]
    menu = Menu(playout.load("gops"), {one: n for n, one in enumerate(routes)}, "", {})
    with mock.patch("builtins.input", side_effect=lines):
        assert routes[menu.ask()][-1].label == label


def test_a_typo_gets_a_hint(builder, capsys):
    choose(builder, "biuld", "take 0 1")
    assert "'biuld' is not a choice (did you mean 'build'?); type 1, 2" in capsys.readouterr().out


def test_long_shot_says_what_spends_a_wild(capsys):
    view = playout.load("longshot").start(1).view(0)
    assert choose(view, "bet", "3", "2") == "bet $2 on 3"
    free = re.findall(r"(?m)horse (\d)$", capsys.readouterr().out)
    assert free == [str(view.rolled)]


def test_a_horses_number_is_never_read_as_dollars():
    game = playout.load("longshot")
    view = game.from_dict({"rolled": 3, "sheets": [{"wilds": 0}, {}]}).view(0)
    assert choose(view, "bet 2", "bet 3", "1") == "bet $1 on 3"


def test_a_pending_bid_is_not_shown(tmp_path):
    (tmp_path / "bots.py").write_text(
        "def low(view, legal, rng): return legal[0]\ndef high(view, legal, rng): return legal[-1]"
    )
    screens = []
    for bot in ("low", "high"):
        arguments = ("gops", f"{tmp_path}/bots.py:{bot}", "--seat", 1, "--seed", 1)
        before, after = command("play", *arguments, typed="5\n").stdout.split("> ")[:2]
        screens.append(before.replace(f":{bot}", ""))
        assert f"{bot}): bid {1 if bot == 'low' else 13}\n" in after
    assert screens[0] == screens[1]


def test_an_opponents_starting_cards_are_not_shown():
    printed = command("play", "copenhagen", "--seed", 1, typed="quit").stdout
    assert re.search(r"seat 1 +score 0; 3 unknown\n", printed)


def test_in_an_unknown_game_only_moves_that_show_are_named(monkeypatch):
    forget_the_games(monkeypatch)
    assert "seat 1 (match): bid" in command("play", "gops", "match", typed="1\n").stdout
    # Whichever pair of these cards is taken, the table looks the same afterwards.
    position = {"harbour": ["red"] * 7, "pile": {"red": 7}, "hands": [{}, {}]}
    state = playout.load("copenhagen").from_dict(position)
    commentary = play.Commentary(["bot", "you"], 1)
    commentary.before_move(state, 0, state.game.action("take 0 1"))
    assert str(*commentary.take_news()) == "seat 0 (bot): a move that you cannot see"


@pytest.mark.parametrize(("stop", "status"), [(EOFError, 0), (KeyboardInterrupt, 130)])
def test_leaving_is_no_error(stop, status, tmp_path):
    saved = tmp_path / "game.json"
    with mock.patch("builtins.input", side_effect=["3", stop]):
        finished = command("play", "gops", "--seed", 8, "--save", saved)
    assert (finished.returncode, finished.stderr) == (status, "")
    assert "--seed 8 gives this deal again" in finished.stdout
    state = playout.load("gops").from_dict(json.loads(saved.read_text()))
    assert state.view(0).past_bids[0].tolist()[:2] == [3, 0]


def test_bytes_that_are_no_text_are_a_typo():
    finished = run_cli("play", "gops:cards=2", input="\xff\n2\n", encoding="latin-1")
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "is not a choice" in finished.stdout
    assert "After 4 moves" in finished.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gops", "match", "random"], "one is yours"),
        (["gops", "--seat", 2], "--seat must be from 0 to 1"),
        (["gops", "mach"], "did you mean 'match'"),
        (["gops", "--save", "nowhere/game.json"], "there is no folder"),
    ],
)
def test_mistakes_are_found_before_the_game(arguments, cause):
    finished = command("play", *arguments)
    assert_one_line_error(finished, cause)
    assert finished.stdout == ""


def test_a_games_folder_needs_only_the_parts_that_it_has(tmp_path, monkeypatch):
    (tmp_path / "new").mkdir()
    (tmp_path / "new/menu.py").write_text("def routes(view): yield (), 7")
    monkeypatch.setattr(_games, "__path__", [*_games.__path__, str(tmp_path)])
    view = mock.Mock(legal=[])
    view.game.name = "new"
    with mock.patch.dict(sys.modules):
        assert routes_for(view) == {(): 7}
        assert not _games.moves_are_public(view.game)


COUNTER = """
import random

class Counter:
    def __init__(self):
        self.cards = list(range(6))
    def __call__(self, view, legal, rng):
        return self.cards.pop(random.randrange(len(self.cards)))
"""


def saved_after(typed, folder, *arguments):
    saved = folder / "game.json"
    saved.unlink(missing_ok=True)
    finished = command("play", *arguments, "--seed", 3, "--save", saved, typed=typed)
    assert (finished.returncode, finished.stderr) == (0, "")
    return json.loads(saved.read_text())


@pytest.mark.parametrize("opponent", ["random", "counter.py:Counter"])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_game_with_undone_moves_is_the_game_without_them(opponent, seat, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "counter.py").write_text(COUNTER)
    arguments = tmp_path, "gops:cards=6", opponent, "--seat", seat
    straight = saved_after("1\n2\n3\n", *arguments)
    assert saved_after("undo\n1\n2\n5\n4\nundo\nundo\nundo 2\n3\n", *arguments) == straight


def test_undo_passes_over_moves_that_were_made_for_you():
    game = playout.load("gops:cards=2,deals=2")
    sitting = Sitting(game, 1, 0, ["random"], None, [(0, 1), (1, 0), (0, 0), (1, 1)])
    assert (sitting.take_back(), sitting.moves) == (1, [])


def test_undo_shows_the_earlier_position_again():
    typed = "take 0 1\nundo\nundo\n"
    screens = command("play", "copenhagen", "--seed", 1, typed=typed).stdout.split("> ")
    assert screens[2] == "You take back: take 0 1\n" + screens[0].split("to leave.\n")[1]
    assert screens[3].startswith("you have made no move that could be taken back")


def holder_of(abilities, hand):
    position = {
        "hands": [hand, {}],
        "harbour": ["red", "green", "blue", "blue", "yellow", "purple", "red"],
        "abilities": [dict.fromkeys(abilities, "ready"), {}],
    }
    return playout.load("copenhagen").from_dict(position).view(0)


@pytest.mark.parametrize(
    ("abilities", "hand", "typed", "spent"),
    [
        (["any_cards"], {}, "take 0 1", None),
        (["any_cards"], {}, "take 0 3", "any_cards"),
        (["additional_card"], {}, "take 0 1 4", "additional_card"),
        (["any_cards", "additional_card"], {}, "take 0 2 4", "additional_card and any_cards"),
        (["discount"], {"red": 1}, "build red a0 b0", "discount"),
        (["discount"], {"red": 2}, "build red a0 b0", None),
        (["discount", "change_of_colours"], {"red": 1, "blue": 1}, "build red a0 b0", "an ability"),
    ],
)
def test_copenhagen_says_what_a_move_has_spent(abilities, hand, typed, spent, capsys):
    choose(holder_of(abilities, hand), typed)
    said = re.findall(r"That spends (.*)\.", capsys.readouterr().out)
    assert said == ([spent] if spent else [])


def test_copenhagen_marks_the_answers_that_would_spend_an_ability(capsys):
    choose(holder_of(["any_cards"], {}), "take", "2", "3")
    marked = re.findall(r"(\d)\) \w+ \(spends any_cards\)", capsys.readouterr().out)
    assert marked == ["0", "4", "5", "6"]


def test_the_game_is_saved_when_a_bot_fails(tmp_path):
    (tmp_path / "bad.py").write_text("def bot(view, legal, rng): return legal[13 * view.round]")
    saved = tmp_path / "game.json"
    finished = command("play", "gops", f"{tmp_path}/bad.py:bot", "--save", saved, typed="5\n6\n")
    assert finished.returncode == 2
    assert json.loads(saved.read_text())["played"]["moves"] == [[0, 4], [1, 0], [0, 5]]
