"""The core against the plain-Python model, at every step of whole games."""

import functools
from collections import Counter

import numpy as np
import pytest

import playout
from tests.copenhagen.model import ABILITIES, COLOURS, Model
from tests.copenhagen.tools import MEANINGS

GREEDY = playout.bot("greedy")
KINDS = {meaning[0] for meaning in MEANINGS}


def erratic(view, legal, rng):
    """Builds well enough to earn abilities, and then uses them in every way."""
    is_turn = view.phase == 0
    return GREEDY(view, legal, rng) if is_turn and rng.below(8) else rng.choice(legal)


def by_colour(cards):
    counts = cards if isinstance(cards, Counter) else Counter(cards)
    return [counts.get(colour, 0) for colour in COLOURS]


@functools.lru_cache(64)
def grids(coloured_cells, bricks, labels):
    """A facade's colours, and its windows."""
    colours, rows = dict(coloured_cells), [[(x, y) for x in range(5)] for y in range(9)]
    return (
        [[labels.index(colours.get(cell, "empty")) for cell in row] for row in rows],
        [[cell in colours and cell not in bricks for cell in row] for row in rows],
    )


def expected_view(model, seat, labels):
    players = model.players[seat:] + model.players[:seat]
    unseen = sum((one.hand - one.known for one in players[1:]), Counter())
    unseen.update([] if model.reshuffled else model.pile)
    colour, price = model.owed
    drawn = [grids(*one.facade(), tuple(labels["facades"])) for one in players]
    return {
        "seat": seat,
        "players": len(players),
        "to_act": -1 if model.seat is None else (model.seat - seat) % len(players),
        "phase": labels["phase"].index(model.phase),
        "ending": labels["ending"].index(model.ending),
        "turn": model.turn,
        "colour_to_pay": COLOURS.index(colour) if colour else -1,
        "price": price or 0,
        "bonuses": model.bonuses,
        "harbour": [COLOURS.index(card) if card else -1 for card in model.harbour],
        "hand": by_colour(players[0].hand),
        "known": [by_colour(one.known) for one in players],
        "unknown": [one.hand.total() - one.known.total() for one in players],
        "unseen": by_colour(unseen),
        "discards": by_colour(model.discards),
        "pile": by_colour(model.pile if model.reshuffled else []),
        "pile_size": len(model.pile),
        "supply": [[model.supply[one, size] for size in range(2, 6)] for one in COLOURS],
        "white_tiles": model.white_tiles,
        "scores": [one.score for one in players],
        "abilities": [
            [labels["abilities"].index(one.abilities.get(name, "unowned")) for name in ABILITIES]
            for one in players
        ],
        "used_ready_all": [one.used_ready_all for one in players],
        "reshuffled": model.reshuffled,
        "facades": [colours for colours, _ in drawn],
        "windows": [windows for _, windows in drawn],
    }


def follow(record):
    """Checks a game, and returns the kinds of action, the ending and the chains that it had."""
    game, labels = record.game, record.game.labels
    model = Model(outcomes=record.chance, **game.options)
    steps, chosen, seen = model.play(), None, set()
    for number, state in enumerate(record.states()):
        options = steps.send(chosen)
        expected, stored = model.to_dict(), state.to_dict()
        assert {key: stored[key] for key in expected} == expected
        assert (state.ranks, state.length) == (model.ranks(), model.turn)
        view = state.view(number % game.players)
        fields = {name: np.asarray(getattr(view, name)).tolist() for name in game.view_dtype.names}
        assert fields == expected_view(model, view.seat, labels)
        if not state.is_over:
            seat, action = record.moves[number]
            assert Counter(MEANINGS[one] for one in state.legal(seat)) == Counter(options)
            if chosen and chosen[0] == "white" and model.phase == "bonus":
                seen.add("chain")
            chosen = MEANINGS[action]
            seen.add(chosen[0])
    assert options == []
    assert next(model.outcomes, None) is None
    return seen | {model.ending}


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("rules", ["race", "end_card"])
def test_the_core_and_the_model_agree_at_every_step(players, rules):
    game = playout.load("copenhagen", players=players, rules=rules)
    seen = set()
    for bot, games in [("random", 4), ("greedy", 8), (erratic, 8)]:
        for index in range(games):
            seen |= follow(playout.replay(game, bot, seed=3, index=index))
    unreachable = {"skip_bonus"} if rules == "end_card" else set()
    assert seen >= (KINDS - unreachable) | {"points", "chain"}


@pytest.mark.parametrize(
    "options",
    [
        "target=6,hand_limit=10,players=4",
        "target=20,hand_limit=5",
        "target=20,hand_limit=10,players=3",
        "target=7,hand_limit=6,rules=end_card",
    ],
)
def test_they_agree_under_house_rules(options):
    seen = set()
    for bot, games in [("random", 1), ("greedy", 3), (erratic, 2)]:
        for index in range(games):
            seen |= follow(playout.replay(f"copenhagen:{options}", bot, seed=3, index=index))
    assert seen >= {"discard", "points"}


@pytest.mark.parametrize("ending", ["points", "no_place", "turn_limit"])
def test_they_agree_on_each_end_of_a_race(ending):
    game = playout.load("copenhagen")
    views = playout.simulate(game, "random", games=200, seed=4, final_views=True).final_views
    index = np.flatnonzero(views["ending"] == game.labels["ending"].index(ending))[0]
    assert ending in follow(playout.replay(game, "random", seed=4, index=index))
