"""The machine code of a game, from the cache or from the compiler, loaded into this process."""

from typing import Any

from playout._jit import cache, objects
from playout._model.schema import Schema

_loaded: dict[str, tuple[list[int], int, object]] = {}  # with what the code refers to


def machine_code(declared: Schema, digest: str) -> tuple[list[int], int]:
    """The address of each entry, or 0, and the entries that should only read but may store."""
    key = cache.key_of(digest, declared.fields, declared.state_size)
    if key not in _loaded:
        made = cache.read(key)
        environments: dict[str, Any] = {}
        if made is None:
            from playout._jit.game.linking import compile_rules

            made, environments = compile_rules(declared, f"rules_{key}")
            if made.can_be_kept:
                cache.write(key, made)
        _loaded[key] = objects.load(made, environments), made.facts, (environments, declared)
    return _loaded[key][:2]
