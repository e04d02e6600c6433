"""Hands a private module that a pickle names, and that is no longer there, to the migrations."""

import functools
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType


class LostModuleFinder:
    """It comes last in `sys.meta_path`, so it is asked only for what no other finder has."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        # A game's modules are optional, and playout looks for them to see which there are.
        is_private = name.startswith("playout.") and "._" in name and "._games." not in name
        if not (is_private or name.startswith("_playout_bot_")):
            return None
        if last in getattr(sys.modules.get(parent), "__dict__", ()):  # an import would replace it
            return None
        from playout._storage import migrations

        if not migrations.knows_module(name):
            return None
        # Not derived from importlib.abc.Loader, which is slow to import.
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind will do."""

    def exec_module(self, module: ModuleType) -> None:
        from playout._storage import migrations

        vars(module)["__getattr__"] = functools.partial(migrations.find_moved, module.__name__)
