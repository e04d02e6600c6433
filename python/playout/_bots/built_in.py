"""A built-in bot made ready for a game, with the guides that it may have been given."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from playout._base import _core, specs
from playout._base.forms import name_of
from playout._base.messages import shown, unknown
from playout._bots import sources
from playout._bots.file_players import FilePlayer, versions_of
from playout._bots.guides import function_guide, guided_player, model_guide, rollout_guide
from playout._bots.players import NativePlayer, Player
from playout._model.game import Game
from playout._model.registry import is_built_in
from playout._model.trained import Model, shipped_model
from playout.errors import InputError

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


def version_of(info: BotInfo, options: Mapping[str, Any]) -> int:
    """With any guide, `mcts` is the search of `expert`, and no yardstick."""
    changes_search = "prior" in info["takes"] and not info["needs_value"]
    return info["version"] + (changes_search and bool(_seams_in(options)))


def own_options(target: str, options: Mapping[str, Any], game: Game) -> dict[str, Any]:
    """The bot's options without those of its guides, each checked and with its default."""
    info = info_of(target, game)
    own = {key: one for key, one in options.items() if specs.seam_of(key) is None}
    for key in options:
        if key not in own:
            _check_option_of_guide(info, key, options, game)
    names = [one["name"] for one in info["options"]]
    if info["takes"] and (strangers := [key for key in own if key not in names]):
        for_guides = " or ".join(f"{seam}_NAME" for seam in info["takes"])
        raise InputError(
            f"{target} has no option {shown(strangers[0])}; its options are "
            f"{', '.join([*names, *info['takes']])}, and {for_guides} for a function's own "
            "option NAME"
        )
    given = _seams_in(options)
    for one in info["options"]:
        if one["name"] in own and one["needs"] == "value" and "value" not in given:
            raise _needs(target, one["name"], "value")
        if one["name"] in own and one["needs"] == "guide" and not given:
            raise InputError(
                f"{target}: {one['name']} needs a value function, a prior or a rollout, as in "
                "value=file.py:name"
            )
    return game._engine.bot_options(target, specs.native_options(own, info["options"]))


def _seams_in(options: Mapping[str, Any]) -> list[str]:
    return [seam for seam in specs.SEAMS if options.get(seam) is not None]


def _check_option_of_guide(info: BotInfo, key: str, options: Mapping[str, Any], game: Game) -> None:
    target, seam = info["name"], str(specs.seam_of(key))
    if seam not in info["takes"]:
        *some, last = (one["name"] for one in game._info["bots"] if seam in one["takes"])
        raise InputError(
            f"{target} has no option {key!r}; {', '.join(some)} and {last} take a "
            f"{specs.SEAM_TITLES[seam]}"
        )
    if key == seam:
        return
    given = options.get(seam)
    if isinstance(given, Model) or (given is None and seam == "value" and info["needs_value"]):
        raise InputError(f"{target}: a model has no options, so leave out {key}")
    if given is None:
        raise _needs(target, key, seam)


def _needs(target: str, option: str, seam: str) -> InputError:
    title = specs.SEAM_TITLES[seam]
    return InputError(f"{target}: {option} needs a {title}, as in {seam}=file.py:name")


def models_of(target: str, options: Mapping[str, Any], game: Game) -> dict[str, Model]:
    """Those by which a built-in bot plays, by seam."""
    models = {seam: one for seam in specs.SEAMS if isinstance(one := options.get(seam), Model)}
    if options.get("value") is not None or not info_of(target, game)["needs_value"]:
        return models
    if not is_built_in(game._type):
        raise InputError(
            f"{target} needs a model of {game.name}: make one with `playout train`, "
            f"and give it as {target}:value=FILE, or give it a value function"
        )
    return {"value": shipped_model(game.name)} | models


def named_guides(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that belong to guides, with names in place of functions and models."""
    return {
        key: name_of(one) if callable(one) and key.endswith(specs.SEAMS) else one
        for key, one in options.items()
        if specs.seam_of(key) and one is not None
    }


def built_in_player(
    name: str | None, target: str, options: Mapping[str, Any], rollout: Player | None, game: Game
) -> Player:
    """It has a `name` if any of its guides is the user's code, which must have been found."""
    info, own = info_of(target, game), own_options(target, options, game)
    player = _new_player(name, info, own, options, rollout, game)
    has_budget = any(one["name"] == "seconds" for one in info["options"])
    player.work = "searches" if has_budget else "judges" if info["takes"] else None
    player.has_own_seconds = bool(own.get("seconds") or (rollout and rollout.has_own_seconds))
    return player


def _new_player(
    name: str | None,
    info: BotInfo,
    own: dict[str, Any],
    options: Mapping[str, Any],
    rollout: Player | None,
    game: Game,
) -> Player:
    target = info["name"]
    models = models_of(target, options, game)
    guides = {seam: model_guide(seam, model, game) for seam, model in models.items()}
    for seam in _seams_in(options):
        if seam == "rollout" and rollout:
            guides[seam] = rollout_guide(rollout)
        elif seam not in guides:
            guides[seam] = function_guide(str(name), seam, options, game)

    def bot_with(given: Mapping[str, _core.Guide | None]) -> _core.NativeBot:
        value, prior, its_rollout = map(given.get, specs.SEAMS)
        return _core.built_in_bot(game._engine, target, own, value, prior, its_rollout)

    if name is not None:
        return guided_player(name, guides, bot_with, bool(own.get("seconds")))
    name = specs.spec_of(target, named_guides(options) | specs.changed(own, info["options"]))
    texts = [own.get(one["name"]) for one in info["options"] if one["kind"] == "text"]
    files = versions_of(text for text in texts if text) | (rollout.files if rollout else {})
    bot = bot_with({seam: one.native for seam, one in guides.items()})
    parts = name, bot, version_of(info, options), info["advises"]
    return FilePlayer(*parts, files) if files else NativePlayer(*parts)
