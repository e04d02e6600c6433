"""The bots of a study, from `random` upwards."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playout._base.messages import shown
from playout._bots.resolve import Bot, bot
from playout._bots.rosters import checked_name
from playout.errors import InputError, InputTypeError

MAX_BOTS = 8
RANDOM, GREEDY, NOVICE, TRAINED = "random", "greedy", "novice", "trained"
SECOND = "second opinion"  # on what only the trained bot shows
# Those that a study trains for a variant, and by how much their budget is divided.
PUPILS = {NOVICE: 16, SECOND: 3, TRAINED: 1}
YARDSTICK = "flat"  # which may beat a model in a game of the user's, where it is quick
WITHOUT_MODEL = "mcts:iterations=100"  # the strong bot of a game that no network can take


@dataclass(frozen=True)
class Ladder:
    bots: Mapping[str, Bot | None]  # by name, the weakest first; None is one that is trained
    weak: str
    has_judge: bool  # the trained model, also if it is not on the ladder

    @property
    def strong(self) -> str:
        return list(self.bots)[-1]

    @property
    def sides(self) -> tuple[str, str]:
        return self.weak, self.strong

    @property
    def given(self) -> dict[str, Bot]:
        return {name: one for name, one in self.bots.items() if one is not None}

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each bot, with each that is below it. The judge meets `random` in any case, since it
        may find skill in a game where the given bots have none."""
        names = list(self.bots)
        pairs = [(name, lower) for place, name in enumerate(names) for lower in names[:place]]
        return pairs + [(TRAINED, RANDOM)] * (self.has_judge and TRAINED not in names)


def named_bots(bots: object) -> dict[str, Bot | None]:
    """Those that a user has given."""
    if bots is None:
        return {}
    listed = [bots] if isinstance(bots, str) or callable(bots) else bots
    if not isinstance(listed, Sequence | Mapping) or isinstance(listed, bytes):
        raise InputTypeError(f"bots must be a list of bots, the weakest first, not {shown(bots)}")
    if not 1 <= len(listed) <= MAX_BOTS:
        raise InputError(f"a study takes 1 to {MAX_BOTS} bots, not {len(listed):,}")
    named: dict[str, Bot | None] = {}
    entries = listed.items() if isinstance(listed, Mapping) else ((None, one) for one in listed)
    for key, target in entries:
        if isinstance(target, str) and (name := target.strip().lower()) in (NOVICE, TRAINED):
            given = None
        else:
            given = bot(target)
            name = given.name if key is None else checked_name(key)
        is_reserved = given and (name in PUPILS or (name == RANDOM and given.name != RANDOM))
        if name in named or is_reserved:
            raise InputError(
                f"the name {shown(name)} is taken; give bots as a dict, with a name for each"
            )
        named[name] = given
    if list(named)[-1] == RANDOM or RANDOM in list(named)[1:]:
        raise InputError(
            "give the bots from the weakest to the strongest; random may only be the first"
        )
    return named


def ladder_of(
    named: Mapping[str, Bot | None], has_greedy: bool, moves_at_once: bool, can_learn: bool
) -> Ladder:
    """Where seats move at once, copies of `greedy` would tie, so it is not the weak bot."""
    if not can_learn and None in named.values():
        raise InputError("no bot can be trained for this game, since its view is too large")
    lowest: dict[str, Bot | None] = {RANDOM: bot(RANDOM)}
    if len(named) > 1:
        return Ladder(lowest | dict(named), next(iter(named)), can_learn)
    strongest = dict(named) or ({TRAINED: None} if can_learn else named_bots(WITHOUT_MODEL))
    if has_greedy and GREEDY not in strongest:
        weak = RANDOM if moves_at_once else GREEDY
        return Ladder(lowest | {GREEDY: bot(GREEDY)} | strongest, weak, can_learn)
    middle: dict[str, Bot | None] = {NOVICE: None} if TRAINED in strongest else {}
    return Ladder(lowest | middle | strongest, RANDOM, can_learn)
