"""Actions that the strong bot hardly ever takes, or nearly always.

That may be no more than its taste among moves of equal worth, so each suspect is both forbidden
and forced. An unused action must lose when it is forced, and not be missed; a dominant one the
other way round.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from playout._balance.counts import Counts, Usage
from playout._balance.estimates import taken
from playout._balance.experiments import Experiment, kinds_in
from playout._base import _core
from playout._model.game import Game

SURE = 3.0  # standard errors, since there are many actions
RARELY = 0.2  # of how often `random` would take it
NEARLY_ALWAYS = 0.9  # of its offers
COMMON = 0.1  # of all choices offer an action whose dominance matters
LARGEST_KIND = 32  # actions; of more, such as places on a board, many are bound to be poor
MOST_SUSPECTS = 8


class Suspect(NamedTuple):
    finding: Literal["unused_action", "dominant_action"]
    subject: str  # a kind, or some actions
    actions: tuple[int, ...]
    usages: list[Usage]  # of the kind, or of each of the actions

    def experiments(self, bot: str) -> tuple[Experiment, Experiment]:
        """The one that should cost the bot wins, and the one that should not."""
        forbid = Experiment("forbid", bot, self.subject, self.actions)
        force = Experiment("force", bot, self.subject, self.actions)
        return (force, forbid) if self.is_unused else (forbid, force)

    def members_forced(self, game: Game, bot: str) -> list[Experiment]:
        """Among poor actions that are tried together, a good one would pass for poor too."""
        members = self.actions[:MOST_SUSPECTS] if len(self.usages) > 1 else ()
        return [Experiment("force", bot, game.action_name(one), (one,)) for one in members]

    @property
    def is_unused(self) -> bool:
        return self.finding == "unused_action"


def suspects_in(game: Game, counts: Counts) -> list[Suspect]:
    """Those that are offered most."""
    found = list(_suspects(game, counts))
    found.sort(key=lambda one: -max(usage.offers for usage in one.usages))
    return found[:MOST_SUSPECTS]


def _suspects(game: Game, counts: Counts) -> Iterator[Suspect]:
    kinds = kinds_in(game)
    for kind, name in enumerate(kinds.names):
        actions = kinds.actions_of(kind)
        usage = counts.usage_of(len(game.actions) + kind)
        if _is_unused(usage):
            yield Suspect("unused_action", name, actions, [usage])
            continue
        singles = actions if len(actions) <= LARGEST_KIND else ()
        usages = {action: counts.usage_of(action) for action in singles}
        dominant = [action for action, one in usages.items() if _is_dominant(one, counts)]
        for action in dominant:
            yield Suspect("dominant_action", game.action_name(action), (action,), [usages[action]])
        # Beside one other kind, this would only say again that that one is unused.
        if not dominant and len(kinds.names) > 2 and _is_dominant(usage, counts):
            yield Suspect("dominant_action", name, actions, [usage])
        if unused := {action: one for action, one in usages.items() if _is_unused(one)}:
            subject = ", ".join(map(game.action_name, unused))
            yield Suspect("unused_action", subject, tuple(unused), list(unused.values()))


def _at_random(usage: Usage) -> float:
    return usage.at_random / _core.WHOLE_CHANCE / usage.offers


def _is_unused(usage: Usage) -> bool:
    return usage.offers > 0 and taken(usage).interval(SURE)[1] < RARELY * _at_random(usage)


def _is_dominant(usage: Usage, counts: Counts) -> bool:
    if not usage.offers > COMMON * counts.choices:
        return False
    least = 1 - (1 - NEARLY_ALWAYS) * min(1, 2 * (1 - _at_random(usage)))
    return taken(usage).interval(SURE)[0] > least
