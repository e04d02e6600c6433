"""Journals: broken runs, longer runs, and runs that must not continue."""

import json
import random
import shutil

import pyarrow.parquet as pq
import pytest

import playout
from playout._bots.hashing import hash_of
from playout._execution.play.scripts import SAMPLE_SIZE
from tests.arena.tools import (
    BOLD,
    bold,
    contents,
    failing,
    jobs_in,
    run,
    start_python,
    wait_until,
    write_bot,
)
from tests.helpers import SAMPLES, run_cli, run_python

COUNTING = """
import playout

@playout.batched
def bot(views, mask, rng):
    if mask.sum(axis=1).max() == 1:
        with open(__file__ + ".games", "a") as file:
            file.write("." * len(views))
    return rng.choice(mask)
"""


def test_only_what_is_new_is_played(tmp_path):
    bots = {"mine": write_bot(tmp_path, "mine", COUNTING), "match": "match"}
    out, note = tmp_path / "run", tmp_path / "mine.py.games"

    def games_played(games, **options):
        note.write_text("")
        found = run(bots, out, games, **options)
        played = len(note.read_text())
        assert found == run(bots, None, games)
        return played

    # Beyond the games themselves, there are a trial, up to two highlights for each bot, and the
    # games that it is given again.
    assert 200 < games_played(200) <= 206 + SAMPLE_SIZE
    assert 32 <= games_played(200, seed=None) <= SAMPLE_SIZE
    assert 2800 < games_played(3000) <= 2804 + SAMPLE_SIZE
    bots["other"] = write_bot(tmp_path, "other", BOLD)
    assert 3000 < games_played(3000) <= 3006 + SAMPLE_SIZE
    write_bot(tmp_path, "other", BOLD.replace("7", "8"))
    assert 3000 < games_played(3000, replace="other") <= 3006 + SAMPLE_SIZE
    del bots["other"]
    assert games_played(3000) <= SAMPLE_SIZE


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"seed": 2}, "seed 1, not 2"),
        ({"game": "gops:ties=discard"}, "ties 'carry', not 'discard'"),
        ({"per_game": True}, "per_game False, not True"),
        ({"games": 100}, "ask for 200 or more"),
        ({"bots": {"a": "random", "b": "random"}}, "'a' changed"),
    ],
)
def test_another_run_is_refused_by_name_and_nothing_is_lost(tmp_path, change, words):
    arguments = {"bots": {"a": "match", "b": "random"}, "out": tmp_path}
    run(**arguments)
    before = contents(tmp_path)
    with pytest.raises(playout.InputError, match=words):
        run(**arguments | change)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("edited", ["mine", "knobs"])
def test_an_edit_of_a_bots_file_or_of_what_it_imports_is_refused(tmp_path, edited):
    sources = {"mine": "import knobs\n" + BOLD.replace("7", "knobs.POT"), "knobs": "POT = 7\n"}
    for name, source in sources.items():
        write_bot(tmp_path / "here", name, source)
    first = run({"mine": f"{tmp_path}/here/mine.py:bot", "match": "match"}, tmp_path / "here/run")
    moved = (tmp_path / "here").rename(tmp_path / "there")
    bots = {"mine": f"{moved}/mine.py:bot", "match": "match"}
    assert run(bots, moved / "run") == first
    write_bot(moved, edited, sources[edited] + "POT = 8\n")
    with pytest.raises(playout.InputError, match=r"'mine' changed.*--replace"):
        run(bots, moved / "run")


def test_a_bot_that_was_set_aside_before_it_played_may_be_mended(tmp_path):
    for source in ("import nothing_of_the_kind", failing("1 / 0", "True"), BOLD):
        found = run({"mine": write_bot(tmp_path, "mine", source), "b": "match"}, tmp_path / "run")
        assert bool(found.set_aside) == (source != BOLD)


NOTEBOOK = """
import dataclasses, functools, numpy as np, playout
from random import choice
from playout._bots.hashing import hash_of

WEIGHTS = np.arange(13.0)
WORDS = {"alpha", "beta", "gamma", "delta"}
advisor = playout.bot("match")
pot = object(), id(WORDS)

@functools.cache
def helper(n):
    return n + 1 if n else helper(1)

@dataclasses.dataclass
class Bot:
    greed: float = 0.5
    def __call__(self, view, legal, rng):
        return helper(view.pot), WEIGHTS, WORDS, advisor, choice, "x" in {"y", "z", "w"}

print(hash_of(Bot(0.25).__call__))
"""


def test_the_hash_of_an_object_follows_its_code_and_data_but_not_the_process(capsys):
    printed = {run_python("-c", NOTEBOOK, env={"PYTHONHASHSEED": seed}).stdout for seed in "12"}
    assert len(printed) == 1
    assert len(printed.pop()) == 65
    edits = [("", ""), ("13.0", "14.0"), ("beta", "b"), ("n + 1", "n + 2"), ("0.25", "0.3")]
    edits += [("match", "random"), ("view.pot", "view.prize"), ("\n\n", "\n\n# moved\n")]
    for before, after in edits:
        exec(NOTEBOOK.replace(before, after), {"__name__": "__main__"})
    first, *changed, moved = capsys.readouterr().out.split()
    assert first == moved
    assert len({first, *changed}) == 7
    assert hash_of(playout.batched(bold)) != hash_of(bold)


def test_a_second_run_in_the_same_folder_is_refused(tmp_path):
    refusals = []

    def intrude(done, total):
        with pytest.raises(playout.InputError, match="another tournament is running") as caught:
            run(["match", "random"], tmp_path)
        refusals.append(caught)

    assert run(["match", "random"], tmp_path, progress=intrude) == run(
        ["match", "random"], tmp_path
    )
    assert refusals


def test_a_folder_of_other_files_is_not_overwritten(tmp_path):
    (tmp_path / "results.json").write_text("mine")
    with pytest.raises(playout.InputError, match=r"results\.json"):
        run(["match", "random"], tmp_path)


def test_a_journal_that_is_cut_or_damaged_anywhere_resumes_to_the_same_results(tmp_path):
    bots = {"bad": write_bot(tmp_path, "bad", failing("1 / 0")), "a": "match", "b": "random"}
    whole = run(bots, tmp_path / "whole", 100, per_game=True)
    rng = random.Random(1)
    for attempt in range(12):
        out = shutil.copytree(tmp_path / "whole", tmp_path / str(attempt))
        data = (out / "journal.log").read_bytes()
        at = rng.randrange(len(data))
        damaged = [data[:at], data[:at] + b"\0" + data[at + 1 :], data + data[:at]][attempt % 3]
        (out / "journal.log").write_bytes(damaged)
        rng.choice(sorted((out / "parts").iterdir())).unlink()
        for _ in range(2):
            assert run(bots, out, 100, per_game=True) == whole
        assert pq.read_table(out / "games.parquet") == pq.read_table(whole.games_file)


def tournament_file(folder, games):
    write_bot(folder, "bold", BOLD)
    write_bot(folder, "bad", failing("1 / 0"))
    path = folder / "cup.toml"
    path.write_text(f'game="gops"\nbots=["*.py:bot", "match"]\ngames={games}\nseed=1\nworkers=2')
    return path, run([f"{folder}/*.py:bot", "match"], games=games)


@pytest.mark.slow
def test_a_run_that_is_killed_again_and_again_ends_like_an_unbroken_one(tmp_path):
    path, unbroken = tournament_file(tmp_path, 30_000)
    out = tmp_path / "run"
    for jobs in (1, 8, 16, 24):
        with start_python("-m", "playout", "tournament", path, "--out", out) as process:
            try:
                wait_until(lambda jobs=jobs: jobs_in(out) >= jobs)
            finally:
                process.kill()
    assert not (out / "results.json").exists()
    assert run_cli("tournament", path, "--out", out).returncode == 0
    assert playout.load_tournament(out) == unbroken


def test_a_run_resumes_after_a_full_disk(tmp_path):
    path, unbroken = tournament_file(tmp_path, 600)
    arguments = ["tournament", path, "--out", tmp_path / "run", "--workers", 0]
    full = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000));"
        "from playout.cli import main; main()"
    )
    broken = run_python("-c", full, *arguments)
    assert (broken.returncode, len(broken.stderr.splitlines())) == (2, 1)
    assert "journal.log" in broken.stderr
    assert jobs_in(tmp_path / "run") > 0
    assert run_cli(*arguments).returncode == 0
    assert playout.load_tournament(tmp_path / "run") == unbroken


@pytest.mark.parametrize("sample", ["tournament-1", "tournament-2"])
def test_the_sample_folder_opens_and_resumes(tmp_path, sample):
    out = shutil.copytree(SAMPLES / sample, tmp_path / "run")
    stored, rows = playout.load_tournament(out), pq.read_table(out / "games.parquet")
    journal = (out / "journal.log").read_bytes()
    assert stored == run(["match", "random"], out, 100, per_game=True)
    assert (out / "journal.log").read_bytes() == journal
    assert run(["match", "random"], out, 300, per_game=True) == run(["match", "random"], None, 300)
    assert pq.read_table(out / "games.parquet")[:100] == rows
    assert rows.schema.metadata[b"playout_format"] == b"1"


def test_a_folder_from_before_the_game_gained_an_option_resumes(tmp_path):
    out = shutil.copytree(SAMPLES / "tournament-1", tmp_path / "run")
    setup = json.loads((out / "setup.json").read_text())
    del setup["options"]["ties"]
    (out / "setup.json").write_text(json.dumps(setup))
    assert playout.load_tournament(out) == run(["match", "random"], out, 100, per_game=True)


@pytest.mark.parametrize("sample", [None, "tournament-1", "tournament-2"])
def test_a_damaged_part_is_played_again(tmp_path, sample):
    def rows():
        return pq.read_table(run(["match", "random"], out, 100, per_game=True).games_file)

    pristine = tmp_path / "pristine"
    out = shutil.copytree(SAMPLES / sample, pristine) if sample else pristine
    good = rows()
    part = max((out / "parts").iterdir(), key=lambda path: path.stat().st_size)
    data = part.read_bytes()
    flips = [
        data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :]
        for at in range(0, len(data), len(data) // 25)
    ]
    for number, damaged in enumerate([b"", bytes(len(data)), data[:-9], *flips]):
        out = shutil.copytree(pristine, tmp_path / str(number))
        (out / "parts" / part.name).write_bytes(damaged)
        assert rows() == good
        assert jobs_in(out) > jobs_in(pristine) or (sample == "tournament-1" and number > 2)


@pytest.mark.parametrize("sample", [None, "tournament-2"])
def test_a_damaged_seed_does_not_mix_the_games_of_two(tmp_path, sample):
    if sample:
        shutil.copytree(SAMPLES / sample, tmp_path, dirs_exist_ok=True)
    else:
        run(["match", "random"], tmp_path, 100)
    setup = json.loads((tmp_path / "setup.json").read_text())
    (tmp_path / "setup.json").write_text(json.dumps(setup | {"seed": 3}))
    with pytest.raises(playout.InputError, match=r"setup\.json is damaged"):
        run(["match", "random"], tmp_path, seed=None)
