"""A built-in bot's value, prior and rollout, made ready for a game, and the player that results."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from playout._base import _core, specs
from playout._base.calls import bound, fitted, made_by
from playout._base.forms import Batched, Compiled, Factory
from playout._base.messages import shown
from playout._bots.answering import Answerer, PriorAnswerer, RolloutAnswerer, ValueAnswerer
from playout._bots.guided_players import BatchedGuidedPlayer, GuidedPlayer
from playout._bots.players import CompiledPlayer, NativePlayer, Player
from playout._model.game import Game
from playout._model.trained import Model
from playout.errors import InputTypeError

BotWith = Callable[[Mapping[str, _core.Guide]], _core.NativeBot]

_ANSWERERS = {"value": ValueAnswerer, "prior": PriorAnswerer}
_PARAMETERS = {"value": (["view"], ["views"]), "prior": (["view", "legal"], ["views", "mask"])}


@dataclass(frozen=True)
class Guide:
    """Either the engine can call it, or Python answers for it. A compiled one can do both."""

    native: _core.Guide | None = None
    answerer: Answerer | None = None
    is_current: Callable[[], bool] = lambda: True  # which keeps its machine code alive too


def model_guide(seam: str, model: Model, game: Game) -> Guide:
    model._check_fit(game)
    if seam == "prior":
        model._require_policy()
    return Guide(_core.model_guide(game._engine, model._network))


def function_guide(name: str, seam: str, options: Mapping[str, Any], game: Game) -> Guide:
    found, given = options[seam], specs.options_of(seam, options)
    its_options = {key: specs.python_value(one, lists=True) for key, one in given.items()}
    if isinstance(found, Factory):
        its_options = fitted(name, found.function, its_options)
        found, its_options = made_by(name, found.function, game, its_options), {}
    if isinstance(found, Model):
        return model_guide(seam, found, game)
    if not callable(found) or isinstance(found, type | Factory):
        hint = "; an instance of a class with __call__ will do" if isinstance(found, type) else ""
        raise InputTypeError(f"{name}: a {seam} is a function of a view, not {shown(found)}{hint}")
    its_options = fitted(name, found, its_options)
    answerer = _ANSWERERS[seam]
    if isinstance(found, Compiled):
        from playout._bots.compiled_players import compiled_guide

        native, emulated, is_current = compiled_guide(name, seam, found.function, its_options, game)
        return Guide(native, answerer(emulated), is_current)
    is_batched = isinstance(found, Batched)
    function = found.function if isinstance(found, Batched) else found
    title = f"the {specs.SEAM_TITLES[seam]} of {name}"
    parameters = _PARAMETERS[seam][is_batched]
    return Guide(None, answerer(bound(title, function, parameters, its_options), is_batched))


def rollout_guide(player: Player) -> Guide:
    native = None if player.inside is None else _core.bot_guide(player.inside)
    moves = player.moves
    answerer = RolloutAnswerer(moves or player.move, is_batched=moves is not None)
    return Guide(native, answerer if player.can_fail else None, lambda: player.is_current)


def guided_player(
    name: str, guides: Mapping[str, Guide], bot_with: BotWith, has_seconds: bool
) -> Player:
    """For guides of which at least one is the user's code. A search that `has_seconds` needs them
    for itself, so it never shares a call with those of other games."""

    def in_python(seams: list[str], as_python: Player | None = None) -> Player:
        answerers = [one for seam in seams if (one := guides[seam].answerer)]
        is_batched = not has_seconds and any(one.is_batched for one in answerers)
        kind = BatchedGuidedPlayer if is_batched else GuidedPlayer
        bot = bot_with(natives | dict.fromkeys(seams, _core.outside_guide()))
        return kind(name, bot, answerers, as_python, is_current)

    natives = {seam: one.native for seam, one in guides.items() if one.native}
    is_current = functools.partial(_are_current, list(guides.values()))
    outside = [seam for seam in guides if seam not in natives]
    fallible = [seam for seam, one in guides.items() if one.answerer]
    if not fallible:  # a factory has given a model
        return NativePlayer(name, bot_with(natives), None, True)
    as_python = in_python(fallible)
    if not outside:
        return CompiledPlayer(name, bot_with(natives), None, True, as_python, is_current)
    return as_python if outside == fallible else in_python(outside, as_python)


def _are_current(guides: list[Guide]) -> bool:
    return all(one.is_current() for one in guides)
