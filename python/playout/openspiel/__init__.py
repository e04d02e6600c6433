"""Every game as one of OpenSpiel's, and OpenSpiel's policies and bots as bots.

Importing this module registers each built-in game with OpenSpiel, as in `playout_gops`.
"""

try:
    from playout.openspiel import _bot, _game, _state
except ModuleNotFoundError as error:
    raise ImportError(
        "playout.openspiel needs OpenSpiel: run `pip install open-spiel`, "
        'or `pip install ".[openspiel]"` in playout\'s folder'
    ) from error
from playout.openspiel._bot import bot
from playout.openspiel._game import game

__all__ = ["bot", "game"]

_game.register_built_in_games()
_state.hold_the_gil_in_searches()

# Pickles name these, so they stay: see _base/pickling.py.
_SpielBot, _restore_state, _restore_walk = _bot.SpielBot, _state.restore_state, _state.restore_walk
