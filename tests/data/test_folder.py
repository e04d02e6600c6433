"""A data set grows, resumes, and is never overwritten or misread."""

import json
import shutil
import warnings
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

import playout
from tests.arena.tools import BOLD, contents, failing, run, start_python, wait_until, write_bot
from tests.data.tools import collected, files_in, rows_of
from tests.helpers import SAMPLES, assert_one_line_error, run_python
from tests.report.tools import command

pytestmark = pytest.mark.usefixtures("small_parts")


def read_directly(folder):
    return pq.read_table(folder / "games"), pq.read_table(folder / "moves")


def assert_refused(folder, words, call):
    before = contents(folder)
    with pytest.raises(playout.InputError, match=words):
        call()
    assert contents(folder) == before


def test_it_grows_by_the_games_that_it_lacks_and_keeps_its_seed(tmp_path):
    out = tmp_path / "data"
    seed = collected(out, 130, seed=None, explore=0.1).seed
    before = {path: path.stat().st_mtime_ns for path in out.glob("*/*.parquet")}
    grown = collected(out, 400, seed=None, explore=0.1)
    assert rows_of(grown) == rows_of(collected(tmp_path / "once", 400, seed=seed, explore=0.1))
    assert read_directly(out) == rows_of(grown)
    assert all(path.stat().st_mtime_ns == then for path, then in before.items())
    assert_refused(out, "400 games already", lambda: collected(out, 399, seed=None, explore=0.1))


@pytest.mark.slow
def test_it_resumes_after_kill_9(tmp_path, monkeypatch):
    monkeypatch.undo()
    out = tmp_path / "data"
    arguments = ["collect", "gops", "--games", 40_000, "--seed", 1, "--out", out]
    program = (
        "from playout._execution import pacer; from playout._run.data import writer;"
        "pacer.MAX_TASK_BYTES = writer.PART_BYTES = 200_000;"
        "from playout.cli import main; main()"
    )
    for parts in 3, 9:
        with start_python("-c", program, *arguments) as process:
            try:
                wait_until(lambda parts=parts: len(files_in(out, "games")) >= parts)
            finally:
                process.kill()
    with pytest.warns(UserWarning, match="of its 40,000 games"):
        assert 0 < playout.load_data(out).games < 40_000
    with warnings.catch_warnings(action="ignore"):  # the kill may have left a file unlisted
        assert command(*arguments).returncode == 0
    collected(tmp_path / "once", 40_000)
    assert read_directly(out) == read_directly(tmp_path / "once")


def test_it_resumes_after_a_full_disk(tmp_path):
    out = tmp_path / "data"
    collected(out, 100)
    full = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000));"
        "from playout.cli import main; main()"
    )
    broken = run_python("-c", full, "collect", "gops", "--games", 2000, "--out", out)
    assert_one_line_error(broken, str(out), "too large")
    games, moves = read_directly(out)
    assert set(games["index"].to_pylist()) == set(moves["index"].to_pylist()) >= set(range(100))
    assert rows_of(collected(out, 2000)) == rows_of(collected(tmp_path / "once", 2000))


def test_a_run_that_will_not_fit_is_refused_after_its_first_part_which_is_kept(tmp_path):
    with pytest.raises(playout.InputError, match=r"games to come need about [\d,.]+ TB"):
        collected(tmp_path, 10**13)
    assert len(files_in(tmp_path, "moves")) == 1
    assert collected(tmp_path, 200).games == 200


def test_a_run_that_just_fits_is_played(tmp_path, monkeypatch):
    monkeypatch.undo()
    collected(tmp_path / "first", 30_000)
    size = sum(map(len, contents(tmp_path / "first").values()))
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=size * 1.1))
    assert collected(tmp_path / "second", 30_000).games == 30_000
    with pytest.raises(playout.InputError, match="has room for"):
        collected(tmp_path / "third", 60_000)


@pytest.mark.parametrize("workers", [0, 1])
def test_a_failing_bot_is_named_and_the_games_before_are_kept(tmp_path, workers):
    out = tmp_path / "data"
    late = "len(legal) == 13 and rng.below(300) == 7"
    bot = write_bot(tmp_path, "bad", failing("1 / 0", when=late))
    with pytest.raises(playout.BotError, match="ZeroDivisionError") as caught:
        collected(out, 5000, [bot, "random"], workers=workers)
    with pytest.warns(UserWarning, match="of its 5,000 games"):
        assert 0 < playout.load_data(out).games <= caught.value.game_index


@pytest.mark.parametrize("kind", ["games", "moves"])
@pytest.mark.parametrize("damage", ["bit", "cut", "empty", "swapped"])
def test_a_damaged_part_is_named_and_left_alone(tmp_path, kind, damage):
    data = collected(tmp_path)
    _, path, other, *_ = files_in(tmp_path, kind)
    good, expected = path.read_bytes(), rows_of(data)
    flipped = good[:60] + bytes([good[60] ^ 1]) + good[61:]
    bad = {"bit": flipped, "cut": good[:-9], "empty": b"", "swapped": other.read_bytes()}
    path.write_bytes(bad[damage])
    assert_refused(tmp_path, path.name, lambda: playout.load_data(tmp_path))
    assert_refused(tmp_path, path.name, lambda: collected(tmp_path, 400))
    if kind == "moves":
        assert_refused(tmp_path, path.name, lambda: list(data.batches()))

    path.unlink()
    assert_refused(tmp_path, "lacks the games", lambda: playout.load_data(tmp_path))
    assert rows_of(collected(tmp_path)) == read_directly(tmp_path) == expected


def test_a_part_that_the_journal_lacks_is_put_aside(tmp_path):
    expected = rows_of(collected(tmp_path))
    journal = tmp_path / "journal.log"
    journal.write_bytes(journal.read_bytes()[:-20])
    last = files_in(tmp_path, "moves")[-1]
    content = last.read_bytes()
    with pytest.warns(UserWarning, match="does not list"):
        collected(tmp_path)
    assert read_directly(tmp_path) == expected
    assert (tmp_path / "unlisted" / "moves" / last.name).read_bytes() == content


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"seed": 2}, "seed"),
        ({"game": "longshot:players=2"}, "game"),
        ({"game": "gops:cards=5"}, "cards"),
        ({"bots": "match"}, "bots"),
        ({"explore": 0.1}, "explore"),
        ({"fields": "pot"}, "fields"),
        ({"moves": False}, "moves"),
        ({"start": playout.load("gops").start(1)}, "no start"),
    ],
)
def test_the_folder_of_another_run_is_refused(tmp_path, change, words):
    collected(tmp_path, 20)
    assert_refused(tmp_path, words, lambda: collected(tmp_path, 40, **change))


def test_a_start_counts_by_its_position_alone(tmp_path):
    first, *others = map(playout.load("gops").start, range(99))
    twin = next(one for one in others if one.view(0) == first.view(0))
    other = next(one for one in others if one.view(0) != first.view(0))
    collected(tmp_path, 20, start=first)
    assert collected(tmp_path, 30, start=twin).games == 30
    assert_refused(tmp_path, "another start", lambda: collected(tmp_path, 40, start=other))


def test_folders_of_other_kinds_are_refused(tmp_path):
    cup, data, mine = tmp_path / "cup", tmp_path / "data", tmp_path / "mine"
    run(["match", "random"], cup, 20)
    collected(data, 20)
    (mine / "games").mkdir(parents=True)
    (mine / "games" / "june.parquet").write_text("mine")
    assert_refused(cup, "holds a tournament", lambda: collected(cup))
    assert_refused(cup, "holds a tournament", lambda: playout.load_data(cup))
    assert_refused(data, "holds a data set", lambda: run(["match", "random"], data))
    with pytest.raises(playout.InputError, match="has games but no setup"):
        collected(mine)
    assert (mine / "games" / "june.parquet").read_text() == "mine"
    assert_refused(tmp_path, "not a data set", lambda: playout.load_data(tmp_path))


@pytest.mark.parametrize(
    ("change", "words"), [({"seed": 2}, "damaged"), ({"format": 3}, "format 3")]
)
def test_an_edited_setup_is_refused(tmp_path, change, words):
    collected(tmp_path, 20)
    path = tmp_path / "setup.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert_refused(tmp_path, words, lambda: playout.load_data(tmp_path))
    assert_refused(tmp_path, words, lambda: collected(tmp_path, 40, seed=None))


def test_a_bot_whose_code_has_changed_is_refused(tmp_path):
    out = tmp_path / "data"
    bot = write_bot(tmp_path, "bold", BOLD)
    collected(out, 20, bot)
    write_bot(tmp_path, "bold", BOLD.replace("7", "10"))
    assert_refused(out, "bold.*other code or options", lambda: collected(out, 40, bot))


@pytest.mark.parametrize("moves", [True, False])
def test_a_bot_whose_weights_have_changed_is_found_out_by_play(tmp_path, moves):
    out, weights = tmp_path / "data", tmp_path / "weights.txt"
    source = f"""
        import pathlib
        def bot(view, legal, rng):
            return legal[int(pathlib.Path({str(weights)!r}).read_text())]
    """
    bots = [write_bot(tmp_path, "reader", source), "random"]
    weights.write_text("0")
    collected(out, 10, bots, moves=moves)
    assert collected(out, 20, bots, moves=moves).games == 20
    weights.write_text("-1")
    assert_refused(out, "reader.*other moves", lambda: collected(out, 40, bots, moves=moves))


def test_a_bot_that_does_not_repeat_itself_goes_on_with_a_warning(tmp_path):
    source = "import random\ndef bot(view, legal, rng): return random.SystemRandom().choice(legal)"
    bot = write_bot(tmp_path, "wild", source)
    collected(tmp_path / "data", 10, bot)
    with pytest.warns(UserWarning, match="does not repeat itself"):
        assert collected(tmp_path / "data", 20, bot).games == 20


def test_two_runs_cannot_write_one_folder(tmp_path):
    def intrude(_):
        with pytest.raises(playout.InputError, match="another collect is running"):
            collected(tmp_path)

    assert collected(tmp_path, 20, progress=intrude).games == 20


def test_the_sample_data_set_opens_and_grows(tmp_path):
    out = shutil.copytree(SAMPLES / "data-set-1", tmp_path / "data")
    stored = playout.load_data(out)
    options = {"bots": ["flat:playouts=4", "greedy"], "explore": 0.1, "fields": ["scores"]}
    options["start"] = playout.replay("gops", "random", seed=1).states()[4]
    assert rows_of(stored) == rows_of(collected(tmp_path / "new", 20, **options))
    assert sum(map(len, stored.batches())) == stored.moves > 0
    assert rows_of(collected(out, 30, **options)) == rows_of(
        collected(tmp_path / "new", 30, **options)
    )
