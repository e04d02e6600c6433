"""Helpers for the tests of data sets."""

import playout


def collected(out, games=300, bots="random", game="gops", **options):
    return playout.collect(game, bots, games, out, **{"seed": 1} | options)


def rows_of(data):
    """The games and the moves. NaN is stored as null, so that == compares them."""
    return data.game_rows.to_table(), data.move_rows and data.move_rows.to_table()


def files_in(folder, kind):
    return sorted((folder / kind).glob("*.parquet"))


def turns(record):
    """Each move, as the state before it, the seat and the action."""
    return [(state, *move) for state, move in zip(record.states(), record.moves, strict=False)]
