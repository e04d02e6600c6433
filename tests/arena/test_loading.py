"""A bot's file behaves as when its author imports it, and a worker has the caller's very bot."""

import functools
import importlib
import pickle
import sys
from random import choice

import pytest

import playout
from tests.arena.tools import BOLD, failing, write_bot
from tests.helpers import run_cli, run_python


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Writes a module and imports it, for this test only."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def module(name, source):
        write_bot(tmp_path, name, source)
        names.append(name)
        importlib.invalidate_caches()
        return importlib.import_module(name)

    yield module
    for name in names:
        del sys.modules[name]


def compared(bot, workers):
    return playout.compare("gops", bot, "random", games=100, seed=1, workers=workers)


@functools.cache
def wanted(prize):
    return prize - 1


@pytest.mark.parametrize("workers", [0, 1])
def test_a_file_has_its_own_name_and_reads_the_pickles_of_its_author(tmp_path, workers):
    source = """
        import pickle
        from pathlib import Path

        class Table:
            place = 0

        def bot(view, legal, rng):
            assert __name__ == "pickling_author"
            table = pickle.loads(Path(__file__).with_suffix(".pickle").read_bytes())
            assert type(pickle.loads(pickle.dumps(table))) is Table
            return legal[table.place]
    """
    bot = write_bot(tmp_path, "pickling_author", source)
    saves = "import pickle, pickling_author as a; t = a.Table(); t.place = -1; "
    saves += "pickle.dump(t, open('pickling_author.pickle', 'wb'))"
    assert run_python("-c", saves, cwd=tmp_path).returncode == 0
    assert compared(bot, workers).margin == compared(lambda v, legal, r: legal[-1], 0).margin


@pytest.mark.slow
def test_numbas_cache_serves_both_playout_and_the_authors_import(tmp_path):
    source = """
        import numba, numpy as np

        @numba.njit(cache=True)
        def wanted(prize):
            return np.arange(prize)[-1]

        def bot(view, legal, rng):
            return int(wanted(view.prize))
    """
    bot = write_bot(tmp_path, "mine", source)
    assert run_cli("compare", "gops", bot, "random", "--games", 10).returncode == 0
    uses = "import mine; print(mine.wanted(3), sum(mine.wanted.stats.cache_hits.values()))"
    assert run_python("-c", uses, cwd=tmp_path).stdout == "2 1\n"


def test_a_cached_helper_travels_also_from_the_prompt():
    typed = """
import functools, playout
@functools.lru_cache(maxsize=4)
def wanted(prize):
    return prize - 1

def bot(view, legal, rng):
    return wanted(view.prize)

print(playout.compare("gops", bot, "match", games=20, workers=1).draw_rate)
"""
    finished = run_python("-i", input=typed)
    assert finished.stdout == "1.0\n", finished.stderr
    assert compared(lambda view, legal, rng: wanted(view.prize), 1).margin == (
        compared("match", 0).margin
    )


def test_a_setting_that_the_caller_has_changed_reaches_the_worker(imported):
    knobs = imported("changed_knobs", "ABOVE = 7")
    source = "def bot(view, legal, rng):\n    import changed_knobs\n"
    source += "    return legal[-1] if view.pot > changed_knobs.ABOVE else legal[0]"
    bot = imported("inner_import", source).bot
    before = compared(bot, 0)
    knobs.ABOVE = 3
    assert compared(bot, 1) == compared(bot, 0) != before


def test_a_module_that_cannot_be_sent_is_warned_of_or_refused(imported):
    knobs = imported("locked_knobs", "import threading\nLOCK = threading.Lock()\nABOVE = 7")

    def mine(view, legal, rng):
        return legal[-1] if view.pot > knobs.ABOVE else legal[0]

    with pytest.warns(UserWarning, match="'mine' gets its modules from their files.*lock"):
        assert compared(mine, 1) == compared(mine, 0)
    knobs.ABOVE = 3
    with pytest.raises(playout.InputError, match="'mine' plays differently in a worker"):
        compared(mine, 1)


def test_an_edit_during_a_run_does_not_reach_it(tmp_path):
    bots = {
        "edited": write_bot(tmp_path, "edited", failing("os._exit(1)", "rng.below(400) == 0")),
        "match": "match",
    }
    unedited = playout.tournament("gops", bots, 200, seed=1, workers=1)

    def edit(*_):
        write_bot(tmp_path, "edited", BOLD)

    assert playout.tournament("gops", bots, 200, seed=1, workers=1, progress=edit) == unedited
    assert len(unedited.forfeits) > 2  # each of which had the bot loaded again


def test_the_global_random_is_seeded_in_a_bot_that_was_sent_to_workers():
    def loose(view, legal, rng):
        return choice(legal)

    apart, here = (
        playout.tournament("gops", [loose, "match"], 200, seed=1, workers=n) for n in (2, 0)
    )
    assert apart == here


def test_a_bot_from_a_file_pickles_for_another_process(tmp_path):
    (tmp_path / "bot.pickle").write_bytes(pickle.dumps(playout.bot(write_bot(tmp_path, "b", BOLD))))
    opens = "import pickle, playout; bot = pickle.load(open('bot.pickle', 'rb')); "
    opens += "print(playout.simulate('gops', bot, games=5).games)"
    assert run_python("-c", opens, cwd=tmp_path).stdout == "5\n"


@pytest.mark.parametrize("reading", ["open('weights.txt')", "numpy.loadtxt('weights.txt')"])
def test_a_file_beside_the_bot_that_is_not_found_says_how_to_find_it(tmp_path, reading):
    bot = write_bot(tmp_path, "reads", f"import numpy\n{reading}\n{BOLD}")
    with pytest.raises((playout.BotError, playout.InputError)) as without:
        compared(bot, 0)
    assert "Path(__file__)" not in str(without.value)
    (tmp_path / "weights.txt").write_text("1")
    with pytest.raises(type(without.value), match=r"write Path\(__file__\).parent / 'weights.txt'"):
        compared(bot, 1)
