def bold(view, legal, rng, above=7):
    return legal[-1] if view.pot > above else rng.choice(legal)


def holder(view, legal, rng, held=None):
    return legal[0]
