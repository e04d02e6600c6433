"""A built-in bot made ready for a game, with the value function that it may have been given."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from playout._base import _core, specs
from playout._base.calls import bound, fitted, made_by
from playout._base.forms import Batched, Compiled, Factory
from playout._base.messages import shown, unknown
from playout._bots import sources
from playout._bots.file_players import FilePlayer, versions_of
from playout._bots.players import NativePlayer, Player
from playout._bots.value_players import BatchedValuePlayer, PlainValuePlayer
from playout._model.game import Game
from playout._model.registry import is_built_in
from playout._model.trained import Model, shipped_model
from playout.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from playout._base._core import BotInfo


def info_of(target: str, game: Game) -> BotInfo:
    infos = {info["name"]: info for info in game._info["bots"]}
    if target not in infos:
        if target == "greedy" and not is_built_in(game._type):
            raise InputError(
                f"{game.name} has no greedy, since it has no method rate(self, seat, move); "
                f"write one, or choose from {', '.join([*game.bots, *sources.SPEC_FORMS])}"
            )
        raise unknown("bot", target, [*infos, *sources.SPEC_FORMS], f" for {game.name}")
    return infos[target]


def own_options(target: str, options: Mapping[str, Any], game: Game) -> dict[str, Any]:
    """The bot's options without those of its value function, each checked and with its default."""
    info = info_of(target, game)
    for_value = [key for key in options if specs.is_for_value(key)]
    takes_value = info["takes_value"] or info["needs_model"]
    if for_value and not takes_value:
        by_function, by_model = (
            " and ".join(one["name"] for one in game._info["bots"] if one[ability])
            for ability in ("takes_value", "needs_model")
        )
        raise InputError(
            f"{target} has no option {for_value[0]!r}; {by_function} take a value function or a "
            f"model, and {by_model} a model"
        )
    own = {key: value for key, value in options.items() if key not in for_value}
    names = [one["name"] for one in info["options"]]
    if takes_value and (strangers := [key for key in own if key not in names]):
        listed = ", ".join([*names, "value"])
        more = (
            ", which is a model or its file"
            if info["needs_model"]
            else ", and value_NAME for the value function's own option NAME"
        )
        raise InputError(
            f"{target} has no option {shown(strangers[0])}; its options are {listed}{more}"
        )
    value = options.get("value")
    if info["needs_model"] and not isinstance(value, Model | None):
        raise InputError(
            f"{target} takes a model as its value; give a function to lookahead or mcts"
        )
    extras = [key for key in for_value if key != "value"]
    if extras and (info["needs_model"] or isinstance(value, Model)):
        raise InputError(f"{target}: a model has no options, so leave out {extras[0]}")
    if value is None:
        needy = {one["name"] for one in info["options"] if one["needs_value"]}
        if idle := [key for key in options if key in needy or key.startswith("value_")]:
            raise InputError(
                f"{target}: {idle[0]} needs a value function, as in value=file.py:name"
            )
    return game._engine.bot_options(target, specs.native_options(own, info["options"]))


def model_of(target: str, options: Mapping[str, Any], game: Game) -> Model | None:
    """The model by which a built-in bot plays, if it has one."""
    if isinstance(given := options.get("value"), Model):
        return given
    if not info_of(target, game)["needs_model"]:
        return None
    if not is_built_in(game._type):
        raise InputError(
            f"{target} needs a model of {game.name}: make one with `playout train`, "
            f"and give it as {target}:value=FILE"
        )
    return shipped_model(game.name)


def native_player(target: str, options: Mapping[str, Any], game: Game) -> Player:
    info, own = info_of(target, game), own_options(target, options, game)
    given = options.get("value")
    named = {"value": given.__name__} if given else {}
    name = specs.spec_of(target, named | specs.changed(own, info["options"]))
    if model := model_of(target, options, game):
        model._check_fit(game)
    valuation = _core.model_value(model._network) if model else None
    texts = [own.get(one["name"]) for one in info["options"] if one["kind"] == "text"]
    files = versions_of(text for text in texts if text)
    parts = name, game._engine.bot(target, own, valuation), info["version"], info["advises"]
    return FilePlayer(*parts, files) if files else NativePlayer(*parts)


def value_player(name: str, target: str, options: Mapping[str, Any], game: Game) -> Player:
    own = own_options(target, options, game)
    function, its_options = _value_function(name, options, game)
    its_options = fitted(name, function, its_options)

    def bot_with(valuation: _core.Valuation) -> _core.NativeBot:
        return game._engine.bot(target, own, valuation)

    if isinstance(function, Compiled):
        from playout._bots.compiled_players import compiled_value_player

        return compiled_value_player(name, function.function, its_options, game, bot_with)
    bot = bot_with(_core.outside_value())
    title = f"the value function of {name}"
    if isinstance(function, Batched):
        return BatchedValuePlayer(
            name, bot, bound(title, function.function, ["views"], its_options)
        )
    return PlainValuePlayer(name, bot, bound(title, function, ["view"], its_options))


def _value_function(
    name: str, options: Mapping[str, Any], game: Game
) -> tuple[Callable[..., Any], dict[str, Any]]:
    found = options["value"]
    its_options = {
        key.removeprefix("value_"): specs.python_value(value, lists=True)
        for key, value in options.items()
        if key.startswith("value_")
    }
    if isinstance(found, Factory):
        its_options = fitted(name, found.function, its_options)
        found, its_options = made_by(name, found.function, game, its_options), {}
    if not callable(found) or isinstance(found, type | Factory):
        raise InputTypeError(f"{name}: a value is a function of a view, not {shown(found)}")
    return found, its_options
