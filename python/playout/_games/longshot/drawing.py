"""Long Shot: the track, the horses' cards, and each player's sheet."""

from collections.abc import Iterator, Sequence

from playout._base._core import View
from playout._games.svg import (
    ACCENT,
    GOLD,
    INK,
    MUTED,
    RULE,
    SEATS,
    WASH,
    WHITE,
    Panel,
    Scene,
    spaced,
)
from playout._model.game import Game
from playout._model.state import State

FINISH, NO_BET_LINE = 16, 12

_HORSES = range(8)
_COATS = ("#b91c1c", "#c2610c", "#8a7000", "#2f7d32", "#0f766e", "#1d4ed8", "#7e22ce", "#374151")
_PLACES = ("1st", "2nd", "3rd")
_LANE, _STEP = 23, 19.2
_TASKS = {
    "action": "takes an action",
    "mark": "marks a card",
    "bonus": "chooses a bonus",
    "target": "aims a bonus",
    "second_target": "aims a bonus",
    "ability": "may use {ability}",
}


def scenes(game: Game, states: Sequence[State]) -> Iterator[Scene]:
    labels, grid = game.labels, _grid(game)
    # Nothing is hidden, and the view of seat 0 lists the players by seat.
    views = [state.view(0) for state in states]
    for before, view in zip([views[0], *views], views, strict=False):
        task = _TASKS.get(labels["decision"][view.decision], "")
        ability = spaced(labels["ability"][view.ability])
        yield Scene(
            f"Round {view.round}: seat {view.turn} {task.format(ability=ability)}",
            [_track(view, before), _cards(view, labels["abilities"])],
            [_sheet(view, before, seat, grid) for seat in range(game.players)],
        )


def _grid(game: Game) -> list[tuple[int, int, int]]:
    """The row, column and horse of each concession, from 0."""
    cells = game.actions[game.actions["row"] > 0][["row", "column", "horse"]]
    return [(row - 1, column - 1, horse - 1) for row, column, horse in cells.tolist()]


def _dollars(amount: int) -> str:
    return f"{'−' * bool(amount < 0)}${abs(amount)}"


def _horse(panel: Panel, x: float, y: float, horse: int) -> None:
    panel.disc(x, y, 9, _COATS[horse])
    panel.text(x, y, horse + 1, 11, WHITE, bold=True)


def _track(view: View, before: View) -> str:
    panel = Panel("the track", 212)
    top, height = 26, _LANE * len(_HORSES)
    line, finish = 1 + _STEP * NO_BET_LINE, 1 + _STEP * FINISH
    panel.label(1, 11, "Rolled")
    _horse(panel, 48, 11, view.rolled - 1)
    panel.text(62, 11, f"and movement {view.movement}", 11, anchor="start")
    panel.label((line + finish) / 2, 11, "no bets", "middle")
    panel.box(1, top, line - 1, height, "#e6f2e2", rx=0)
    panel.box(line, top, finish - line, height, "#fbe9df", rx=0)
    grid = [f"M{1 + _STEP * step:.1f} {top}v{height}" for step in range(1, FINISH)]
    grid += [f"M1 {top + _LANE * lane}H{finish}" for lane in _HORSES[1:]]
    panel.path("".join(grid), WHITE)
    panel.path(f"M{line:.1f} {top}v{height}", ACCENT, stroke_dasharray=4)
    panel.path(f"M{finish} {top}v{height}", INK, stroke_width=2)
    for horse in _HORSES:
        y = top + _LANE * (horse + 0.5)
        was, x = (1 + _STEP * (int(one.positions[horse]) + 0.5) for one in (before, view))
        x += 2 * bool(view.places[horse])
        if before.positions[horse] != view.positions[horse]:
            trail = f"M{was:.1f} {y}H{x:.1f}"
            panel.path(trail, _COATS[horse], stroke_width=8, stroke_linecap="round", opacity="0.35")
        _horse(panel, x, y, horse)
        if place := view.places[horse]:
            panel.text(x + 12, y, _PLACES[place - 1], 11, anchor="start", bold=True)
    return str(panel)


def _cards(view: View, abilities: Sequence[str]) -> str:
    panel = Panel("the horses' cards", 212)
    for left, title in ((24, "Ability"), (138, "Odds"), (192, "Also moves"), (314, "Owner")):
        panel.label(left, 11, title)
    for horse in _HORSES:
        y = 26 + _LANE * (horse + 0.5)
        panel.path(f"M1 {y - _LANE / 2}H359", WASH)
        _horse(panel, 10, y, horse)
        ability = abilities[view.abilities[horse]]
        panel.text(24, y, "–" if ability == "none" else spaced(ability), 10.5, anchor="start")
        panel.text(138, y, "/".join(map(str, view.odds[horse])), 10.5, anchor="start")
        for other in _HORSES:
            x = 192 + 14.5 * other
            panel.box(x, y - 7, 13, 14, _COATS[other] if view.marks[horse][other] else WASH, rx=2)
            if view.marks[horse][other]:
                panel.text(x + 6.5, y, other + 1, 9.5, WHITE, bold=True)
        if (owner := view.owners[horse]) >= 0:
            panel.box(314, y - 8, 45, 16, SEATS[owner], rx=8)
            panel.text(336.5, y, f"seat {owner}", 10, WHITE)
        else:
            panel.label(314, y, _dollars(view.prices[horse]))
    return str(panel)


def _sheet(view: View, before: View, seat: int, grid: Sequence[tuple[int, int, int]]) -> str:
    """What the last move changed is in gold."""
    panel = Panel(f"the sheet of seat {seat}", 146)
    for row, column, horse in grid:
        x, y = 1 + 25.0 * column, 2 + 25 * row
        is_crossed = view.crossed[seat][row][column]
        is_new = is_crossed != before.crossed[seat][row][column]
        panel.box(x, y, 23, 23, GOLD if is_new else WASH if is_crossed else WHITE, stroke=RULE)
        if is_crossed:
            panel.path(f"M{x + 6} {y + 6}l11 11m0-11l-11 11", SEATS[seat], stroke_width=2)
        else:
            panel.text(x + 11.5, y + 11.5, horse + 1, 12, _COATS[horse], bold=True)
    for horse in _HORSES:
        _horse(panel, 166 + 25.8 * horse, 13, horse)
    for row, field in enumerate(("helmets", "jerseys", "bets"), start=1):
        y = 2 + 25 * row
        panel.label(150, y + 11.5, field[:-1], "end")
        for horse, value in enumerate(view[field][seat]):
            x, is_new = 154 + 25.8 * horse, value != before[field][seat][horse]
            panel.box(x, y, 24, 23, GOLD if is_new else WASH)
            if value and field == "bets":
                panel.text(x + 12, y + 11.5, _dollars(value), 10.5)
            elif value:
                panel.path(f"M{x + 6} {y + 12}l4 4l8-9", SEATS[seat], stroke_width=2)
    totals = {
        "wilds": view.wilds[seat],
        "cash": _dollars(view.cash[seat]),
        "purse": _dollars(view.purse_money[seat]),
        "bets pay": _dollars(view.bet_money[seat]),
        "sets": _dollars(view.set_money[seat]),
        "abilities": _dollars(view.ability_money[seat]),
    }
    for column, (name, value) in enumerate(totals.items()):
        panel.text(30 + 60 * column, 120, value, 14, bold=True)
        panel.text(30 + 60 * column, 137, name, 10.5, MUTED)
    return str(panel)
