"""`greedy`, spoilt in one kind of move."""

import playout
from tests.arena.resampled import review_of_totals


@playout.factory
def spoilt(game, kind):
    """Where `greedy` would make a move of this kind, it makes any move of that kind."""
    greedy = playout.bot("greedy")
    is_of_kind = game.actions["kind"] == game.labels["kind"].index(kind)

    def bot(view, legal, rng):
        move = greedy(view, legal, rng)
        return rng.choice([one for one in legal if is_of_kind[one]]) if is_of_kind[move] else move

    return bot


def added_losses(game, kind, **options):
    sound, worse = (
        review_of_totals(game, bot, seed=1, **options).by_kind
        for bot in ("greedy", playout.bot(spoilt, kind=kind))
    )
    return {name: worse.get(name, 0) - sound.get(name, 0) for name in sound | worse}
