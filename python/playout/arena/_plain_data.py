"""Results as the plain data that `to_dict` gives, and `--json` prints."""

import dataclasses
import math
from collections.abc import Container, Iterable
from typing import Any

from playout._model.game_ref import game_fields


def plain(value: Any) -> Any:
    """The value as JSON would give it back."""
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def plain_result(
    result: Any, *, without: Container[str] = (), properties: Iterable[str] = ()
) -> dict[str, Any]:
    """The game of a dataclass, its other public fields, and then these properties."""
    fields = (one.name for one in dataclasses.fields(result) if one.name not in without)
    names = [*(name for name in fields if name != "game" and name[0] != "_"), *properties]
    return game_fields(result.game) | {name: plain(getattr(result, name)) for name in names}
