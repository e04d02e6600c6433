"""From whatever a user gives as a bot to a player that is ready for a game."""

from typing import TYPE_CHECKING

if not TYPE_CHECKING:

    def __getattr__(name):
        # Old pickles look here for what this package once defined.
        if name.lower() != "bot":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from playout._storage.migrations import find_moved

        return find_moved(__name__, name)
