"""The bots of a run, each under a name of its own."""

from __future__ import annotations

import glob
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from playout._base.messages import shown
from playout._base.paths import path_of
from playout._bots.hashing import hash_of
from playout._bots.ref import BotRef
from playout._bots.resolve import Bot, BotLike, bot
from playout._model.game import Game
from playout.errors import InputError, InputTypeError

NamedBots: TypeAlias = Mapping[str, BotLike] | Sequence[BotLike]

MAX_BOTS = 200
MAX_NAME_LENGTH = 500


def refs_by_name(bots: NamedBots, game: Game) -> dict[str, BotRef]:
    """By name, in the order in which they are entered."""
    if isinstance(bots, Mapping):
        named: list[tuple[str | None, BotLike]] = [(checked_name(k), v) for k, v in bots.items()]
    elif isinstance(bots, Sequence) and not isinstance(bots, str | bytes):
        named = [entry for target in bots for entry in _expanded(target)]
    else:
        raise InputTypeError(f"bots must be a list of bots or a dict by name, not {shown(bots)}")
    if not 2 <= len(named) <= MAX_BOTS:
        raise InputError(f"a tournament takes 2 to {MAX_BOTS} bots, not {len(named):,}")
    refs = [BotRef.of(target, game, name) for name, target in named]
    if not isinstance(bots, Mapping):
        refs = _told_apart(refs)
    name, times = Counter(one.name for one in refs).most_common(1)[0]
    if times > 1:
        raise InputError(f"{times} bots are called {shown(name)}; give each a name of its own")
    return {one.name: one for one in refs}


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
    refs: Sequence[BotRef], pool: Sequence[BotLike | BotRef], game: Game
) -> dict[str, BotRef]:
    """By name, with the opponents last. One whose name is taken is called by its place."""
    by_name = {one.name: one for one in refs}
    for place, target in enumerate(pool, start=1):
        one = target if isinstance(target, BotRef) else BotRef.of(target, game)
        name = f"{one.name} (opponent {place})" if one.name in by_name else one.name
        by_name[name] = one.renamed(name)
    return by_name


def check_not_taken(filler_names: Sequence[str], bots: Mapping[str, BotRef]) -> None:
    for name in filler_names:
        if name in bots:
            raise InputError(f"{name!r} is the name of the bot that fills seats; choose another")


def _told_apart(refs: list[BotRef]) -> list[BotRef]:
    """A name leaves out long options, so bots that differ only in those get a digest of them."""
    uses = Counter(one.name for one in refs)
    digests = {
        place: hash_of(dict(sorted(one.bot._options.items())))[:8]
        for place, one in enumerate(refs)
        if uses[one.name] > 1 and isinstance(one.bot, Bot)
    }
    twins = Counter((refs[place].name, digest) for place, digest in digests.items())
    return [
        one.renamed(f"{one.name}#{digests[place]}")
        if place in digests and twins[one.name, digests[place]] == 1
        else one
        for place, one in enumerate(refs)
    ]


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"a bot's name is text of 1 to {MAX_NAME_LENGTH} characters, not {shown(name)}"
        )
    return name.encode(errors="backslashreplace").decode()


def _by_number(path: Path) -> list[tuple[int, str]]:
    """So that v9 comes before v10."""
    return [
        (int(part[:18]) if at % 2 else 0, part)
        for at, part in enumerate(re.split("([0-9]+)", str(path)))
    ]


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
    paths = sorted(filter(Path.is_file, map(Path, glob.glob(str(escaped)))), key=_by_number)  # noqa: PTH207
    paths = [path for path in paths if path.name != "__init__.py" or parts[-1] == path.name]
    if not paths:
        raise InputError(f"no file matches {pattern}")
    for path in paths:
        found = [real for real, part in zip(path.parts, parts, strict=True) if "*" in part]
        name = checked_name("/".join(found).removesuffix(".py"))
        yield name, Bot(f"{path.absolute()}:{attribute}", given._options)
