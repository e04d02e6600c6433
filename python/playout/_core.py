"""Stands for the build of the extension that suits this processor. _core.pyi has its names."""

import importlib
import importlib.util
import os

from . import _cpu


def _choose_path() -> str:
    paths = ["baseline"]
    if _cpu.has_x86_64_v3 and importlib.util.find_spec("playout._core_v3"):
        paths.append("v3")
    wanted = os.environ.get("PLAYOUT_CPU", "").strip().lower() or paths[-1]
    if wanted not in paths:
        raise ImportError(f"PLAYOUT_CPU is {wanted!r}, but here it can be {' or '.join(paths)}")
    return wanted


_extension = importlib.import_module(f"playout._core_{_choose_path()}")
globals().update({name: value for name, value in vars(_extension).items() if name[0] != "_"})
