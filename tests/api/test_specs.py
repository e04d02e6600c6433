import pickle

import numpy as np
import pytest

import playout
from tests.helpers import games_of

BOTS = """
import playout

def Lowest(view, legal, rng):
    return legal[0]

class Nth:
    def __init__(self, n=0, label="", scale=1.5, on=False):
        self.n, self.options = n, (n, label, scale, on)

    def __call__(self, view, legal, rng):
        return legal[min(self.n, len(legal) - 1)]

@playout.factory
def echo(game, **options):
    raise RuntimeError(options)
"""


def lowest(view, legal, rng):
    return legal[0]


def highest(view, legal, rng):
    return legal[-1]


@pytest.mark.parametrize(
    "spec",
    [
        "gops:ties=discard,cards=5",
        " GOPS : Ties = DISCARD , cards = 5 ,\n",
        "gops:cards=5e0,ties=discard",
    ],
)
def test_built_in_names_ignore_case_and_spaces(spec):
    game = playout.load(spec)
    assert game == playout.load("gops", ties="discard", cards=np.int64(5))
    assert game == playout.load(str(game)) == pickle.loads(pickle.dumps(game))
    assert game == playout.load(game.name, **game.options) != playout.load("gops")
    assert playout.simulate(game, " Match ", 1).bots == ("match", "match")


def test_keywords_take_the_place_of_earlier_options():
    assert playout.load("gops:cards=3,players=3", cards=4) == playout.load("gops:cards=4,players=3")
    assert playout.load(playout.load("gops:players=3"), cards=4).players == 3


@pytest.mark.parametrize(
    "count", ["1000000", "1_000_000", "1,000,000", "1e6", "1M", " 1m ", "1000k", "0.001B", 1e6]
)
def test_counts(count):
    assert playout.simulate("gops:cards=1", games=count).games == 10**6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: playout.load("gopz"), "unknown game 'gopz'.*did you mean 'gops'.*choose from"),
        (lambda: playout.load("gops:discard"), "options are written gops:key=value"),
        (lambda: playout.load(None), "a game is a Game or a spec"),
        (lambda: playout.load("gops:tie=carry"), "no option 'tie'; its options are cards, players"),
        (lambda: playout.load("gops", ties="split"), "one of carry, discard, not 'split'"),
        (
            lambda: playout.load("gops:cards=14"),
            "cards must be a whole number from 1 to 13, not 14",
        ),
        (lambda: playout.load("gops", cards=True), "not true"),
        (lambda: playout.load("gops", cards=2.5), "not 2.5"),
        (lambda: playout.load("gops", cards=10**30), "too large"),
        (lambda: playout.load("gops:cards=2,cards=3"), "given twice"),
        (lambda: playout.load("gops:" + "x" * 10**6), "at most 50,000 characters"),
        (lambda: playout.simulate("gops", "matsh"), "unknown bot 'matsh'.*did you mean 'match'"),
        (lambda: playout.simulate("gops", "match:x=1"), "no option 'x'; it has no options"),
        (lambda: playout.simulate("gops", ["match"] * 3), "2 seats, but 3 bots"),
        (lambda: playout.simulate("gops", []), "2 seats, but 0 bots"),
        (lambda: playout.simulate("gops", games=0), "games must be from 1"),
        (lambda: playout.simulate("gops", games=10**14), "to 10,000,000,000,000"),
        (lambda: playout.simulate("gops", games="1,5"), "such as 1000000"),
        (lambda: playout.simulate("gops", games="1.000"), "such as 1000000"),
        (lambda: playout.simulate("gops", games=1.5), "whole number"),
        (lambda: playout.simulate("gops", games="1000B", per_game=True), "GB, more than half"),
        (lambda: playout.simulate("gops", seed=-1), "seed must be from 0"),
        (lambda: playout.simulate("gops", seed=2**64), "seed must be from 0"),
        (lambda: playout.simulate("gops", seed=1.0), "seed must be a whole number"),
        (lambda: playout.simulate("gops", threads=0), "threads must be from 1 to 1,024"),
        (lambda: playout.load("gops").action("bid 14"), "unknown action 'bid 14'.*bid 1, bid 2"),
        (lambda: playout.load("gops").action_name(13), "from 0 to 12"),
        (lambda: playout.load("gops").start(1).view(2), "the seats are 0 to 1"),
        (lambda: playout.load("gops").start(1).apply(0, 1.0), "must be an int, not float"),
        (lambda: playout.load("gops").start(1).apply(0, True), "must be an int, not bool"),
        (lambda: playout.load("gops").start(1).apply(0, None), "must be an int, not NoneType"),
        (lambda: playout.load("gops").start(1).view(0).sample(5), r"playout.Rng\(seed\)"),
        (lambda: playout.Rng(1).below(0), "n must be from 1"),
        (lambda: playout.Rng(1).choice([]), "needs 1 to"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(playout.InputError, match=message):
        call()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "My Bots").mkdir()
    (tmp_path / "My Bots" / "mine.py").write_text(BOTS)
    (tmp_path / "spec_test_bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("source", ["My Bots/mine.py", "spec_test_bots"])
def test_python_bots_by_name(folder, source):
    assert games_of("gops", [f"{source}:Lowest", "random"]) == games_of("gops", [lowest, "random"])
    assert games_of("gops", [f"{source}:Nth:n=13", "random"]) == games_of(
        "gops", [highest, "random"]
    )
    with pytest.raises(playout.InputError, match=r"unknown bot 'lowest'.*Lowest, Nth"):
        playout.simulate("gops", f"{source}:lowest")


def test_typed_options_become_the_literals_they_look_like(folder):
    with pytest.raises(playout.BotError) as caught:
        playout.simulate(
            "gops", "spec_test_bots:echo:a=1,000,B=0.500,c=True,d=x:y=z,e=1e-3,f='7',g=2.0"
        )
    assert repr(caught.value.__cause__.args[0]) == repr(
        {"a": 1000, "B": 0.5, "c": True, "d": "x:y=z", "e": 0.001, "f": "7", "g": 2.0}
    )


def test_two_files_of_one_name_stay_apart_and_edits_take_effect(tmp_path):
    for user, place in [("a", 0), ("b", -1)]:
        (tmp_path / user).mkdir()
        (tmp_path / user / "tactics.py").write_text(f"PLACE = {place}")
        (tmp_path / user / "bot.py").write_text(
            "import tactics\ndef play(view, legal, rng): return legal[tactics.PLACE]"
        )
    bots = [f"{tmp_path}/{user}/bot.py:play" for user in "ab"]
    assert games_of("gops", bots) == games_of("gops", [lowest, highest])
    (tmp_path / "a" / "bot.py").write_text("def play(view, legal, rng): return legal[-1]")
    assert games_of("gops", bots) == games_of("gops", highest)


@pytest.mark.parametrize("spec", ["edited.py:play", "edited:play"])
def test_each_run_sees_edits_to_what_a_bot_imports(folder, spec):
    (folder / "edited.py").write_text(
        "import place\ndef play(view, legal, rng): return legal[place.PLACE]"
    )
    bot = playout.bot(spec)
    for place, twin in [("+0", lowest), ("-1", highest)]:
        (folder / "place.py").write_text(f"PLACE = {place}")
        assert games_of("gops", [bot, "random"]) == games_of("gops", [twin, "random"])


def test_a_bot_never_gets_a_module_from_another_bots_folder(tmp_path):
    for user in "ab":
        (tmp_path / user).mkdir()
        (tmp_path / user / "bot.py").write_text("from secret import play")
    (tmp_path / "a" / "secret.py").write_text("def play(view, legal, rng): return legal[0]")
    assert playout.simulate("gops", f"{tmp_path}/a/bot.py:play", 1).draw_rate == 1
    with pytest.raises(playout.BotError, match="No module named 'secret'"):
        playout.simulate("gops", f"{tmp_path}/b/bot.py:play", 1)


def test_an_import_inside_a_bot_finds_its_own_folder(tmp_path):
    bodies = {
        "low": "import helper\ndef play(view, legal, rng): return legal[helper.PLACE]",
        "high": "def play(view, legal, rng):\n from helper import PLACE\n return legal[PLACE]",
    }
    for place, (user, body) in enumerate(bodies.items()):
        (tmp_path / user).mkdir()
        (tmp_path / user / "bot.py").write_text(body)
        (tmp_path / user / "helper.py").write_text(f"PLACE = {-place}")
    bots = [f"{tmp_path}/{user}/bot.py:play" for user in ("high", "low")]
    assert playout.replay("gops", bots, seed=1).moves[:2] == [(0, 12), (1, 0)]


def test_a_name_shows_the_values_of_options():
    bot = playout.bot(lowest, a=np.int64(1), b=(1, 2.5), c=np.array([3]), d=object())
    assert bot.name == "lowest:a=1,b=[1 2.5],c=[3],d=object"


@pytest.mark.parametrize(
    ("spec", "error", "message"),
    [
        ("absent.py:bot", playout.InputError, "cannot read absent.py"),
        ("absent.module:bot", playout.InputError, "no module 'absent.module'"),
        ("broken.py", playout.InputError, "as in broken.py:my_bot"),
        ("broken.py:bot", playout.BotError, "broken.py failed to load: SyntaxError"),
    ],
)
def test_a_bot_that_cannot_be_found(folder, spec, error, message):
    (folder / "broken.py").write_text("def (")
    with pytest.raises(error, match=message):
        playout.simulate("gops", spec)


@pytest.mark.parametrize("workers", [0, 1])
def test_each_run_sees_the_weights_that_a_bot_loads(tmp_path, workers):
    (tmp_path / "net.py").write_text(
        "from pathlib import Path\n"
        "PLACE = int(Path(__file__).with_name('weights').read_text())\n"
        "with Path(__file__).with_name('loads').open('a') as log: log.write('x')\n"
        "def bot(view, legal, rng): return legal[PLACE]\n"
    )
    margins, loads = [], []
    for weights in "0", None, "-1":
        if weights:
            (tmp_path / "weights").write_text(weights)
        bots = f"{tmp_path}/net.py:bot", "match"
        found = playout.compare("gops:prizes=ascending", *bots, games=2, seed=1, workers=workers)
        margins.append(found.margin)
        loads.append((tmp_path / "loads").read_text())
    assert margins[0] == margins[1] == 0 != margins[2]
    assert workers or loads == ["x", "x", "xx"]
