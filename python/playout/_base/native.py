"""Makes the extension ready for use, and says which build it is."""

import os
import platform
import threading

from playout._base import _core
from playout._base.choice import parts_of
from playout._base.messages import shown
from playout._base.numbers import seed_or_new
from playout._base.version import __version__
from playout.errors import InputError, InputTypeError, RulesError


def _chosen_path() -> str:
    paths = _core.CPU_PATHS
    wanted = os.environ.get("PLAYOUT_CPU", "").strip().lower() or paths[-1]
    if wanted not in paths:
        raise ImportError(f"PLAYOUT_CPU is {wanted!r}, but here it can be {' or '.join(paths)}")
    return wanted


def _is_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident


_core.connect(InputError, InputTypeError, RulesError, seed_or_new, shown, _is_main_thread, parts_of)
_core.choose_cpu_path(_core.CPU_PATHS.index(_chosen_path()))


def build_info() -> dict[str, str]:
    """Which build is running. `cpu` is "v4" (with AVX-512), "v3" (with AVX2) or "baseline"."""
    return {
        "version": __version__,
        "cpu": _core.CPU_PATHS[_core.chosen_cpu_path()],
        "compiler": _core.compiler,
        "machine": platform.machine(),
        "python": platform.python_version(),
    }
