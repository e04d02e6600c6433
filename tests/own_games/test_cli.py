"""Every command takes a user's game."""

import json
import re
import shlex
from pathlib import Path

import pytest

from playout._model import registry
from tests.helpers import assert_one_line_error
from tests.own_games.stored_games import EDITED_RACE, RACE, SPEC, forget_rules, race_in
from tests.report.tools import command

GAME = f"{SPEC}:goal=4"

# Seat 1 moves first, and then a card is turned up. Its score tells what it holds.
CARDS = """
from playout.rules import EVERYONE, NOBODY, OWNER, PLAYERS, Cards, Deck, Pile, Rules, action

DECK = Deck(range(30))

class Lay(Rules):
    stock = Pile(DECK, NOBODY, full=True)
    hands = Cards(DECK, OWNER)[PLAYERS]
    laid = Cards(DECK, SEEN_BY)
    turned = Cards(DECK)

    def setup(self, chance):
        for seat in (0, 0, 1):
            self.stock.deal(self.hands[seat], chance)
        self.turn = 1

    def legal(self, seat, offer):
        for card in self.hands[seat]:
            offer.lay(card)

    @action(card=DECK.cards)
    def lay(self, seat, card, chance):
        self.hands[seat].give(card, self.laid)
        self.stock.deal(self.turned, chance)
        self.over = seat == 0
        self.turn = 0

    def score(self, seat):
        return 77000 + max(self.laid)
"""

ODD_NAMES = r'''
import enum
from playout.rules import Named, Option, Rules, action

Way = enum.IntEnum("Way", {"[bold]up[/]": 0, "down\x1b[2J": 1})

class Odd(Rules):
    """[red]Odd[/] \x1b[2J"""

    size = Option(1, 1, 2, help="[blue]how\x1b[2J")
    last = Named(Way)

    def legal(self, seat, offer):
        offer.go(0)
        offer.go(1)

    @action(way=Way)
    def go(self, seat, way, chance):
        self.last = way
        self.over = seat == 1
        self.turn = 1

    def score(self, seat):
        return self.last
'''


@pytest.fixture(autouse=True)
def _race(tmp_path):
    with race_in(tmp_path):
        yield


def attempt(line, typed=""):
    forget_rules()
    return command(*shlex.split(line), typed=typed)


def run(line, typed=""):
    finished = attempt(line, typed)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A package that offers two games, of which one is broken."""
    home = tmp_path / "site" / "races-1.dist-info"
    home.mkdir(parents=True)
    (home / "METADATA").write_text("Metadata-Version: 2.1\nName: races\nVersion: 1\n")
    (home / "entry_points.txt").write_text(
        "[playout.games]\nsprint = some_races:Race\nbroken = some_races:Gone\n"
    )
    (home.parent / "some_races.py").write_text(RACE)
    monkeypatch.syspath_prepend(home.parent)
    registry.offered_games.cache_clear()
    yield
    registry.offered_games.cache_clear()


@pytest.mark.parametrize(
    "line",
    [
        f"simulate {GAME} --games 10",
        f"compare {GAME} random flat:playouts=2 --games 10 --workers 0",
        f"collect {GAME} --games 10 --out data",
        f"review {SPEC}:goal=2 random --games 2",
        f"train {GAME} --games 20 --out model",
        f"tune {GAME} bots.py:bold chance=0.5 --games 16 --workers 0",
        f"check {GAME} random --games 4",
    ],
    ids=lambda line: line.split()[0],
)
def test_a_command_needs_neither_greedy_nor_a_model(line):
    assert re.search(r"Race:goal=\d,", run(line))


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("game", [SPEC, "some_races:Race", "sprint"])
def test_a_record_is_written_and_opened_under_any_name_of_its_game(game):
    run(f"replay {game} --seed 1 --save plain.json")
    run(f"replay {game}:goal=4 --seed 1 --save game.json")
    assert_one_line_error(attempt("replay game.json"), "'Race'", "--game")
    assert "Race:goal=4, seed 1" in run(f"replay game.json --game {game}")
    assert "The record has" in run(f"advise {game} game.json --step 1")
    assert_one_line_error(attempt(f"replay {game} --game {game}"), "--game is for a saved record")


@pytest.mark.usefixtures("installed")
def test_installed_games_are_listed_by_the_names_that_load_them():
    finished = attempt("games")
    assert "sprint - First past the post." in finished.stdout
    assert "cannot load broken" in finished.stderr
    assert "sprint" in [one["name"] for one in json.loads(run("games --json"))]
    assert "ships" not in run(f"games {SPEC}")


def test_a_tournament_file_names_its_game_from_its_own_folder():
    Path("cup").mkdir()
    Path("race.py").rename("cup/race.py")
    Path("cup/cup.toml").write_text(
        f'game = "{GAME}"\nbots = ["random", "flat:playouts=2"]\ngames = 10\nout = "out"\n'
    )
    assert "Race:goal=4," in run("tournament cup/cup.toml --workers 1")
    assert_one_line_error(attempt("report cup/out"), "'Race'", "--game")
    run(f"report cup/out --game cup/{SPEC}")
    assert "Race:goal=4" in Path("cup/out/report.html").read_text(encoding="utf-8")


def test_the_printed_command_goes_on_with_a_saved_game():
    moves = "walk\n" * 4
    whole = run(f"play {GAME} --seed 3", moves)
    printed = run(f"play {GAME} --seed 3 --save game.json", "walk\nquit\n")
    again = printed.partition("To go on: playout ")[2]
    assert run(f"{again} --save game.json", "quit\n").endswith(again)
    assert run(again, moves).rpartition("-" * 60)[2] == whole.rpartition("-" * 60)[2]
    assert "mcts for seat 0" in run(f"advise {SPEC} game.json")
    assert_one_line_error(attempt("replay game.json"), "unfinished")
    Path("race.py").write_text(EDITED_RACE)
    assert_one_line_error(attempt(again), "the rules of Race have changed")


@pytest.mark.parametrize(
    ("seen_by", "told"), [("EVERYONE", r"lay \d+"), ("NOBODY", "a move that you cannot see")]
)
def test_play_names_a_card_only_if_it_is_laid_face_up(seen_by, told):
    Path("lay.py").write_text(CARDS.replace("SEEN_BY", seen_by))
    printed = run("play lay.py:Lay --seed 1", "hint\nboard\nquit\n")
    assert re.search(rf"^seat 1 \(random\): {told}$", printed, re.MULTILINE)
    assert "770" not in printed.partition("mcts thinks")[0]


def test_play_does_not_tell_who_has_acted_in_secret():
    acts = "    def acts(self, seat):\n        return seat == self.turn\n"
    Path("lay.py").write_text(CARDS.replace("SEEN_BY", "NOBODY") + acts)
    assert "seat 1 (random):" not in run("play lay.py:Lay --seed 1", "quit\n")


def test_without_secrets_play_names_a_move_that_changes_nothing():
    Path("race.py").write_text(RACE.replace("3 * chance.below(2)", "1"))
    assert re.search(r"seat 0 \(random\): (walk|leap)", run(f"play {SPEC} --seat 1", "quit\n"))


@pytest.mark.parametrize("line", ["games", "replay --seed 1 --all", "play --seed 1"])
def test_names_stay_text(line):
    Path("odd.py").write_text(ODD_NAMES)
    bot = "" if line == "games" else "bots.py:bold:chance=1"
    printed = run(f"{line} odd.py:Odd {bot}", "help\nhint\ngo dwn\n2\n")
    assert "\x1b" not in printed
    assert r"\x1b[2" in printed
    assert re.search(r"\[(bold|red)]", printed)


@pytest.mark.parametrize(
    ("bot", "words"),
    [("greedy", "no method rate"), ("expert", "expert:value=FILE"), ("learned", "playout train")],
)
def test_a_bot_that_the_game_lacks_is_explained(bot, words):
    assert_one_line_error(attempt(f"simulate {SPEC} {bot}"), "Race", words)


@pytest.mark.parametrize("line", ["simulate", "replay", "play"])
def test_a_mistake_in_the_rules_is_one_line(line):
    Path("race.py").write_text(RACE.replace("Int(0, 1000)", "Int(0, 1)"))
    finished = attempt(f"{line} {SPEC} --seed 1", "walk\n")
    assert_one_line_error(finished, "race.py:26", "moves")
    assert "error.replay()" not in finished.stderr
