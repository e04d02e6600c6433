import copy
import fcntl
import os
import pickle
import random
import re
import struct
import time
from types import SimpleNamespace

import numpy as np
import pytest

import playout
from playout import InputError
from playout.gops import Solution, _native, _resources, load_solution, solve
from tests.helpers import SAMPLES
from tests.solver.positions import views_of_play

SAMPLE = SAMPLES / "gops-4-cards.v1.solution"
HEADER = 56
VIEWS = list(views_of_play("gops:cards=4", 4))


def ask_everything(solution):
    return [(solution.value(view), solution.policy(view).tolist()) for view in VIEWS]


def with_checksum(header):
    """The header with the checksum that format 1 gives to its first 48 bytes."""

    def mix(total, word):
        product = (total ^ word) * 0x9E3779B97F4A7C15 % 2**64
        return (product << 29 | product >> 35) % 2**64

    sums, result = [1, 2, 3, 4], 0
    for word in struct.unpack_from("<6Q", header):
        sums = [*sums[1:], mix(sums[0], word)]
    for total in sums:
        result = mix(result, total)
    return bytes(header[:48]) + struct.pack("<Q", result)


def test_the_sample_opens_and_is_what_a_solve_writes(tmp_path):
    sample, fresh = load_solution(SAMPLE), solve("gops:cards=4")
    assert (sample.game, sample.objective) == (playout.load("gops:cards=4"), "points")
    assert ask_everything(sample) == ask_everything(fresh)
    fresh.save(tmp_path / "saved")
    solve("gops:cards=4", out=tmp_path / "written")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [SAMPLE.read_bytes()] * 2


def test_an_endgame_is_saved(tmp_path):
    view = list(views_of_play("gops:ties=discard,prizes=ascending", 1))[10]
    solution = solve(view, "win")
    solution.save(tmp_path / "end")
    loaded = load_solution(tmp_path / "end")
    assert (repr(loaded), loaded.value(view)) == (repr(solution), solution.value(view))


def test_saving_over_a_file_that_is_in_use(tmp_path):
    first = solve("gops:cards=4", out=tmp_path / "file")
    first.save(tmp_path / "file")
    solve("gops:cards=2").save(tmp_path / "file")
    assert ask_everything(first) == ask_everything(load_solution(SAMPLE))


def overwrite(path, data):
    """In place, and with the time of the last change kept."""
    before = path.stat()
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def as_if_large(path, verify=True):
    return Solution(_native.load(path, verify, 0), path)


MISHAPS = {
    "cut short": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: overwrite(path, bytes(path.stat().st_size)),
    "deleted": lambda path: path.unlink(),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_solution_outlives_its_file(tmp_path, mishap):
    path = tmp_path / "file"
    solutions = [solve("gops:cards=4", out=path), load_solution(path)]
    solutions.append(load_solution(path, verify=False))
    MISHAPS[mishap](path)
    for solution in [*solutions, copy.deepcopy(solutions[0])]:
        assert ask_everything(solution) == ask_everything(load_solution(SAMPLE))
        solution.save(tmp_path / "copy")
        assert (tmp_path / "copy").read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize("verify", [True, False])
def test_a_large_solution_answers_from_its_file_even_once_it_is_deleted(tmp_path, verify):
    whole = solve("gops:cards=9", out=tmp_path / "file")  # whose last layers have several pieces
    large, stored = as_if_large(tmp_path / "file", verify), (tmp_path / "file").read_bytes()
    (tmp_path / "file").unlink()
    for view in views_of_play("gops:cards=9", 5):
        assert large.value(view) == whole.value(view)
    large.save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == stored


@pytest.mark.parametrize(("mishap", "verify"), [("overwritten", True), ("cut short", False)])
def test_a_large_solution_refuses_a_file_that_has_changed(tmp_path, mishap, verify):
    solve("gops:cards=4", out=tmp_path / "file")
    large = as_if_large(tmp_path / "file", verify)
    MISHAPS[mishap](tmp_path / "file")
    for use in (ask_everything, lambda solution: solution.save(tmp_path / "copy")):
        with pytest.raises(InputError, match="file has changed since it was opened"):
            use(large)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_pickle_does_not_open_another_solution(tmp_path):
    pickled = pickle.dumps(solve("gops:cards=4", out=tmp_path / "file"))
    assert pickle.loads(pickled).objective == "points"
    solve("gops:cards=4", "win").save(tmp_path / "file")
    with pytest.raises(InputError, match="no longer holds"):
        pickle.loads(pickled)


def test_nash_plays_the_file_as_it_is_now(tmp_path):
    path, game = tmp_path / "file", "gops:cards=4"
    solve(game, out=path)
    nash, good = playout.bot(f"nash:solution={path}"), path.read_bytes()
    uses = [
        lambda: playout.simulate(game, nash, games=1),
        lambda: nash(VIEWS[0], VIEWS[0].legal, playout.Rng(1)),
        lambda: playout.advise(VIEWS[0], nash),
    ]
    for use in uses:
        for pause in (0, 0.1):  # a file that was written just now is not cached
            overwrite(path, good)
            time.sleep(pause)
            use()
            overwrite(path, good[:-20] + bytes([good[-20] ^ 1]) + good[-19:])
            with pytest.raises(InputError, match="damaged"):
                use()


@pytest.mark.early
def test_a_solve_notices_that_its_unfinished_file_was_emptied(tmp_path):
    def empty(done, total):
        if total / 2 < done < total:
            (tmp_path / "file.partial").write_bytes(b"")

    with pytest.raises(InputError, match="damaged"):
        solve("gops:cards=10", out=tmp_path / "file", threads=1, progress=empty)
    assert not (tmp_path / "file").exists()


def test_any_changed_byte_or_length_is_refused(tmp_path):
    good, rng, path = SAMPLE.read_bytes(), random.Random(1), tmp_path / "damaged"
    damaged = [good + b"\0"]
    for at in range(len(good)):
        changed = bytes([good[at] ^ 1 << rng.randrange(8)])
        damaged += [good[:at], good[:at] + changed + good[at + 1 :]]
    for data in damaged:
        path.unlink(missing_ok=True)  # some file systems flush a file that is overwritten
        path.write_bytes(data)
        with pytest.raises(InputError, match=re.escape(str(path))):
            load_solution(path)
        with pytest.raises(InputError, match=re.escape(str(path))):
            as_if_large(path)


def test_forged_headers_and_unchecked_values_crash_nothing(tmp_path):
    good, rng, path = SAMPLE.read_bytes(), random.Random(2), tmp_path / "forged"
    assert with_checksum(good) == good[:HEADER]
    answered = 0
    for _ in range(600):
        data = bytearray(good)
        for _ in range(rng.randrange(3)):
            data[rng.randrange(16, 48)] = rng.choice([0, 1, 2, 3, 5, 7, 14, 128, 255])
        for _ in range(rng.randrange(4)):
            value = rng.choice([np.nan, np.inf, -1e308, 1e-320, 7.0])
            struct.pack_into("<d", data, rng.randrange(HEADER, len(data), 8), value)
        path.unlink(missing_ok=True)  # some file systems flush a file that is overwritten
        path.write_bytes(with_checksum(data) + data[HEADER:])
        try:
            answers = ask_everything(load_solution(path, verify=False))
        except InputError:
            continue
        answered += 1
        assert [sum(policy) for _, policy in answers] == pytest.approx([1] * len(VIEWS))
    assert 20 < answered < 500


@pytest.mark.parametrize(
    ("at", "words"), [(16, "format version 2"), (20, "version 2 of the rules")]
)
def test_other_versions(tmp_path, at, words):
    data = bytearray(SAMPLE.read_bytes())
    data[at] = 2
    (tmp_path / "new").write_bytes(with_checksum(data) + data[HEADER:])
    with pytest.raises(InputError, match=words):
        load_solution(tmp_path / "new")


def test_paths_that_hold_no_solution(tmp_path):
    for path in (tmp_path, tmp_path / "missing", __file__):
        with pytest.raises(InputError, match=re.escape(str(path))):
            load_solution(path)
    for path in (tmp_path, tmp_path / "missing" / "file"):
        with pytest.raises(InputError, match="folder"):
            solve("gops:cards=2", out=path)


def test_a_solve_goes_on_from_any_remnant(tmp_path):
    good, rng, path = SAMPLE.read_bytes(), random.Random(3), tmp_path / "file"
    for length in [0, HEADER, len(good), *rng.sample(range(HEADER, len(good)), 12)]:
        remnant = bytearray(good[:length])
        if length > HEADER and rng.random() < 0.5:
            remnant[rng.randrange(HEADER, length)] ^= 1
        (tmp_path / "file.partial").write_bytes(remnant)
        solve("gops:cards=4", out=path)
        assert [file.read_bytes() for file in tmp_path.iterdir()] == [good]
        path.unlink()


@pytest.mark.early
def test_finished_layers_are_not_solved_again(tmp_path):
    path, partial = tmp_path / "file", tmp_path / "file.partial"
    reports = []

    def stop_past_half(done, total):
        if total / 2 < done < total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve("gops:cards=10", out=path, threads=1, progress=stop_past_half)
    assert partial.stat().st_size > 1e6
    with pytest.raises(InputError, match="unfinished"):
        load_solution(path)
    solve("gops:cards=10", out=path, progress=lambda done, total: reports.append(done / total))
    assert reports == sorted(reports)
    assert min(report for report in reports if report > 0) > 0.25
    assert reports[-1] == 1
    assert load_solution(path).opening.sum(1) == pytest.approx([1] * 10)


@pytest.mark.parametrize("name", ["file", "file.partial"])
@pytest.mark.parametrize("content", [SAMPLE.read_bytes(), b"my notes"], ids=["solution", "notes"])
def test_a_solve_overwrites_nothing(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=r"another game|not a GOPS solution"):
        solve("gops:cards=4,ties=discard", out=tmp_path / "file")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


def test_a_finished_file_is_opened():
    assert ask_everything(solve("gops:cards=4", out=SAMPLE)) == ask_everything(
        solve("gops:cards=4")
    )


def test_two_solves_cannot_share_a_file(tmp_path):
    with (tmp_path / "file.partial").open("w") as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        with pytest.raises(InputError, match="another solve"):
            solve("gops:cards=4", out=tmp_path / "file")


def test_what_will_not_fit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(_resources, "free_memory", lambda: 6 * 10**9)
    with pytest.raises(InputError, match=r"8\.1 GB of memory, and 6\.0 GB.*--out.*5\.4 GB"):
        solve("gops")
    monkeypatch.setattr(_resources.shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(InputError, match=r"more of disk, and 1\.0 kB is free"):
        solve("gops:cards=6", out=tmp_path / "file")
    assert not list(tmp_path.iterdir())
