"""A user's game in the viewer, in notebooks and in the menu of `playout play`."""

import enum
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pytest

import playout
from playout import _games
from playout._games.svg import GOLD, SEATS, WIDTH
from playout.cli._play_menu import Menu
from playout.rules import (
    NOBODY,
    OWNER,
    PLAYERS,
    Cards,
    Deck,
    Die,
    Int,
    Named,
    Option,
    Pile,
    Rules,
    RulesError,
    Seat,
    action,
)
from tests.report.tools import Page

Role = enum.IntEnum("Role", ["GUARD", "PRIEST", "HAND_MAID"])
Stone = enum.IntEnum("Stone", ["EMPTY", "BLACK", "WHITE"], start=0)
Odd = enum.IntEnum("Odd", ["<img src=x onerror=alert(1)>", "</script>\"'&amp;", "a\x1b[0m\u202e"])
ROLES, ODD_CARDS, NUMBERS = Deck([*Role] * 2), Deck(Odd), Deck(range(1, 105))


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")


class OneMove(Rules):
    def legal(self, seat, offer):
        offer.end()

    @action()
    def end(self, seat, chance):
        self.over = True

    def score(self, seat):
        return 0


class Court(Rules):
    players = 3
    goal = Option(17, 1, 50)
    deck = Pile(ROLES, NOBODY, full=True)
    hands = Cards(ROLES, OWNER)[PLAYERS]
    coins = Int(0, 99)[PLAYERS]
    at_stake = Int(0, 99, start=41)

    def legal(self, seat, offer):
        for target in range(1, 3):
            for guess in Role:
                offer.guard(target, guess)
        offer.play(Role.HAND_MAID)
        offer.pay(2)
        offer.pay(1)

    @action(target=PLAYERS, guess=Role)
    def guard(self, seat, target, guess, chance):
        self.hands[seat].show(self.deck.draw(self.hands[seat]), to=target)
        self.coins[target] += 7
        self.turn = target

    @action(card=Role)
    def play(self, seat, card, chance):
        self.over = True

    @action(amount=[2, 1])
    def pay(self, seat, amount, chance):
        self.over = True

    def score(self, seat):
        return self.coins[seat]


def game_with(name="Tiny", **members):
    return playout.load(type(name, (OneMove,), members))


def table_of(game, **position):
    (scene,) = _games.scenes(game, [game.from_dict(position)])
    return "".join(scene.table)


def elements(markup, tag):
    return list(ElementTree.fromstring(f"<all>{markup}</all>").iter(tag))


def words(markup):
    return [one.text for one in elements(markup, "text")]


def cells(markup, colour):
    """The column and the row, from the top left, of each disc or square of this colour."""
    paths = (one.get("d") for one in elements(markup, "path") if one.get("stroke") == colour)
    return {(int(x), int(y)) for x, y in re.findall(r"M(\d+) (\d+)h0", "".join(paths))}


def page_of(record, folder):
    record.save_html(folder / "game.html")
    return Page(folder / "game.html")


@pytest.mark.parametrize("name", ["menu", "svg", "own", "Gops"])
def test_a_class_finds_nothing_of_ours_by_its_name(name):
    game = game_with(name, pot=Int(0, 9, start=7))
    assert words(table_of(game)) == ["pot", "7"]
    assert not _games.moves_are_public(game)
    assert list(_games.routes_for(game.start(1).view(0)).values()) == [0]


def test_a_grid_has_x_across_and_y_upwards():
    table = table_of(game_with(board=Int(-1, 1, start=-1)[3, 2]), board=[[0, -1], [-1, -1], [0, 1]])
    assert (cells(table, SEATS[0]), cells(table, SEATS[1])) == ({(0, 1), (2, 1)}, {(2, 0)})


def test_a_flat_array_of_a_square_length_reads_like_a_page():
    table = table_of(game_with(board=Seat(-1)[9]), board=[-1, -1, 0, 1, -1, -1, -1, -1, -1])
    assert (cells(table, SEATS[0]), cells(table, SEATS[1])) == ({(2, 0)}, {(0, 1)})


def test_a_board_whose_0_means_empty_is_not_taken_for_seats():
    table = table_of(game_with(board=Int(-1, 1)[3]), board=[-1, 0, 1])
    assert not cells(table, SEATS[0])
    assert "-1" in words(table)


def test_dice_have_pips_up_to_six_sides():
    table = table_of(game_with(dice=Die()[2], large=Die(20)), dice=[3, 5], large=19)
    (pips,) = [one for one in elements(table, "path") if one.get("stroke-linecap") == "round"]
    assert pips.get("d").count("M") == 8
    assert "19" in words(table)


def test_names_are_written_out_or_else_have_a_key():
    small = words(table_of(game_with(row=Named(Stone)[2]), row=["white", "black"]))
    assert small[:3] == ["row", "white", "black"]
    board = [["empty"] * 19 for _ in range(19)]
    board[3][3] = "white"
    assert "0 empty, 2 white" in words(table_of(game_with(board=Named(Stone)[19, 19]), board=board))


def test_a_move_marks_what_it_has_changed_and_no_more():
    game = playout.load(Court)
    start = game.start(1)
    top = start.to_dict()["deck"][-1].replace("_", " ")
    after = start.copy()
    after.apply(0, game.action("guard 1 priest"))
    first, second = _games.scenes(game, [start, after])
    assert (first.heading, second.heading) == ("Seat 0 is to act", "Seat 1 is to act")
    table = words("".join(first.table))
    assert table[0] == "deck · 6 cards · hidden from all"
    assert table[6:] == [top, "top", "at stake", "41", "goal", "17"]
    assert GOLD not in "".join(first.table + first.seats + second.table)
    assert words(second.table[0])[0].endswith("1 gone")
    assert [GOLD in panel for panel in second.seats] == [True, True, False]
    assert words(second.seats[0])[:3] == ["hands · hidden from others", top, f"seat 1 knows: {top}"]
    assert words(second.seats[1])[-2:] == ["coins", "7"]


def test_a_large_zone_is_gathered_and_a_large_pile_keeps_its_top():
    game = game_with(bag=Cards(NUMBERS, full=True), pile=Pile(NUMBERS))
    table = words(table_of(game, pile=[*range(90, 20, -1)]))
    assert table[:3] == ["bag · 34 cards", "1–20", "91–104"]
    *drawn, top, note = table[4:]
    assert drawn == [str(card) for card in range(20 + len(drawn), 20, -1)]
    assert (top, note) == ("top", f"and {70 - len(drawn)} more beneath")


@pytest.mark.parametrize(
    "shape", [(), (61,), (361,), (1500,), (80, 2), (2, 80), (2, 3, 3), (9, 9, 9)]
)
@pytest.mark.parametrize("field", [Int(0, 10**9, start=10**9), Die(), Named(Odd), Cards(ROLES)])
def test_a_field_of_any_shape_makes_a_small_panel(field, shape):
    if isinstance(field, Cards) and np.prod(shape) > 400:
        shape = (5, 5)  # more would be over the limit of a state
    table = table_of(game_with(box=Cards(ROLES, full=True), thing=field[shape]))
    assert any(text.startswith("thing") for text in words(table))
    assert len(table) < 30_000
    assert all(0 <= float(one.get("x")) <= WIDTH for one in elements(table, "text"))


class Long(Rules):
    board = Seat(-1)[19, 19]
    deck = Pile(NUMBERS, NOBODY, full=True)
    drawn = Pile(NUMBERS)
    count = Int(0, 300)

    def legal(self, seat, offer):
        offer.put()

    @action()
    def put(self, seat, chance):
        self.board[chance.below(19)][chance.below(19)] = seat
        if not len(self.deck):
            self.drawn.give_all(self.deck)
            self.deck.shuffle(chance)
        self.deck.draw(self.drawn)
        self.count += 1
        self.over, self.turn = self.count == 300, 1 - seat

    def score(self, seat):
        return 0


def test_a_long_game_on_a_large_board_makes_a_small_page(tmp_path):
    (film,) = page_of(playout.replay(playout.load(Long), "random", seed=1), tmp_path).films
    assert (tmp_path / "game.html").stat().st_size < 130_000
    sizes = {
        re.search('viewBox="(.*?)"', film["pictures"][one["table"][1]])[1] for one in film["frames"]
    }
    assert len(sizes) == 1


def test_names_stay_text(tmp_path):
    class Tricky(Rules):
        """<script>alert(2)</script>"""

        deck = Cards(ODD_CARDS, full=True)
        mood = Named(Odd)[PLAYERS]

        def legal(self, seat, offer):
            offer.say(3)

        @action(word=Odd)
        def say(self, seat, word, chance):
            self.mood[seat], self.over = word, True

        def score(self, seat):
            return 0

    game = playout.load(type("<b>", (Tricky,), {"<i>": Int(0, 1), "__doc__": Tricky.__doc__}))
    record = playout.replay(game, "random", seed=1)
    page = page_of(record, tmp_path)
    page.assert_self_contained()
    assert page.films[0]["moves"] == [[0, r"say a\x1b[0m\u202e"]]
    drawn = words("".join(page.films[0]["pictures"]))
    assert {"<i>", "</script>\"'&amp;", r"a\x1b[0m\u202e"} <= set(drawn)
    for shown in (record, game.start(1)):
        (tmp_path / "cell.html").write_text(shown._repr_html_(), encoding="utf-8")
        cell = Page(tmp_path / "cell.html")
        assert not {"img", "script", "i"} & {tag for tag, _ in cell.tags}
        assert "</script>\"'&amp;" in cell.texts


def test_a_users_picture_is_an_image_of_each_state(tmp_path):
    def picture(self):
        coins = np.sum(list(self.coins))
        return f'\n<svg viewBox="0 0 9 9"><script>#é 100%</script><text>{coins}</text></svg>'

    game = playout.load(type("Painted", (Court,), {"picture": picture}))
    state = game.from_dict({"coins": [1, 20, 3]})
    (tmp_path / "cell.html").write_text(state._repr_html_(), encoding="utf-8")
    cell = Page(tmp_path / "cell.html")
    assert "script" not in dict(cell.tags)
    assert "at stake" in cell.texts
    kind, _, address = dict(cell.tags)["img"]["src"].partition(",")
    assert (kind, "#" in address) == ("data:image/svg+xml;charset=utf-8", False)
    image = ElementTree.fromstring(unquote(address))
    assert image.tag == "{http://www.w3.org/2000/svg}svg"
    assert [one.text for one in image] == ["#é 100%", "24"]


def fails_in_a_library(self):
    name = "nowhere"
    return Path(name).read_text()


def returns_nothing(self):
    pass


def returns_half(self):
    return "<svg><g></svg>"


def returns_html(self):
    return "<p>hello</p>"


def writes(self):
    self.coins[0] = 5
    return "<svg/>"


@pytest.mark.parametrize(
    ("picture", "line", "cause"),
    [
        (fails_in_a_library, 2, "FileNotFoundError"),
        (returns_nothing, 0, "must return SVG text, not None"),
        (returns_half, 0, "mismatched tag"),
        (returns_html, 0, "within <svg>"),
        (writes, 0, "has changed self.coins"),
    ],
)
def test_a_failing_picture_is_one_short_error(picture, line, cause):
    state = playout.load(type("Painted", (Court,), {"picture": picture})).start(1)
    with pytest.raises(RulesError, match=cause) as caught:
        state._repr_html_()
    text = str(caught.value)
    assert text.startswith(f"test_pictures.py:{picture.__code__.co_firstlineno + line}, in ")
    assert len(text) < 200
    assert state.to_dict()["coins"] == [0, 0, 0]


@pytest.mark.parametrize(
    ("typed", "move", "printed"),
    [
        (["1", "2", "pri"], "guard 2 priest", "guard 2: which guess?\n 1) guard\n 2) priest\n"),
        (["guard 1 hand"], "guard 1 hand_maid", ") play hand maid\n"),
        (["play"], "play hand_maid", "What will you do?"),
        (["pay", "1"], "pay 1", "pay: which amount? 1 2\n"),
    ],
)
def test_the_menu_asks_for_one_parameter_after_another(typed, move, printed, monkeypatch, capsys):
    game = playout.load(Court)
    view = game.start(1).view(0)
    routes = _games.routes_for(view)
    assert sorted(routes.values()) == view.legal
    answers = iter(typed)
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    assert Menu(game, routes, "", {}).ask() == game.action(move)
    assert printed in capsys.readouterr().out
