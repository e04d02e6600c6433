"""A user's game: its own picture if it has one, the shared fields, and each seat's fields."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

from playout._games.own.blocks import Block, panel_of, plans_for, room_for
from playout._games.own.cards import zone_block
from playout._games.own.numbers import NumberArtist
from playout._games.own.parts import Part, leaves_of, parts_of
from playout._games.own.picture import Painter, has_picture
from playout._games.svg import Scene
from playout._model.game import Game
from playout._model.state import State
from playout.rules._fields import ZoneField
from playout.rules._game_type import OwnType

_TALLEST_PANEL = 300  # of the table, unless one field needs more


def scenes(game: Game, states: Sequence[State]) -> Iterator[Scene]:
    own = cast(OwnType, game._type)
    options = game.options
    positions = [options | state._position.write() for state in states]
    parts = list(parts_of(_shown_fields(own, positions), game.players))
    histories = {part: _history(part, positions, game) for part in parts}
    # A field gets the most room that it ever needs: nothing jumps, and all seats look alike.
    rooms = {
        name: room_for([block for part in same for block in histories[part]])
        for name, same in itertools.groupby(parts, lambda part: part.name)
    }

    def panels(seat: int | None, label: str, tallest: float = math.inf) -> Iterator[list[str]]:
        here = [part for part in parts if part.seat == seat]
        plans = plans_for([rooms[part.name] for part in here], tallest)
        for step in range(len(states)):
            blocks = [histories[part][step] for part in here]
            yield [panel_of(label, plan, blocks) for plan in plans]

    tables = panels(None, "the table", _TALLEST_PANEL)
    by_seat = [panels(seat, f"seat {seat}") for seat in range(game.players)]
    rules = own.original
    painter = Painter(rules, own.schema, game.players) if rules and has_picture(rules) else None
    for state, table, *seats in zip(states, tables, *by_seat, strict=True):
        picture = [painter.image_of(state)] if painter else []
        yield Scene(_heading(state), picture + table, ["".join(one) for one in seats])


def _heading(state: State) -> str:
    match [str(seat) for seat in state.to_act]:
        case [seat]:
            return f"Seat {seat} is to act"
        case [*seats, last]:
            return f"Seats {', '.join(seats)} and {last} are to act"
    return "Game over"


def _shown_fields(own: OwnType, positions: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The options come last. The heading says what `over` would, and in most games `turn`."""
    fields = dict(own.declaration.fields)
    del fields["over"]
    turn = fields.pop("turn")
    if "acts" in own.schema.own_hooks and any(position["turn"] for position in positions):
        fields["turn"] = turn
    return dict(sorted(fields.items(), key=lambda entry: entry[1]._kind == "option"))


def _history(part: Part, positions: Sequence[dict[str, Any]], game: Game) -> list[Block]:
    """The part's block in each position."""
    values = [part.within(position) for position in positions]
    is_zone = isinstance(part.field, ZoneField)
    if is_zone and not part.shape:
        all_known = (position["so_far"]["known"] for position in positions)
        known = [part.within(one) if part.name in one else () for one in all_known]
        return _blocks(
            list(zip(values, known, strict=True)),
            lambda now, before: zone_block(part, now[0], before[0], now[1]),
        )
    values = [leaves_of(value, len(part.shape)) for value in values]
    if is_zone:
        values = [list(map(len, zones)) for zones in values]
    seat_counts = game.players, max(cast(OwnType, game._type).schema.player_counts)
    return _blocks(values, NumberArtist(part, set().union(*values), seat_counts).block)


def _blocks(values: Sequence[Any], draw: Callable[[Any, Any], Block]) -> list[Block]:
    """Each value is drawn against the one before it. Most moves leave most fields as they were."""
    blocks: list[Block] = []
    latest = None
    for pair in zip(values, [values[0], *values], strict=False):
        blocks.append(blocks[-1] if pair == latest else draw(*pair))
        latest = pair
    return blocks
