"""Anchors, gauntlets and the order of entry."""

import json
import math
import re

import numpy as np
import pytest

import playout
from playout.arena import _ratings
from playout.arena._statistics import Shares
from tests.helpers import assert_one_line_error, run_cli

BOTS = {"random": "random", "v9": "flat:playouts=1", "v10": "flat:playouts=10", "greedy": "greedy"}
SEATINGS = [("gops:cards=6", None), ("gops:cards=6,players=3", "pairs"), ("gops:players=3", None)]


def run(bots=BOTS, game="gops:cards=6", games=120, **options):
    return playout.tournament(game, bots, games, seed=1, **options)


def by_name(found):
    return {one.bot: one for one in found.standings}


def broken(view, legal, rng):
    return -1


@pytest.mark.parametrize(("game", "tables"), SEATINGS)
def test_an_anchor_moves_all_ratings_alike(game, tables):
    centred = by_name(run(game=game, tables=tables))
    anchored = by_name(run(game=game, tables=tables, anchor="v9"))
    assert (anchored["v9"].rating, anchored["v9"].rating_interval) == (0, (0, 0))
    for bot, one in anchored.items():
        assert one.rating == pytest.approx(centred[bot].rating - centred["v9"].rating, abs=1e-5)
        assert one.rank == centred[bot].rank


def test_an_interval_is_of_the_distance_from_the_anchor():
    found = run({"v9": BOTS["v9"], "random": "random"}, games=4000, anchor="random")
    shares = found.pairing("v9", "random").interval
    expected = [400 * math.log10(share / (1 - share)) for share in shares]
    assert by_name(found)["v9"].rating_interval == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("pairs", [[(0, 3), (1, 3), (2, 3)], [(0, 1), (0, 2), (1, 2), (2, 3)]])
def test_the_intervals_of_a_gauntlet_hold(pairs):
    rng, truth, held = np.random.default_rng(1), np.array([0, 80, 150, -60]), []
    chances = np.array([1 / (1 + 10 ** ((truth[b] - truth[a]) / 400)) for a, b in pairs])
    for _ in range(400):
        won = rng.binomial(2, chances[:, None], (len(pairs), 300)) / 2
        shares = [Shares(300, row.mean(), row.var() * 300) for row in won]
        found = _ratings.estimate(4, dict(zip(pairs, shares, strict=True)), won, anchor=0)
        held.append(np.abs(found.rating - truth)[1:] <= found.rating_radius[1:])
    assert np.mean(held, axis=0) == pytest.approx(0.95, abs=0.03)


def test_a_gauntlet_plays_one_row():
    whole, row = run(), run(gauntlet="v10")
    assert row.head_to_head["v10"] == whole.head_to_head["v10"]
    assert list(row.head_to_head["v9"]) == ["v10"]
    assert {bot: one.games for bot, one in by_name(row).items()} == dict.fromkeys(BOTS, 120) | {
        "v10": 360
    }
    assert by_name(row)["v9"].win_share == pytest.approx(whole.head_to_head["v9"]["v10"])
    with pytest.raises(playout.InputError, match="have not met"):
        row.pairing("v9", "greedy")


def test_at_mixed_tables_it_sits_at_each():
    bots = BOTS | {"match": "match"}
    found = by_name(run(bots, "gops:players=3", gauntlet="v10", anchor="random"))
    assert sum(one.games for one in found.values()) == 3 * found["v10"].games
    assert all(math.isfinite(one.rating_interval[1]) for one in found.values())


@pytest.mark.parametrize(("game", "tables"), SEATINGS[:2])
def test_earlier_rows_count_and_are_not_played_again(game, tables, tmp_path):
    names, options = list(BOTS), {"game": game, "tables": tables, "anchor": "random"}
    for count in 2, 3, 4:
        bots = {name: BOTS[name] for name in names[:count]}
        found = run(bots, gauntlet=names[count - 1], out=tmp_path, **options)
    assert found.standings == run(**options).standings
    assert playout.load_tournament(tmp_path) == found
    assert playout.load_tournament(tmp_path).entered == tuple(BOTS)


def test_more_games_leave_earlier_tables_out_and_narrow_the_intervals(tmp_path):
    def width(games):
        found = run(game="gops:players=3,cards=6", games=games, gauntlet="v10", **options)
        return np.ptp(by_name(found)["v10"].rating_interval)

    options = {"anchor": "random", "out": tmp_path}
    run({name: BOTS[name] for name in BOTS if name != "v10"}, "gops:players=3,cards=6", **options)
    before = width(120)
    with pytest.warns(UserWarning, match="earlier pairings have fewer games"):
        assert width(2400) < before / 3


@pytest.mark.filterwarnings("ignore:bot 'bad'")
def test_a_lost_anchor_or_gauntlet():
    with pytest.warns(UserWarning, match="anchor 'bad' has no rating"):
        found = run(BOTS | {"bad": broken}, anchor="bad", workers=0)
    assert (found.anchor, found.standings) == (None, run().standings)
    assert run(BOTS | {"bad": broken}, gauntlet="bad", workers=0).standings == []


@pytest.mark.parametrize("role", ["anchor", "gauntlet"])
def test_an_unknown_name_is_refused_before_any_game(role, tmp_path):
    with pytest.raises(playout.InputError, match=f"'gredy' for {role} .*did you mean 'greedy'"):
        run(out=tmp_path, **{role: "gredy"})
    assert not (tmp_path / "journal.log").exists()


def test_the_order_of_entry_bears_on_the_plot_alone(tmp_path):
    found = run(dict(reversed(BOTS.items())), anchor="random")
    assert found == run(anchor="random")
    assert found.entered == tuple(reversed(BOTS))
    found.report(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    dots = re.findall(r'<circle cx="([\d.]+)%" cy="([\d.]+)%" r="4"><title>(\w+):', page)
    assert [name for _, _, name in sorted(dots, key=lambda dot: float(dot[0]))] == [*found.entered]
    assert [name for _, _, name in sorted(dots, key=lambda dot: float(dot[1]))] == found.bots


def test_a_pattern_enters_versions_by_their_numbers(tmp_path):
    for name in "v10", "v9":
        (tmp_path / f"{name}.py").write_text("def bot(view, legal, rng): return legal[0]")
    assert run([f"{tmp_path}/*.py:bot"], games=2, workers=0).entered == ("v9", "v10")


def test_from_a_file_to_the_pages(tmp_path):
    lines = "".join(f'{name} = "{spec}"\n' for name, spec in BOTS.items())
    settings = 'game = "gops:cards=6"\ngames = 40\nout = "run"\ntime_bank = 60\nanchor = "random"\n'
    cup = tmp_path / "cup.toml"
    cup.write_text(f"{settings}[bots]\n{lines}")
    found = json.loads(run_cli("tournament", cup, "--gauntlet", "v9", "--json").stdout)
    assert (found["anchor"], found["gauntlet"], found["entered"]) == ("random", "v9", list(BOTS))
    assert re.search(r"random +0 +fixed", run_cli("tournament", cup, "--gauntlet", "v9").stdout)
    pages = "--html", tmp_path / "all.html", "--per-bot", tmp_path / "each"
    assert run_cli("report", tmp_path / "run", *pages).returncode == 0
    assert " of 4</dd>" in (tmp_path / "each/greedy.html").read_text(encoding="utf-8")
    cup.write_text(f'game = "gops"\n[bots]\n{lines}anchor = "random"\n')
    assert_one_line_error(run_cli("tournament", cup), "move its line above [bots]")
