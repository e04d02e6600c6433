"""Tournaments with a different bot in each seat."""

import itertools
import json
import math
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow.parquet as pq
import pytest

import playout
from playout._execution.play.seatings import mixed
from playout.arena import _mixed_ratings
from playout.arena._schedules import Schedule
from tests.arena.simulated import tally_of
from tests.arena.tools import bold, contents, failing, jobs_in, run, write_bot
from tests.helpers import SAMPLES, assert_one_line_error
from tests.report.tools import Page, command

THREE = "gops:players=3"
BUILT_IN = ["match", "random", "greedy", "flat:playouts=1"]


def lowest(view, legal, rng):
    return legal[0]


def play(bots, out=None, games=120, game=THREE, **options):
    return run(bots, out, games, game, tables="mixed", **options)


def rows_of(found):
    """Each game's index, and its bots, ranks and scores by seat."""
    seats = range(found.game.players)
    return [
        (row["index"], *([row[f"{key}_{at}"] for at in seats] for key in ("bot", "rank", "score")))
        for row in pq.read_table(found.games_file).to_pylist()
    ]


def meetings_in(tables):
    return Counter(pair for table in tables for pair in itertools.combinations(sorted(table), 2))


@pytest.mark.parametrize("seats", range(3, 9))
def test_a_block_is_balanced_over_seats_and_neighbours(seats):
    rows = [one.players for one in mixed(playout.load("longshot", players=seats)).seatings]
    places = Counter(place for row in rows for place in enumerate(row))
    neighbours = Counter(pair for row in rows for pair in itertools.pairwise(row))
    assert (len(places), len(neighbours)) == (seats**2, seats * (seats - 1))
    assert {*places.values(), *neighbours.values()} == {len(rows) // seats}


@pytest.mark.parametrize(
    ("seats", "bots"), [(3, 3), (3, 8), (3, 40), (4, 6), (4, 7), (5, 23), (8, 9), (8, 200)]
)
def test_the_schedule_is_balanced_and_no_longer_than_a_list_of_pairs(seats, bots):
    names = [f"{number:03}" for number in range(bots)]
    schedule = Schedule.of(playout.load("longshot", players=seats), True, bots, None)
    assert schedule.fill(names)
    assert not schedule.fill(names)
    tables = schedule.tables(names)
    assert {len(set(table)) for table in tables} == {seats}
    assert len(tables) <= 2 * math.comb(bots, 2) * (1 if bots < 10 else 1 / (seats - 1.1))
    assert np.ptp(list(Counter(itertools.chain(*tables)).values())) <= 1
    met = np.array(list(meetings_in(tables).values()))
    assert len(met) == math.comb(bots, 2)
    assert np.abs(met - schedule.meetings).max() <= 1 + (seats > 4)


def test_every_figure_follows_from_the_games_and_each_game_can_be_replayed(tmp_path):
    bots = {"bold": bold, "lowest": lowest} | {spec: spec for spec in BUILT_IN[:3]}
    found = play(bots, tmp_path, 100, per_game=True)
    rows = rows_of(found)
    assert set(meetings_in(row[1] for row in rows).values()) == {found.games} == {108}
    for index, seated, ranks, scores in rows[::37]:
        record = playout.replay(THREE, [bots[name] for name in seated], seed=1, index=index)
        assert (list(record.ranks), list(record.scores)) == (ranks, scores)
    tallies = {}
    for table, games in itertools.groupby(rows, lambda row: tuple(sorted(row[1]))):
        by_bot = [[[one[row[1].index(bot)] for bot in table] for one in row[2:]] for row in games]
        tallies[table] = tally_of(*np.array(by_bot).reshape(-1, 6, 2, 3).transpose(2, 0, 1, 3))
    assert len({row[0] for row in rows}) == len(rows) / 6  # no two tables share a deal
    expected = _mixed_ratings.estimate(sorted(bots), mixed(found.game), tallies)
    for one in found.standings:
        place = sorted(bots).index(one.bot)
        assert one.rating == pytest.approx(expected.rating[place])
        assert one.rating_interval[1] == pytest.approx(one.rating + expected.rating_radius[place])
        own = [(ranks, seated.index(one.bot)) for _, seated, ranks, _ in rows if one.bot in seated]
        assert one.games == len(own)
        assert one.win_share == pytest.approx(np.mean([(r[at] == 1) / r.count(1) for r, at in own]))
    for a, b in itertools.permutations(bots, 2):
        both = [row for row in rows if {a, b} <= set(row[1])]
        gaps = np.array(
            [[x[row[1].index(a)] - x[row[1].index(b)] for x in row[2:]] for row in both]
        )
        pairing = found.pairing(a, b)
        assert pairing.win_share == found.head_to_head[a][b]
        assert pairing.win_share == pytest.approx((1 - np.sign(gaps[:, 0]).mean()) / 2)
        assert (pairing.games, pairing.draw_rate) == (len(both), np.mean(gaps[:, 0] == 0))
        assert pairing.margin == pytest.approx(gaps[:, 1].mean())
    assert {one.bot for one in found.highlights} == set(bots)
    assert playout.load_tournament(tmp_path) == found


def test_processes_threads_and_an_executor_give_the_same(tmp_path):
    bots = [bold, lowest, write_bot(tmp_path, "raises", failing("1 / 0")), "match", "random"]
    here = play(bots, games=200)
    assert here.forfeits
    with ThreadPoolExecutor(2) as executor:
        assert play(bots[::-1], games=200, workers=None, executor=executor) == here
    assert play(BUILT_IN, games=3000, workers=2) == play(BUILT_IN, games=3000)


def test_a_crash_and_a_hang_cost_only_their_own_bot_the_game(tmp_path):
    game = playout.load(THREE)
    (index,) = mixed(game).indexes(("bold", "match", "z"), range(1))
    once = f"view.prize == {game.start(1, index).view(0).prize} and view.round == view.seat == 0"
    results = []
    for name, how in ("a", "1 / 0"), ("b", "os._exit(3)"), ("c", "time.sleep(600)"):
        bots = {"bold": bold, "match": "match", "z": write_bot(tmp_path, name, failing(how, once))}
        found = play(bots, games=18, workers=1, time_limit=1, memory_limit="1GB")
        results.append((found.standings, [(one.bot, one.index) for one in found.forfeits]))
    assert results[0] == results[1] == results[2]
    assert results[0][1].count(("z", index)) == 2


def test_forfeits_of_a_third_bot_do_not_draw_two_others_together(tmp_path):
    often = write_bot(tmp_path, "often", failing("1 / 0", "view.round == 0 and view.prize > 8"))
    sound = play({"match": "match", "random": "random", "third": "random"}, games=6000)
    spoilt = play(
        {"match": "match", "random": "random", "third": often}, games=6000, max_forfeit_rate=1
    )
    assert spoilt.standings[-1].forfeits > 2000
    share = sound.head_to_head["match"]["random"]
    assert spoilt.head_to_head["match"]["random"] == pytest.approx(share, abs=0.04)
    assert spoilt.pairing("match", "random").forfeits == []


def test_the_others_make_up_for_a_bot_that_is_set_aside_late(tmp_path):
    def tired(view, legal, rng):  # its trial has only `random` for company
        return 99 if view.round == 1 and (view.hands[1:, 12] == 0).any() else legal[0]

    def highest(view, legal, rng):
        return legal[-1]

    bots = {f"high {number}": highest for number in range(9)} | {"tired": tired}
    with pytest.warns(UserWarning, match="'tired' was set aside: forfeited [^;]* games$"):
        found = play(bots, tmp_path, 36, per_game=True)
    met = meetings_in(row[1] for row in rows_of(found))
    assert len(met) == 36
    assert np.mean(list(met.values())) == pytest.approx(36, rel=0.1)
    assert all(one.rating == 0 < one.rating_interval[1] for one in found.standings)


def test_a_bot_that_missed_the_telling_tables_still_gets_a_wide_interval():
    """Where `greedy` and `match` sit together they cancel each other, and the third bot gains."""
    bots = {"greedy": "greedy", "match": "match"} | {f"r{at}": "random" for at in range(10)}
    found = play(bots, games=12_000, game=f"{THREE},cards=5")
    copies = [one for one in found.standings if one.bot[0] == "r"]
    mean = np.mean([one.rating for one in copies])
    assert all(one.rating_interval[0] < mean < one.rating_interval[1] for one in copies)


def test_too_few_bots_may_be_left(tmp_path):
    with pytest.warns(UserWarning, match="set aside"):
        found = play(["match", "random", lambda view, legal, rng: 99], tmp_path)
    assert (found.standings, len(found.set_aside)) == ([], 1)
    assert command("report", tmp_path, "--csv", "-", "--html", tmp_path / "r.html").returncode == 0
    assert "Too few bots" in " ".join(Page(tmp_path / "r.html").texts)


def test_it_resumes_and_grows(tmp_path):
    def stop(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    bots = [bold, *BUILT_IN]
    with pytest.raises(KeyboardInterrupt):
        play(bots, tmp_path, progress=stop)
    assert play(bots, tmp_path, seed=None) == play(bots)
    assert play(bots, tmp_path, 300) == play(bots, games=300)
    before = contents(tmp_path)
    with pytest.raises(playout.InputError, match="more games"):
        play(bots, tmp_path)
    with pytest.raises(playout.InputError, match="tables 'mixed', not 'pairs'"):
        run(bots, tmp_path, 300, THREE, tables="pairs")
    assert contents(tmp_path) == before


def test_a_new_bot_plays_only_its_own_tables_and_may_leave_again(tmp_path):
    bots = {f"bot {number}": BUILT_IN[number % 3] for number in range(10)}
    first = play(bots, tmp_path, 36, per_game=True)
    old = rows_of(first)
    rows = rows_of(play(bots | {"a new one": "match"}, tmp_path, 36, per_game=True))
    assert [row for row in rows if "a new one" not in row[1]] == old
    met = [n for pair, n in meetings_in(row[1] for row in rows).items() if "a new one" in pair]
    assert (len(met), np.mean(met)) == (10, pytest.approx(36, rel=0.15))
    jobs = jobs_in(tmp_path)
    assert play(bots, tmp_path, 36, per_game=True) == first
    assert jobs_in(tmp_path) == jobs


def test_a_stored_folder_opens_and_grows(tmp_path):
    folder = shutil.copytree(SAMPLES / "mixed-tournament-2", tmp_path / "run")
    jobs = jobs_in(folder)
    assert playout.load_tournament(folder) == play(BUILT_IN, folder, 24) == play(BUILT_IN, games=24)
    assert jobs_in(folder) == jobs
    assert play(BUILT_IN, folder) == play(BUILT_IN)


def test_the_file_the_command_and_the_pages(tmp_path):
    text = f'game = "{THREE}"\ngames = 60\nworkers = 0\nout = "run"\nbots = {BUILT_IN}\n'
    (tmp_path / "cup.toml").write_text(f'tables = " Mixed"\n{text}')
    assert "finished (%) ahead of" in command("tournament", tmp_path / "cup.toml").stdout
    (tmp_path / "cup.toml").write_text(text)
    finished = command("tournament", tmp_path / "cup.toml", "--tables", "mixed", "--json")
    assert json.loads(finished.stdout)["tables"] == "mixed"
    pages = "--html", tmp_path / "all.html", "--per-bot", tmp_path
    assert command("report", tmp_path / "run", *pages).returncode == 0
    for name in "all", "match":
        page = Page(tmp_path / f"{name}.html")
        page.assert_self_contained()
        assert "Plackett" in " ".join(page.texts)
    assert_one_line_error(command("tournament", tmp_path / "cup.toml", "--tables", "mix"), "mixed")


def test_at_two_seats_a_mixed_table_is_a_pair():
    assert play(BUILT_IN, game="gops") == run(BUILT_IN, games=120)


def test_fewer_bots_than_seats():
    with pytest.raises(playout.InputError, match="has 3 seats and there are 2 bots"):
        play(["match", "random"])
