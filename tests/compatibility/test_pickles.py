"""What a release pickled opens in every later one."""

import dataclasses
import inspect
import pickle
import pickletools

import numpy as np
import pytest

import playout
from tests.compatibility.stored import behaviour, objects
from tests.compatibility.surface import MODULES
from tests.helpers import ROOT, SAMPLES, run_python

PICKLES = sorted(SAMPLES.glob("pickles-*/*.pickle"))


@pytest.fixture(scope="module")
def made():
    return objects()


def private_modules(data):
    texts = (argument for _, argument, _ in pickletools.genops(data) if isinstance(argument, str))
    return {text for text in texts if text.startswith("playout.") and "._" in text}


def assert_alike(one, other):
    """Equal, but for the last digits of intervals, which differ between versions of SciPy."""
    if one == other:
        return
    assert type(one) is type(other)
    if dataclasses.is_dataclass(one):
        for field in filter(lambda field: field.compare, dataclasses.fields(one)):
            assert_alike(getattr(one, field.name), getattr(other, field.name))
    elif isinstance(one, dict):
        assert_alike(list(one.items()), list(other.items()))
    elif isinstance(one, list | tuple):
        for pair in zip(one, other, strict=True):
            assert_alike(*pair)
    else:
        assert isinstance(one, float), (one, other)
        assert one == pytest.approx(other, rel=1e-8)


@pytest.mark.parametrize("path", PICKLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_behaves_as_one_made_today(path, made):
    if b"numpy.random" in path.read_bytes() and np.__version__.startswith("1."):
        pytest.skip("NumPy 1 cannot open a generator that NumPy 2 has pickled")
    stored, today = pickle.loads(path.read_bytes()), made[path.stem]
    assert type(stored) is type(today)
    assert_alike(behaviour(stored), behaviour(today))


@pytest.mark.parametrize("name", ["view-gops", "result", "tournament", "gym-env", "functions"])
def test_it_opens_before_playout_is_imported(name):
    path = SAMPLES / "pickles-1" / f"{name}.pickle"
    finished = run_python("-c", f"import pickle; pickle.load(open({str(path)!r}, 'rb'))", cwd=ROOT)
    assert finished.returncode == 0, finished.stderr


def test_every_public_class_has_a_sample(made):
    public = (getattr(module, name) for module in MODULES for name in module.__all__)
    sampled = {type(value) for value in made.values()}
    # The first cannot be pickled, and a pickle of the others is the path of their folder.
    without = {playout.BatchRng, playout.DataSet, playout.Batches}
    assert set(filter(inspect.isclass, public)) - sampled == without


def test_new_pickles_name_no_further_private_module(made):
    released = set().union(*(private_modules(path.read_bytes()) for path in PICKLES))
    batches = playout.load_data(SAMPLES / "data-set-1").batches()
    assert private_modules(pickle.dumps([made, batches])) == released
