"""One bot in each form, and one value in each. They read only what every game's view has."""

import playout


def plain(view, legal, rng):
    return rng.choice(legal)


def reading(view, legal, rng, above=0.0):
    return legal[-1] if view.seat > above else legal[rng.below(len(legal))]


class Remembering:
    def __init__(self):
        self.moves = 0

    def __call__(self, view, legal, rng):
        self.moves += 1
        return legal[self.moves % len(legal)]


@playout.batched
def batched(views, mask, rng):
    return rng.choice(mask)


@playout.compiled
def compiled(view, legal, rng):
    return rng.choice(legal)


def plain_value(view):
    return view.players - view.seat


@playout.batched
def batched_value(views):
    return views["players"] - views["seat"]


@playout.compiled
def compiled_value(view):
    return view.players - view.seat
