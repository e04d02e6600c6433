import shutil

import pytest

import playout
from playout._balance import experiments, training
from tests.balance.tools import small_study
from tests.helpers import SAMPLES

TWO = {"cards": [3, 4]}


@pytest.fixture
def work(monkeypatch):
    """The games of the tasks that are done."""
    done = []
    for kind in experiments.ExperimentTask, training.TrainingTask:

        def do(task, *arguments, original=kind.do):
            done.append(task.settings.game.options["cards"])
            return original(task, *arguments)

        monkeypatch.setattr(kind, "do", do)
    return done


@pytest.mark.parametrize("part", [0.05, 0.45, 0.7, 0.97])
def test_it_goes_on_where_it_was_stopped(tmp_path, part, work):
    steps = []
    whole = small_study("gops", TWO, training=3000, progress=lambda *both: steps.append(both))
    assert steps == sorted(steps)
    assert (steps[0][0], steps[-1][0]) == (0, steps[0][1])
    tasks = len(work)

    def stop(done, total):
        if done > part * total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        small_study("gops", TWO, training=3000, out=tmp_path, progress=stop)
    work.clear()
    again = playout.balance("gops", TWO, out=tmp_path, workers=0)
    assert again.to_dict() == whole.to_dict()
    assert len(work) < tasks


def test_only_new_variants_are_played(tmp_path, work):
    small_study("gops", {"cards": [4]}, out=tmp_path)
    work.clear()
    more = small_study("gops", TWO, out=tmp_path)
    assert set(work) == {3}
    work.clear()
    shutil.rmtree(tmp_path / "models")
    assert small_study("gops", TWO, out=tmp_path).to_dict() == more.to_dict()
    assert not work
    assert more.to_dict() == small_study("gops", TWO).to_dict()


def test_a_damaged_line_is_played_again(tmp_path, monkeypatch):
    monkeypatch.setattr("playout._balance.ledger.SECONDS_OF_LINE", -1)
    whole = small_study(out=tmp_path).to_dict()
    journal = tmp_path / "journal.log"
    journal.write_bytes(journal.read_bytes().replace(b'"first":0', b'"first":9', 1))
    for _ in range(2):
        assert small_study(out=tmp_path).to_dict() == whole


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"games": 121}, "games 120, not 121"),
        ({"training": 65}, "training 64, not 65"),
        ({"seed": 4}, "seed 3, not 4"),
        ({"bots": "match"}, "bots"),
        ({"game": "gops:cards=5"}, "cards 4, not 5"),
    ],
)
def test_another_study_is_refused(tmp_path, change, words):
    small_study(out=tmp_path)
    before = (tmp_path / "journal.log").read_bytes()
    with pytest.raises(playout.InputError, match=words):
        small_study(out=tmp_path, **change)
    assert (tmp_path / "journal.log").read_bytes() == before


def test_a_bot_is_known_by_its_play_in_any_variant(tmp_path):
    data = tmp_path / "place.txt"
    source = tmp_path / "bot.py"
    source.write_text(
        f"def bot(view, legal, rng):\n    return legal[int(open({str(data)!r}).read())]\n"
    )

    def run(cards):
        return small_study("gops", {"cards": cards}, bots=f"{source}:bot", out=tmp_path / "out")

    data.write_text("0")
    run([3])
    run([4])
    data.write_text("-1")
    with pytest.raises(playout.InputError, match="changed since"):
        run([5])


def test_a_folder_of_format_1(tmp_path, work):
    out = shutil.copytree(SAMPLES / "study-1", tmp_path / "out")
    study = playout.balance("gops", {"cards": [3]}, out=out, workers=0)
    assert not work
    seats = [row["value"] for row in study.table() if row["measure"] == "seat"]
    assert seats[:2] == pytest.approx(playout.simulate("gops:cards=3", games=120, seed=3).win_share)
    assert len(playout.balance("gops", TWO, out=out, workers=0).variants) == 2
