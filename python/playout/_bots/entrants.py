"""The bots of a run, in a form that can be sent to another process or machine."""

from __future__ import annotations

import dataclasses
import glob
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from playout._base.messages import shown
from playout._base.paths import path_of
from playout._bots import packing, sources
from playout._bots.built_in import own_options
from playout._bots.hashing import hash_of
from playout._bots.players import Player
from playout._bots.resolve import Bot, BotLike, bot, renamed
from playout._bots.snapshot import Snapshot
from playout._model.game import Game
from playout.errors import InputError, InputTypeError

NamedBots: TypeAlias = Mapping[str, BotLike] | Sequence[BotLike]

MAX_BOTS = 200
MAX_NAME_LENGTH = 500


@dataclass(frozen=True)
class Entrant:
    name: str
    bot: Bot | bytes  # a Python bot travels as bytes, which only its worker process opens
    version: int | None = None  # only a built-in bot has one
    snapshot: Snapshot | None = None
    obstacle: str | None = None  # why its worker must import its modules, rather than be sent them

    @staticmethod
    def of(target: BotLike, game: Game, name: str | None = None) -> Entrant:
        """Checks what can be checked without running the user's code."""
        given = bot(target)
        if given._is_built_in:
            player = given._player(game)
            return Entrant(name or player.name, given, player.version)
        if given._is_native:
            own_options(str(given._target), given._options, game)
        snapshot = None
        if isinstance(spec := given._code, str) and not (snapshot := Snapshot.of(spec)):
            found = sources.find(spec)
            ready = given._with_code(found) if given._is_native else Bot(found, given._options)
            return Entrant(name or given.name, ready)
        return Entrant(name or given.name, given, None, snapshot)

    @property
    def is_built_in(self) -> bool:
        return self.version is not None

    def by_name(self) -> Entrant:
        """For a process that has the bot already, or that must not have it."""
        return Entrant(self.name, b"", self.version)

    def packed(self) -> Entrant:
        if self.is_built_in:
            return self
        try:
            return dataclasses.replace(self, bot=packing.packed(self.bot, with_modules=True))
        except Exception as error:  # such as a lock among the globals of a module
            obstacle = str(error)
        try:
            sent = packing.packed(self.bot, with_modules=False)
            return dataclasses.replace(self, bot=sent, obstacle=obstacle)
        except Exception as error:
            raise InputError(
                f"the bot {self.name!r} cannot be sent to a worker process ({error}); make what "
                "it holds in a @playout.factory, or pass workers=0 to play in this process"
            ) from error

    def loaded(self, folder: Path | None) -> Bot:
        """Runs the bot's own code. `folder` is where its snapshot was unpacked, if it was."""
        given: Bot = packing.unpacked(self.bot) if isinstance(self.bot, bytes) else self.bot
        if self.snapshot and folder:
            return given._with_code(self.snapshot.find(folder))
        return given

    def player(self, game: Game, folder: Path | None) -> Player:
        return renamed(self.loaded(folder)._player(game), self.name)


def entrants_of(bots: NamedBots, game: Game) -> dict[str, Entrant]:
    """By name, in the order of the names, so that the order given has no bearing on anything."""
    if isinstance(bots, Mapping):
        named: list[tuple[str | None, BotLike]] = [(_checked(k), v) for k, v in bots.items()]
    elif isinstance(bots, Sequence) and not isinstance(bots, str | bytes):
        named = [entry for target in bots for entry in _expanded(target)]
    else:
        raise InputTypeError(f"bots must be a list of bots or a dict by name, not {shown(bots)}")
    if not 2 <= len(named) <= MAX_BOTS:
        raise InputError(f"a tournament takes 2 to {MAX_BOTS} bots, not {len(named):,}")
    entrants = [Entrant.of(target, game, name) for name, target in named]
    if not isinstance(bots, Mapping):
        entrants = _told_apart(entrants)
    name, times = Counter(one.name for one in entrants).most_common(1)[0]
    if times > 1:
        raise InputError(f"{times} bots are called {shown(name)}; give each a name of its own")
    return {one.name: one for one in sorted(entrants, key=lambda one: one.name)}


def pool_of(against: object) -> list[BotLike]:
    """The opponents in `against`, which is one bot or a list of them."""
    pool = [against] if isinstance(against, str) or callable(against) else against
    if not isinstance(pool, Sequence) or isinstance(pool, bytes):
        raise InputTypeError(f"against must be one bot or a list of them, not {shown(against)}")
    if not pool:
        raise InputError(f"against is an empty pool; it takes 1 to {MAX_BOTS} bots")
    if len(pool) > MAX_BOTS:
        raise InputError(f"against takes 1 to {MAX_BOTS} bots, not {len(pool):,}")
    return list(pool)


def with_opponents(
    entrants: Sequence[Entrant], pool: Sequence[BotLike], game: Game
) -> dict[str, Entrant]:
    """By name, with the opponents last. One whose name is taken is called by its place."""
    by_name = {one.name: one for one in entrants}
    for place, target in enumerate(pool, start=1):
        one = Entrant.of(target, game)
        name = f"{one.name} (opponent {place})" if one.name in by_name else one.name
        by_name[name] = dataclasses.replace(one, name=name)
    return by_name


def _told_apart(entrants: list[Entrant]) -> list[Entrant]:
    """A name leaves out long options, so bots that differ only in those get a digest of them."""
    uses = Counter(one.name for one in entrants)
    digests = {
        place: hash_of(dict(sorted(one.bot._options.items())))[:8]
        for place, one in enumerate(entrants)
        if uses[one.name] > 1 and isinstance(one.bot, Bot)
    }
    twins = Counter((entrants[place].name, digest) for place, digest in digests.items())
    return [
        dataclasses.replace(one, name=f"{one.name}#{digests[place]}")
        if place in digests and twins[one.name, digests[place]] == 1
        else one
        for place, one in enumerate(entrants)
    ]


def _checked(name: object) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"a bot's name is text of 1 to {MAX_NAME_LENGTH} characters, not {shown(name)}"
        )
    return name.encode(errors="backslashreplace").decode()


def _expanded(target: BotLike) -> Iterator[tuple[str | None, BotLike]]:
    """`class/*.py:bot` is a bot for each file, named by the parts of its path with a `*`."""
    given = bot(target)
    spec = given._target if isinstance(given._target, str) else ""
    pattern, _, attribute = spec.rpartition(":")
    if "*" not in pattern:
        yield None, given
        return
    parts = path_of(pattern.strip()).parts
    escaped = Path(*(glob.escape(part).replace("[*]", "*") for part in parts))
    paths = sorted(filter(Path.is_file, map(Path, glob.glob(str(escaped)))))  # noqa: PTH207
    paths = [path for path in paths if path.name != "__init__.py" or parts[-1] == path.name]
    if not paths:
        raise InputError(f"no file matches {pattern}")
    for path in paths:
        found = [real for real, part in zip(path.parts, parts, strict=True) if "*" in part]
        name = _checked("/".join(found).removesuffix(".py"))
        yield name, Bot(f"{path.absolute()}:{attribute}", given._options)
