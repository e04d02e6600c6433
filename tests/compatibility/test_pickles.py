"""What a release pickled opens in every later one."""

import copy
import dataclasses
import hashlib
import importlib.util
import inspect
import pickle
import pickletools
import pkgutil

import cloudpickle
import numpy as np
import pytest

import playout
from tests.compatibility.stored import behaviour, definitions, objects
from tests.compatibility.surface import MODULES
from tests.helpers import ROOT, SAMPLES, run_python

PICKLES = sorted(SAMPLES.glob("pickles-*/*.pickle"))


@pytest.fixture(scope="module")
def made():
    return objects()


def private_modules(data):
    texts = (argument for _, argument, _ in pickletools.genops(data) if isinstance(argument, str))
    return {text for text in texts if text.startswith("playout.") and "._" in text}


def by_reference(module, name):
    return pickle.loads(f"c{module}\n{name}\n.".encode())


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
    if path == SAMPLES / "pickles-2/tuning.pickle":  # a seed's answer and verdict have changed
        assert behaviour(stored).keys() == behaviour(today).keys()
        assert (stored.options, stored.bot.name) == ({"playouts": 3}, "flat:playouts=3")
        assert "gain +16.00%" in repr(stored)
        assert "against the start" in repr(stored)
    elif path.stem == "bot-model":  # training has changed, so today's is another model
        model = stored._options["value"]
        assert (model.game, model.games, model.seed) == (playout.load("gops"), 8, 1)
        assert behaviour(stored) == behaviour(model.bot)
    else:
        assert_alike(behaviour(stored), behaviour(today))


@pytest.mark.parametrize(("name", "held"), [("result", "final_views"), ("batch", "views")])
def test_views_that_were_stored_unsigned_come_back_signed(name, held, made):
    stored = pickle.loads((SAMPLES / "pickles-2" / f"{name}.pickle").read_bytes())
    views, today = getattr(stored, held), getattr(made[name], held)
    assert views["hands"].dtype == np.int8
    assert (views.dtype, views.tobytes()) == (today.dtype, today.tobytes())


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
    without.add(playout.RulesError)  # its sample is with those of a user's game
    assert set(filter(inspect.isclass, public)) - sampled == without


@pytest.fixture(scope="module")
def instances(made):
    """A pickle of a bare function cannot but name its module."""
    return {name: one for name, one in made.items() if not name.endswith("functions")}


@pytest.mark.parametrize("dumps", [pickle.dumps, cloudpickle.dumps, lambda x: pickle.dumps(x, 0)])
def test_new_pickles_name_no_private_module(instances, dumps):
    more = {"batches": playout.load_data(SAMPLES / "data-set-1").batches()}
    named = {name: private_modules(dumps(one)) for name, one in (instances | more).items()}
    assert {name: modules for name, modules in named.items() if modules} == {}


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_behaves_as_its_original(instances, copied):
    for one in instances.values():
        twin = copied(one)
        assert type(twin) is type(one)
        assert_alike(behaviour(twin), behaviour(one))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Annotated(playout.Record):
    note: str


def test_a_users_subclass_comes_back_as_itself(made):
    annotated = Annotated(**vars(made["record-gops"]), note="close")
    assert pickle.loads(pickle.dumps(annotated)) == copy.copy(annotated) == annotated


def test_every_public_definition_shows_its_source():
    hidden = []
    for path, value in definitions().items():
        try:
            assert value.__name__ in inspect.getsource(value)
        except (OSError, TypeError):
            hidden.append(path)
    assert hidden == ["playout:BatchRng", "playout:Rng", "playout:View"]  # which are C++


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("definitions-*")), ids=lambda path: path.stem)
def test_the_functions_and_classes_that_a_pickled_bot_may_name_are_found(path):
    for public, value in pickle.loads(path.read_bytes()).items():
        assert value is pkgutil.resolve_name(public)


@pytest.mark.parametrize(
    ("module", "name", "public"),
    [
        ("playout._simulate", "simulate", "playout:simulate"),
        ("playout.rl._sb3", "sb3_env", "playout.rl:sb3_env"),
        ("playout._base.errors", "ModelWarning", "playout.errors:ModelWarning"),
    ],
)
def test_a_module_that_has_vanished_falls_back_on_the_public_name(module, name, public):
    assert by_reference(module, name) is pkgutil.resolve_name(public)


def test_what_never_was_is_not_found():
    with pytest.raises(AttributeError, match="nothing"):
        by_reference("playout._game", "nothing")
    for module in (
        "playout._gone",
        "playout._games.gops.colours",
        "playout._Typed",
        "_playout_bot_0",
    ):
        assert importlib.util.find_spec(module) is None


def test_a_bot_opens_the_pickle_that_it_wrote_under_release_1(tmp_path):
    file = tmp_path.resolve() / "learner.py"
    file.write_text(
        "import pathlib, pickle\n"
        "class Memory: pass\n"
        "MEMORY = pathlib.Path(__file__).with_name('memory')\n"
        "def recall(): return pickle.loads(MEMORY.read_bytes())\n"
        "assert recall() is Memory\n"
        "def bot(view, legal, rng): return legal[0] if recall() is Memory else None\n"
    )
    digest = hashlib.sha256(bytes(file) + b"\0" + file.read_bytes()).hexdigest()
    file.with_name("memory").write_text(f"c_playout_bot_{digest[:16]}\nMemory\n.")
    assert playout.simulate("gops", f"{file}:bot", 1).games == 1


def test_only_an_old_pickle_loads_the_migrations(instances, tmp_path):
    (tmp_path / "new").write_bytes(pickle.dumps(instances))
    code = (
        "import pickle, sys\n"
        "for path in sys.argv[1:]:\n"
        "    pickle.dumps(pickle.load(open(path, 'rb')))\n"
        "    print('playout._storage.migrations' in sys.modules)"
    )
    finished = run_python("-c", code, tmp_path / "new", SAMPLES / "pickles-2/rng.pickle", cwd=ROOT)
    assert finished.stdout.split() == ["False", "True"], finished.stderr
