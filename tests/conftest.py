import atexit
import gc
import itertools
import os
import re
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "playout",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("playout")

# OpenBLAS's threads would spin for a while after each import of NumPy, and after each product.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
if "PLAYOUT_CACHE" not in os.environ:  # all workers share it, and the user's own is left alone
    os.environ["PLAYOUT_CACHE"] = tempfile.mkdtemp(prefix="playout-cache-")
    atexit.register(shutil.rmtree, os.environ["PLAYOUT_CACHE"], ignore_errors=True)
# numba and the plain-Python models make millions of objects, and few of them are in cycles.
gc.set_threshold(50_000, 20, 20)


def pytest_addoption(parser):
    parser.addoption(
        "--record", action="store_true", help="write the recorded playthroughs and signatures anew"
    )
    parser.addoption(
        "--few-specs", action="store_true", help="conformance: the defaults and mixed options alone"
    )


_folder_numbers = itertools.count()


@pytest.fixture
def tmp_path(request, tmp_path_factory):
    """As pytest's own, which reads the names of all earlier folders to find the next number."""
    name = re.sub(r"\W", "_", request.node.name)[:30]
    return tmp_path_factory.mktemp(f"{name}-{next(_folder_numbers)}", numbered=False)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.get_closest_marker("early") is None)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call():
    """A launcher of workers serves the next run only if the environment is the same."""
    os.environ.pop("PYTEST_CURRENT_TEST", None)


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests stay to the end


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """Neighbours share games and compiled bots, so a worker keeps its run of tests unless another
    has none left. This is not in `addopts`, since pytest must run without xdist too."""
    from xdist.scheduler import WorkStealingScheduling

    return WorkStealingScheduling(config, log) if config.getoption("dist") == "load" else None
