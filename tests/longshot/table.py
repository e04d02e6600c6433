"""Shorthand for setting up a position and playing a few moves by name."""

import random

import playout
from tests.longshot.model import ABILITIES, GRID, HORSES

EVERY_ABILITY = [ability for name in "abc" for ability in ABILITIES[name].split()]


def mixed_stable(seed):
    """Eight abilities of any stables. Horses are cheap, so that most of them come into play."""
    rng = random.Random(seed)
    abilities = rng.sample(EVERY_ABILITY, 8)
    return {
        horse: {
            "ability": abilities[horse - 1],
            "price": rng.choice([0, 0, 1, 2, 3, 7, 99]),
            "odds": [rng.choice([0, 3, 5, 8, 99]) for _ in range(3)],
            "marks": rng.sample(HORSES, rng.choice([0, 1, 1, 2, 2, 3, 7])),
        }
        for horse in HORSES
    }


def load(stable, players=2):
    """`stable` is the name of one, or cards by horse."""
    if not isinstance(stable, str):
        stable = {"horses": {str(horse): card for horse, card in stable.items()}}
    return playout.load("longshot", stable=stable, players=players)


def position(abilities=(), me=None, rivals=({},), at=None, rolled=1, **keys):
    """Seat 0 is to act. It owns horses 1, 2... with these abilities, and sheets start blank."""
    game = load({n: {"ability": name} for n, name in enumerate(abilities, 1)}, 1 + len(rivals))
    mine = {"horses": list(range(1, len(abilities) + 1))} | (me or {})
    places = dict.fromkeys(keys.get("podium", []), 16) | (at or {})
    return game.from_dict(
        {
            "sheets": [{"crossed": []} | sheet for sheet in [mine, *rivals]],
            "positions": [places.get(horse, 0) for horse in HORSES],
            "rolled": rolled,
        }
        | keys
    )


def play(state, *names):
    for name in names:
        state.apply(state.to_act[0], state.game.action(name))
    return state


def after_roll(horse, movement, *arguments, **keys):
    """A `position` in which seat 0 has just rolled this, at the end of the last seat's turn."""
    state = position(*arguments, roller=1, turn=0, **keys)
    face = {1: 0, 2: 1, 3: 4}[movement]
    state._apply(0, state.game.action("concession r2c3"), [horse - 1, face])
    return state


def options(state, prefix=""):
    names = map(state.game.action_name, state.legal(state.to_act[0]))
    return [name for name in names if name.startswith(prefix)]


def sheet(state, seat=0):
    return state.to_dict()["sheets"][seat]


def standing(state):
    """The positions of the horses that have left the start."""
    return {horse: at for horse, at in enumerate(state.to_dict()["positions"], 1) if at}


def cells(*parts, but=""):
    """`cells("r1", "c2", but="r1c2")`: rows and columns of the grid, with some cells left open."""
    return [cell for cell in GRID if any(part in cell for part in parts) and cell not in but]


# Crossing r2c3, which bears the number 1, completes a row and earns a bonus.
ROW_BUT_ONE = {"crossed": cells("r2", but="r2c3")}
EARN_BONUS = "concession r2c3"
