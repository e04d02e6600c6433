import platform

from . import _core
from ._version import __version__


def build_info() -> dict[str, str]:
    """Which build is running. `cpu` is "v3" (x86-64-v3, with AVX2) or "baseline"."""
    return {
        "version": __version__,
        "cpu": _core.cpu_path,
        "compiler": _core.compiler,
        "machine": platform.machine(),
        "python": platform.python_version(),
    }
