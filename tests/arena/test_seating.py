"""Who sits where unless the user says, and in folders that were begun otherwise."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest

import playout
from playout._execution.play.seatings import duel, filler_of
from playout._storage.journal import Journal
from tests.arena.tools import bold, contents, jobs_in, run
from tests.helpers import SAMPLES
from tests.report.tools import Page, command

THREE = "gops:players=3"
SMALL = f"{THREE},cards=5"
FIELD = ["match", "random", "greedy"]
SAID = "random fills the other seats"


def broken(view, legal, rng):
    return 99


def tired(view, legal, rng):  # its trial has only `random` for company
    return 99 if view.round == 1 and (view.hands[1:, 12] == 0).any() else legal[0]


def highest(view, legal, rng):
    return legal[-1]


def copy_of(sample, tmp_path):
    return shutil.copytree(SAMPLES / sample, tmp_path / "run")


def test_only_seats_that_move_at_once_get_a_filler():
    specs = THREE, "gops", "longshot:players=3", "copenhagen:players=4"
    assert [filler_of(playout.load(spec)) for spec in specs] == ["random", None, None, None]


@pytest.mark.parametrize("seats", range(3, 9))
def test_beside_a_filler_each_bot_has_one_seat_and_each_equally_often(seats):
    game = playout.load("longshot", players=seats)
    rows = duel(game, "random").sides_by_seat
    assert {tuple(sorted(row)) for row in rows} == {(0, 1, *[2] * (seats - 2))}
    assert set(Counter((side, row.index(side)) for row in rows for side in (0, 1)).values()) == {2}


def test_a_comparison_is_that_of_a_table_without_copies():
    assert playout.compare(THREE, "greedy", "random", seed=1).winner == "first"
    assert playout.compare(THREE, "greedy", "random", at_least=0.3, seed=1).passed
    assert playout.compare(THREE, "match", "match", games=60).win_share == 0.5
    found = playout.compare(THREE, "match", "greedy", games="60k", seed=1)
    table = playout.simulate(THREE, ["match", "greedy", "random"], "600k", seed=2)
    assert found.gain == pytest.approx(table.win_share[0] - table.win_share[1], abs=0.015)
    assert found.margin == pytest.approx(table.mean_score[0] - table.mean_score[1], abs=0.5)
    assert (found.filler, found.against, found.problems) == ("random", (), ((), ()))


def test_a_pairing_is_that_comparison_wherever_it_is_played():
    found = run({"bold": bold, "random": "random"}, games=120, game=THREE, workers=1)
    assert (found.tables, {one.bot for one in found.highlights}) == ("pairs", {"bold", "random"})
    assert {tuple(sorted(one.record.bots)) for one in found.highlights} == {
        ("bold", "random", "random (filler)")
    }
    alone = playout.compare(THREE, "random", bold, games=120, seed=1, workers=0)
    assert found.pairing("random", alone.bots[1]) == alone


def test_the_intervals_beside_a_filler_hold_the_truth():
    def figures(found):
        match = next(one for one in found.standings if one.bot == "match")
        pairing = found.pairing("match", "greedy")
        return [
            (match.win_share, *match.win_share_interval),
            (match.rating, *match.rating_interval),
            (pairing.win_share, *pairing.interval),
        ]

    truth = np.array(figures(run(FIELD, games="3M", game=SMALL, tables="pairs")))[:, 0]
    runs = [figures(run(FIELD, None, 12_000, SMALL, tables="pairs", seed=n)) for n in range(2, 32)]
    found, low, high = np.transpose(runs, (2, 0, 1))
    assert ((low <= truth) & (truth <= high)).mean() >= 0.88  # 95 %, less two errors
    assert (high - low).mean(axis=0) == pytest.approx(3.92 * found.std(axis=0), rel=0.35)


@pytest.mark.parametrize("game", [THREE, "copenhagen:players=3"])
def test_tables_are_mixed_if_there_are_enough_bots(game):
    bots = {"a": "greedy", "b": "random", "c": "random"}
    assert run(bots, games=18, game=game) == run(bots, games=18, game=game, tables="mixed")
    assert run(["greedy", "random"], games=6, game=game).tables == "pairs"


@pytest.mark.filterwarnings("ignore:bot .* forfeited")
@pytest.mark.parametrize("failing", [broken, tired])
def test_bots_that_are_too_few_for_a_mixed_table_play_in_pairs(tmp_path, failing):
    sound = {"high": highest, "match": "match"}
    options = {"game": THREE, "per_game": True}
    expected = run(sound, tmp_path / "two", 60, **options)
    for _ in "begun", "resumed":
        found = run(sound | {"third": failing}, tmp_path / "run", 60, **options)
        assert (found.standings, list(found.set_aside)) == (expected.standings, ["third"])
        assert ("trial" in found.set_aside["third"]) == (failing is broken)
        assert found.games_file.read_bytes() == expected.games_file.read_bytes()
    assert playout.load_tournament(tmp_path / "run") == found
    assert run(sound, tmp_path / "run", 60, **options) == expected
    mended = sound | {"third": bold}
    found = run(mended, tmp_path / "run", 60, replace="third", **options)
    assert found == run(mended, None, 60, THREE)
    assert found == run(mended, tmp_path / "run", 60, tables="mixed", **options)


def test_a_folder_that_began_with_few_bots_keeps_its_pairs(tmp_path):
    folder = copy_of("filled-tournament-3", tmp_path)
    assert playout.load_tournament(folder) == run(FIELD[:2], None, 12, SMALL)
    jobs = jobs_in(folder)
    assert run(FIELD, folder, 12, SMALL) == run(FIELD, None, 12, SMALL, tables="pairs")
    assert jobs_in(folder) == jobs + 2


def test_an_older_tournament_keeps_its_copies(tmp_path):
    stored = playout.load_tournament(folder := copy_of("copies-tournament-2", tmp_path))
    jobs = jobs_in(folder)
    assert run(FIELD, folder, 12, SMALL) == stored
    assert (stored.tables, stored.filler, jobs_in(folder)) == ("pairs", None, jobs)
    with pytest.warns(UserWarning, match="its copies always score alike"):
        found = run(FIELD, folder, 120, SMALL)
    assert {len(set(one.record.bots)) for one in found.highlights} == {2}


def test_an_older_comparison_keeps_its_copies(tmp_path):
    folder = copy_of("copies-comparison-1", tmp_path)
    for _ in "as it was", "upgraded":
        with pytest.warns(UserWarning, match="its copies always score alike"):
            found = playout.compare(SMALL, "match", "random", games=60, out=folder)
        assert (found.filler, round(found.win_share, 4)) == (None, 0.3278)  # as release 2 printed


@pytest.mark.parametrize("has_journal", [True, False])
@pytest.mark.parametrize(
    "edit",
    [
        *({"meetings": number} for number in (1, 2, 3, 8, "4", None)),
        {"tables": "pairs"},
        {"tables": "other"},
    ],
    ids=str,
)
def test_an_older_folder_with_an_edited_plan_is_refused(tmp_path, edit, has_journal):
    folder = copy_of("mixed-tournament-2", tmp_path)
    setup = folder / "setup.json"
    setup.write_text(json.dumps(json.loads(setup.read_text()) | edit))
    if not has_journal:
        (folder / "journal.log").unlink()
    before = contents(folder)
    with pytest.raises(playout.InputError, match=r"setup\.json is damaged"):
        run([*FIELD, "flat:playouts=1"], folder, 72, THREE)
    assert contents(folder) == before


def test_also_if_only_its_journal_shows_the_edit(tmp_path):
    setup = copy_of("mixed-tournament-2", tmp_path) / "setup.json"
    setup.write_text(json.dumps(json.loads(setup.read_text()) | {"meetings": 3, "games": 18}))
    with pytest.raises(playout.InputError, match=r"setup\.json is damaged"):
        run([*FIELD, "flat:playouts=1"], setup.parent, 72, THREE)


def test_replacing_a_bot_reads_the_journal_once_and_copies_it_once(tmp_path, monkeypatch):
    run(FIELD, tmp_path)
    reads, entries = [], Journal.entries
    monkeypatch.setattr(Journal, "entries", lambda self: reads.append(self) or entries(self))
    assert run(FIELD, tmp_path, replace="match") == run(FIELD)
    assert len(reads) == 2


def test_no_bot_may_have_the_name_of_the_filler(tmp_path):
    with pytest.raises(playout.InputError, match="fills seats; choose another"):
        run({"random (filler)": "greedy", "match": "match"}, tmp_path, game=THREE)
    assert contents(tmp_path) == {}


def test_every_output_names_the_filler(tmp_path):
    assert SAID in command("compare", THREE, "greedy", "random", "--games", 6).stdout
    (tmp_path / "cup.toml").write_text(f'game = "{THREE}"\nout = "run"\nbots = {FIELD[:2]}\n')
    assert SAID in command("tournament", tmp_path / "cup.toml").stdout
    command("report", tmp_path / "run", "--html", tmp_path / "all.html", "--per-bot", tmp_path)
    for name in "all", "match":
        assert SAID in " ".join(Page(tmp_path / f"{name}.html").texts)
    found = playout.load_tournament(tmp_path / "run")
    for result in found, found.pairing("match", "random"):
        assert result.to_dict()["filler"] == "random"
        assert SAID in result._repr_html_()
        assert "with random in the other seats" in repr(result)


def test_a_training_is_not_tested_among_copies_that_tie():
    assert playout.train(SMALL, 64, seed=1).history[-1]["opponent"] == "random"
