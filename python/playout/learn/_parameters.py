"""What a bot says of the options that are to be tuned, asked wherever its code may run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from playout._base import specs
from playout._base.calls import defaults_of, option_for
from playout._bots.built_in import info_of
from playout._bots.ref import BotRef
from playout._bots.resolve import Bot, find_code
from playout._execution.executor import TaskExecutor
from playout._execution.host import Host
from playout._execution.settings import settings_of
from playout._execution.task import Attempt, Task
from playout._model.game import Game

if TYPE_CHECKING:
    from playout._base._core import OptionInfo


class Known(NamedTuple):
    """Of one option. Its values are None unless they are finite numbers."""

    default: Any = None
    given: Any = None  # to the bot, in place of the default
    declared: OptionInfo | None = None  # by a built-in bot
    is_missing: bool = False  # so the bot cannot play as it is
    is_whole: bool | None = None  # if a folder has settled it, and then it is tuned as a list


def parameters_of(
    bot: Bot, names: Sequence[str], game: Game, workers: object, executor: object
) -> dict[str, Known]:
    """A bot that a spec names is loaded where it will play, which need not be this process."""
    is_named = any(isinstance(code, str) for code in bot._codes.values())
    if not is_named or not (ref := BotRef.of(bot, game)).snapshots:
        return _parameters(bot, names, game)
    settings = settings_of(game, seed=0)
    with TaskExecutor(settings, [ref], workers, executor) as tasks:
        [(_, found)] = tasks.run([_ParametersTask(settings, (ref,), tuple(names))])
    known: dict[str, Known] = found
    return known


def kept_parameters(
    bot: Bot, names: Sequence[str], game: Game, axes: Mapping[str, Any]
) -> dict[str, Known]:
    """As the `axes` of a folder have settled them."""

    def known(name: str) -> Known:
        axis, declared = axes.get(name, {}), _declared(bot, name, game)
        return Known(
            given=_numbers_in(axis.get("start")), declared=declared, is_whole=axis.get("is_whole")
        )

    return {name: known(name) for name in names}


def _declared(bot: Bot, name: str, game: Game) -> OptionInfo | None:
    if not bot._is_native:
        return None
    if specs.seam_of(name) == "rollout" and (rollout := bot._rollout):
        return _declared(rollout, name.removeprefix("rollout_"), game)
    declared = info_of(str(bot._target), game)["options"]
    return next((one for one in declared if one["name"] == name), None)


@dataclass(frozen=True)
class _ParametersTask(Task[dict[str, Known]]):
    is_repeat: ClassVar[bool] = True

    options: tuple[str, ...]

    def do(self, host: Host, attempt: Attempt) -> dict[str, Known]:
        return _parameters(host.bot(self.bots[0]), self.options, self.settings.game)


def _parameters(bot: Bot, names: Sequence[str], game: Game) -> dict[str, Known]:
    # A file may hold a bot with options, whose code another spec names.
    codes = bot._codes
    if held := {key: one for key, one in codes.items() if isinstance(one, str | Bot)}:
        found = {
            key: find_code(key, one) if isinstance(one, str) else one for key, one in held.items()
        }
        return _parameters(bot._with_codes(found), names, game)
    folded = specs.native_options(dict.fromkeys(names), []) if bot._is_native else names
    defaults: dict[str, Any] = {}
    for key, code in codes.items():
        prefix = key and f"{key}_"
        own = defaults_of(code, [name.removeprefix(prefix) for name in folded])
        defaults |= {prefix + name: one for name, one in own.items()}

    def known(name: str) -> Known:
        declared = _declared(bot, name, game)
        default = declared["default"] if declared else defaults.get(name)
        given = option_for(name, bot._options.get(name), None)
        is_missing = default is Parameter.empty and name not in bot._options
        return Known(_numbers_in(default), _numbers_in(given), declared, is_missing)

    return dict(zip(names, map(known, folded), strict=True))


def _numbers_in(value: object) -> Any:
    """Nothing of the user's own classes, which the caller could not unpickle."""
    if not isinstance(value, int | float | np.number | np.ndarray | list | tuple):
        return None
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        return None
    if array.dtype.kind not in "iuf" or array.size == 0 or not np.isfinite(array).all():
        return None
    return array if isinstance(value, np.ndarray) else array.tolist()
