"""What guards one command's `out` guards that of every command."""

import errno
import json
import os
import pickle
import shutil
from pathlib import Path

import pytest

import playout
from tests.arena.tools import contents
from tests.helpers import SAMPLES
from tests.runs.tools import GAME, SOURCE, WITH_A_FOLDER, call, told_apart, write_mine

pytestmark = pytest.mark.filterwarnings("error")
each_command = pytest.mark.parametrize("command", WITH_A_FOLDER)
each_writer = pytest.mark.parametrize(
    "command", ["tournament", "compare", "collect", "tune", "train"]
)


def write(command, **options):
    if command == "train":
        return playout.train("gops:cards=3", 10, **{"seed": 1} | options)
    return call(command, **options)


def assert_refused(words, command, **options):
    before = contents(Path()), set(Path().rglob("*"))
    with pytest.raises(playout.InputError, match=words):
        write(command, **options)
    assert (contents(Path()), set(Path().rglob("*"))) == before


@each_command
def test_a_finished_folder_opens_for_the_same_bot_alone(command):
    first = call(command, out="run")
    assert call(command, out="run", seed=None) == first
    write_mine(weights=-3)
    assert_refused(r"'mine.py:bot.*' changed .*other moves", command, out="run")
    write_mine()
    Path("mine.py").write_text(SOURCE + "EDITED = True\n")
    assert_refused("other code or options", command, out="run")


@pytest.mark.parametrize("command", ["collect-scores", "collect-from-a-position", "tune"])
def test_workers_know_the_bot_as_this_process_does(command):
    first = call(command, out="run")
    assert call(command, out="run", workers=1) == first
    write_mine(weights=-3)
    assert_refused("other moves", command, out="run", workers=1)


@pytest.mark.parametrize("command", ["collect", "collect-scores", "tune"])
def test_a_bot_that_does_not_repeat_itself_goes_on_with_a_warning(command):
    Path("mine.py").write_text("import os\n" + SOURCE.replace("rng.below(2)", "os.urandom(1)[0]"))
    with pytest.warns(UserWarning, match="does not repeat itself"):
        [call(command, out="run") for _ in range(2)]


@pytest.mark.parametrize("command", ["compare", "collect", "tune"])
def test_a_bot_that_failed_before_it_played_may_be_mended(command):
    Path("mine.py").write_text("import nothing_of_the_kind")
    with pytest.raises(playout.BotError):
        call(command, out="run")
    write_mine()
    assert call(command, out="run") == call(command, out="other")


@pytest.mark.parametrize("command", ["compare", "collect", "tune"])
def test_a_bot_that_no_longer_loads_does_not_pass_for_the_same(command):
    Path("mine.py").write_text(SOURCE + "WEIGHTS.stat()")
    call(command, out="run")
    Path("weights.txt").unlink()
    with pytest.raises(playout.BotError, match="failed to load: FileNotFoundError"):
        call(command, out="run", workers=1)


STORED = sorted((SAMPLES / "folders").glob("*-[0-9]"))


@pytest.mark.parametrize("sample", STORED, ids=lambda path: path.name)
def test_a_stored_folder_of_any_format_knows_its_bot(sample):
    command = sample.name.rpartition("-")[0]
    shutil.copytree(sample, "run")
    write_mine(weights=-3)
    assert_refused("other moves", command, out="run")
    write_mine()
    found = call(command, out="run")
    assert found == call(command, out="run")
    if command == "tune":  # a new run draws other candidates; this is what release 2 answered
        assert found["tuned"] == {"scale": 0.7744}
    else:
        assert found == call(command, out="new")


@pytest.mark.parametrize("command", ["tournament", "compare", "collect", "tune"])
def test_todays_format_has_a_sample(command):
    call(command, out="run")
    version = json.loads(Path("run/setup.json").read_text())["format"]
    assert SAMPLES / "folders" / f"{command}-{version}" in STORED


@each_writer
@pytest.mark.parametrize("out", ["", " "])
def test_an_empty_out_is_refused(command, out):
    assert_refused("out is empty", command, out=out)


@each_writer
def test_a_file_of_the_users_is_not_written_over(command):
    assert_refused(r"mine\.py", command, out="mine.py")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("tune", "journal.log"),
        ("tune", "setup.json"),
        ("compare", "output/match.txt"),
        ("tournament", "games.parquet"),
    ],
)
def test_nor_is_one_in_the_folder(command, name):
    Path("run", name).parent.mkdir(parents=True)
    Path("run", name).write_text("{}")
    Path("run/.lock").write_text("mine too")
    assert_refused(name, command, out="run")


@each_writer
def test_a_refused_run_leaves_no_folder(command):
    assert_refused("seed", command, out="new/run", seed=-1)


def without_locks(*_):
    raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))


@each_writer
@pytest.mark.parametrize("has_locks", [True, False])
def test_a_second_run_is_refused_also_by_another_path(command, has_locks, monkeypatch):
    if not has_locks:
        monkeypatch.setattr("fcntl.flock", without_locks)
    Path("link").symlink_to("run")
    refusals = []

    def intrude(*_):
        with pytest.raises(playout.InputError, match=r"another .* is (running|writing)") as caught:
            write(command, out="link", seed=2)
        refusals.append(caught)

    assert write(command, out="run", progress=intrude) == write(command, out="run")
    assert refusals
    assert list(Path().rglob(".*")) == []


@each_writer
def test_out_stays_where_it_was_when_the_directory_changes(command, home):
    (elsewhere := home / "elsewhere").mkdir()
    found = write(command, out="run", progress=lambda *_: os.chdir(elsewhere))
    os.chdir(home)
    assert list(elsewhere.iterdir()) == []
    assert found == write(command, out="run")


def test_an_edited_setup_is_refused_whatever_it_says():
    def play():
        bots = ["match", "random", "greedy", "flat:playouts=1"]
        return playout.tournament("gops:players=3", bots, 6, tables="mixed", out="run")

    play()
    setup = json.loads(Path("run/setup.json").read_text())
    Path("run/setup.json").write_text(json.dumps(setup | {"meetings": 2}))
    with pytest.raises(playout.InputError, match="is damaged"):
        play()


def test_a_data_set_gives_its_own_rows_or_none():
    data = playout.collect(GAME, "greedy", 50, "run", seed=1)
    rows, sent = data.game_rows.to_table(), pickle.dumps([data, data.batches(64)])
    playout.collect(GAME, "greedy", 80, "run")
    assert pickle.loads(sent)[0].game_rows.to_table() == data.game_rows.to_table() == rows
    shutil.rmtree("run")
    playout.collect(GAME, "random", 50, "run", seed=1)
    for read in lambda: data.game_rows, lambda: data.move_rows, lambda: pickle.loads(sent):
        with pytest.raises(playout.InputError, match="no longer has the games"):
            read()
    for read in lambda: data.record(0), data.batches:
        with pytest.raises(playout.InputError, match="is damaged"):
            read()


def test_bots_that_a_hash_tells_apart_keep_the_names_that_their_folder_has():
    shutil.copytree(SAMPLES / "folders/told-apart", "run")
    stored, journal = playout.load_tournament("run"), Path("run/journal.log").read_bytes()
    assert told_apart(out="run") == stored
    assert Path("run/journal.log").read_bytes() == journal


def test_a_refusal_names_the_files_that_options_name():
    Path("reader.py").write_text("def bot(view, legal, rng, table): return legal[0]")
    playout.collect(GAME, "reader.py:bot:table=weights.txt", 4, "run")
    write_mine(weights=2)
    with pytest.raises(playout.InputError, match=r"counts too: weights\.txt"):
        playout.collect(GAME, "reader.py:bot:table=weights.txt", 4, "run")


def test_a_tournament_says_so_if_a_bot_that_has_played_no_longer_loads():
    Path("mine.py").write_text(SOURCE + "WEIGHTS.stat()")
    call("tournament", out="run")
    Path("weights.txt").unlink()
    with pytest.warns(UserWarning, match="hash alone: it could not be tried"):
        call("tournament", out="run", workers=1)
