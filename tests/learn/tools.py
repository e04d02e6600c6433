import functools

import playout
from playout._bots.resolve import player_for
from playout.learn._alone import play_alone

SMALL = "gops:cards=4"


@functools.cache
def small_model():
    return playout.train(SMALL, 3000, seed=1, threads=1)


class Stop(BaseException):
    pass


def stop_after(calls):
    """A `progress` that ends the run, as Ctrl-C would."""
    seen = []

    def progress(*_):
        seen.append(None)
        if len(seen) == calls:
            raise Stop

    return progress


def among(game, bot, rival, games, seed=5):
    game = playout.load(game)
    players = player_for(bot, game), player_for(rival, game)
    return play_alone(game, *players, seed, range(games // game.players), threads=2)


def share_among(game, bot, rival, games, seed=5):
    return among(game, bot, rival, games, seed).shares.mean
