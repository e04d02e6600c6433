"""GOPS: the prizes, the rounds so far, and each hand."""

from collections.abc import Iterator, Sequence
from typing import Any

from playout._games.svg import ACCENT, GOLD, INK, MUTED, RULE, SEATS, WASH, WHITE, Panel, Scene
from playout._model.game import Game
from playout._model.state import State

_PITCH = 27.6


def scenes(game: Game, states: Sequence[State]) -> Iterator[Scene]:
    options = game.options
    is_series = options["deals"] + options["extra_deals"] > 1
    for state in states:
        position = state.to_dict()
        heading = f"Round {len(position['past_prizes']) + 1} of {options['cards']}"
        if is_series:
            heading += f" in deal {position['deal'] + 1}"
        yield Scene(
            heading,
            [_prizes(position, options["cards"]), _rounds(position, options)],
            [_hand(position, seat, options, is_series) for seat in range(game.players)],
        )


def _card(panel: Panel, card: int, y: float, fill: str, ink: str, edge: str) -> None:
    x = 1 + (card - 1) * _PITCH
    panel.box(x, y, _PITCH - 3, 36, fill, stroke=edge)
    panel.text(x + (_PITCH - 3) / 2, y + 18, card, 14, ink, bold=True)


def _missing_card(panel: Panel, card: int, y: float) -> None:
    panel.box(1 + (card - 1) * _PITCH, y, _PITCH - 3, 36, "none", stroke=RULE, stroke_dasharray=3)


def _prizes(position: dict[str, Any], cards: int) -> str:
    panel = Panel("the prizes", 140)
    prize, pot = position["prize"], position["pot"]
    panel.box(1, 2, 52, 72, GOLD if prize else WASH, stroke=ACCENT if prize else RULE, rx=6)
    panel.text(27, 38, prize or "–", 28, bold=True)
    if prize:
        panel.text(68, 28, f"{pot} at stake", 18, anchor="start", bold=True)
        carried = f", and {pot - prize} from ties" if pot > prize else ""
        panel.text(68, 50, f"the prize {prize}{carried}", 12, MUTED, "start")
    else:
        panel.text(68, 38, "No prize is left", 14, MUTED, "start")
    panel.label(1, 91, "Prizes still face down")
    for card in range(1, cards + 1):
        if card in position["prizes_left"]:
            _card(panel, card, 102, "#fdf3d0", INK, GOLD)
        else:
            _missing_card(panel, card, 102)
    return str(panel)


def _best_bid(bids: Sequence[int], winner: str) -> int | None:
    contenders = [bid for bid in bids if winner == "highest" or bids.count(bid) == 1]
    best = max(contenders, default=0)
    return best if bids.count(best) == 1 else None


def _rounds(position: dict[str, Any], options: dict[str, Any]) -> str:
    panel = Panel("the rounds so far", 140)
    panel.label(1, 8, "Rounds so far, with the winning bid filled")
    for row, name in enumerate(["prize", *(f"seat {seat}" for seat in range(options["players"]))]):
        panel.label(1, 35 + 29 * row, name)
        for column in range(options["cards"]):
            panel.box(42 + 24.5 * column, 22 + 29 * row, 22.5, 26, WASH)
    rounds = zip(position["past_prizes"], *position["past_bids"], strict=True)
    for column, (prize, *bids) in enumerate(rounds):
        x = 42 + 24.5 * column
        panel.box(x, 22, 22.5, 26, GOLD)
        panel.text(x + 11.2, 35, prize, bold=True)
        best = _best_bid(bids, options["winner"])
        for seat, bid in enumerate(bids):
            if bid == best:
                panel.box(x, 51 + 29 * seat, 22.5, 26, SEATS[seat])
            panel.text(x + 11.2, 64 + 29 * seat, bid, fill=WHITE if bid == best else INK)
    return str(panel)


def _hand(position: dict[str, Any], seat: int, options: dict[str, Any], is_series: bool) -> str:
    panel = Panel(f"the hand of seat {seat}", 72 if is_series else 52)
    for card in range(1, options["cards"] + 1):
        if card == position["bids"][seat]:
            _card(panel, card, 2, SEATS[seat], WHITE, SEATS[seat])
        elif card in position["hands"][seat]:
            _card(panel, card, 14, WHITE, SEATS[seat], SEATS[seat])
        else:
            _missing_card(panel, card, 14)
    if is_series:
        points, won = position["deal_scores"][seat], position["deals_won"][seat]
        panel.label(1, 64, f"points in this deal: {points}; deals won: {won}")
    return str(panel)
