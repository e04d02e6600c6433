import random


def loose(view, legal, rng):
    return random.choice(legal)


def steady(view, legal, rng, k=0.5):
    return legal[-1] if view.prize > 4 * k else legal[0]
