import itertools
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from playout._base import _core
from playout._bots.fingerprint import fingerprint as format_1_hash
from playout._bots.identity import digest_of, ingredients_of
from playout._bots.ref import BotRef
from playout._execution.play.seatings import Names, duel
from playout._execution.play.table import Seating
from playout._execution.play.tally import Tally
from playout._model.game import Game
from playout._model.totals import Moments, SeatingTotals
from playout._storage.journal import Entry, Journal
from playout._storage.parts import Part

# Folders: formats 1 and 2 of tournaments, and format 1 of the other kinds.

_FORMAT_1_HASH = "format 1:"


def kind_of(setup: Mapping[str, Any]) -> object:
    return setup.get("kind", "tournament")


def upgraded_setup(stored: dict[str, Any], journal: Journal) -> dict[str, Any] | None:
    """None if it is damaged. Only a data set's had a checksum, but each entry had the seed."""
    kind, seed = kind_of(stored), stored["seed"]
    setup = {key: one for key, one in stored.items() if key not in ("format", "kind", "checksum")}
    played_with = next((entry["seed"] for entry in journal.entries() if "seed" in entry), seed)
    if type(seed) is not int or seed != played_with:
        return None
    if kind == "data set":
        if stored["checksum"] != zlib.crc32(json.dumps(setup, sort_keys=True).encode()):
            return None
        digests = {f"seat {seat}": one for seat, one in enumerate(setup.pop("hashes"))}
    elif kind == "tuning run":
        digests = dict(itertools.zip_longest(setup["bots"], setup.pop("hashes")))
    else:
        digests = setup.pop("bots")
    if not isinstance(digests, dict) or not all(isinstance(one, str) for one in digests.values()):
        return None
    if kind == "tournament":
        setup.setdefault("tables", "pairs")
        if stored["format"] == 1:
            digests = {bot: _FORMAT_1_HASH + one for bot, one in digests.items()}
    return setup | {"digests": digests}


def old_digest(bot: BotRef, game: Game) -> str:
    """As a tournament of format 1 knows a bot. It has no moves of its games, so this stays."""
    if bot.is_built_in:
        return _FORMAT_1_HASH + digest_of(bot, game)
    return _FORMAT_1_HASH + format_1_hash(ingredients_of(bot, game))


def upgraded_games(entry: Entry, parts: Path, game: Game) -> Entry:
    """A tournament's first entries had no moves, and no checksum of their part."""
    entry = {"moves": [], "checksum": None} | entry
    part = entry["part"] and entry["checksum"] is None and Part.at(parts / Path(entry["part"]).name)
    tally, deals = Tally.from_dict(entry["tally"]), range(*entry["deals"])
    if part and _adds_up(part, game, entry["bots"], deals, tally):
        entry["checksum"] = part.checksum
    return entry


def _adds_up(part: Part, game: Game, pair: Names, deals: range, tally: Tally) -> bool:
    import pyarrow as pa  # slow to import

    block = duel(game).seatings
    try:
        rows = part.rows()
        rows.validate(full=True)
        for place, (seating, totals) in enumerate(zip(block, tally.totals.seatings, strict=True)):
            games = rows[place :: len(block)]
            if _sums(games, game) != _expected_sums(seating, totals, pair, deals):
                return False
    except (pa.ArrowException, OSError, KeyError, ValueError):
        return False
    return True


def _sums(games: Any, game: Game) -> list[object]:
    def moments(name: str) -> Moments:
        values = games[name].drop_null().to_numpy().astype(np.int64)
        return Moments(len(values), int(values.sum()), int(values @ values))

    seats = range(game.players)
    is_first = np.array([games[f"rank_{seat}"].to_numpy() == 1 for seat in seats])
    shares = is_first * (_core.WHOLE_WIN // np.maximum(1, is_first.sum(axis=0)))
    return [
        games["index"].to_pylist(),
        games["rotation"].unique().to_pylist(),
        [games[f"bot_{seat}"].unique().to_pylist() for seat in seats],
        [moments(f"score_{seat}") for seat in seats],
        shares.sum(axis=1).tolist(),
        moments("length").sum,
        games["forfeit"].null_count,
    ]


def _expected_sums(
    seating: Seating, totals: SeatingTotals, pair: Names, deals: range
) -> list[object]:
    return [
        list(deals),
        [seating.rotation],
        [[pair[side]] for side in seating.players],
        list(totals.scores),
        list(totals.shares),
        totals.lengths,
        totals.scores[0].count,
    ]
