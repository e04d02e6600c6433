import itertools
import json
import math
import pickle
from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import playout
from tests.arena.tools import BOLD, bold, shifted, write_bot
from tests.helpers import SAMPLES

FIELD = {"bold": bold, "match": "match", "random": "random"}


def clumsy(view, legal, rng):
    return rng.choice(legal) if rng.below(300) else None


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    bots = FIELD | {"<b>/клякса": clumsy}
    with pytest.warns(UserWarning, match=r"клякса' forfeited \d+ of 1,800 games; first it"):
        return playout.tournament(
            "gops:players=3", bots, 600, tables="pairs", seed=1, out=out, per_game=True, workers=0
        )


def test_each_pairing_is_a_comparison():
    found = playout.tournament("gops", FIELD, 2500, seed=1, workers=0)
    assert found.bots == ["match", "bold", "random"]
    for a, b in itertools.permutations(FIELD, 2):
        alone = playout.compare("gops", FIELD[a], FIELD[b], games=2500, seed=1, workers=0)
        assert found.pairing(a, b) == alone
        assert found.head_to_head[a][b] == alone.win_share
    for standing in found.standings:
        # What defines Bradley-Terry ratings: they expect each bot's total.
        others = [one.rating for one in found.standings if one is not standing]
        expected = np.mean([1 / (1 + 10 ** ((other - standing.rating) / 400)) for other in others])
        assert expected == pytest.approx(standing.win_share, abs=1e-3)
        assert standing.rating_interval[0] < standing.rating < standing.rating_interval[1]
        assert 0 < standing.seconds_per_move < 1


def test_neither_order_nor_names_bear_on_the_results():
    first = playout.tournament("gops", FIELD, 300, seed=1, workers=0)
    assert first == playout.tournament(
        "gops", dict(reversed(FIELD.items())), 300, seed=1, workers=0
    )
    renamed = dict(zip("zyx", FIELD.values(), strict=True))
    second = playout.tournament("gops", renamed, 300, seed=1, workers=0)
    assert [one.rating for one in first.standings] == [one.rating for one in second.standings]


def test_bots_that_always_tie_share_a_rank():
    bots = {"a": "match", "m": "random", "z": shifted(0)}
    found = playout.tournament("gops", bots, 500, seed=1, workers=0)
    assert [(one.bot, one.rank) for one in found.standings] == [("a", 1), ("z", 1), ("m", 3)]
    assert found.cycles == []


@pytest.mark.parametrize("other", [shifted(1), "match"])
def test_ratings_are_finite_after_all_wins_or_all_draws(other):
    found = playout.tournament("gops", {"a": other, "b": "match"}, 100, seed=1, workers=0)
    for standing in found.standings:
        assert -math.inf < standing.rating_interval[0] < standing.rating_interval[1] < math.inf


def test_a_cycle_is_pointed_out():
    bots = {"rock": shifted(0), "paper": shifted(1), "scissors": shifted(5)}
    found = playout.tournament("gops", bots, 100, seed=1, workers=0)
    assert found.cycles == [("paper", "rock", "scissors")]
    assert found.head_to_head["scissors"]["paper"] == 1


def seats_of(results):
    games = pd.read_parquet(results.games_file).rename(columns={"index": "deal"})
    seats = pd.wide_to_long(games.reset_index(), ["bot", "score", "rank"], "index", "seat", sep="_")
    is_first = seats["rank"] == 1
    return seats.assign(share=is_first / is_first.groupby("index").transform("sum")).reset_index()


def test_the_standings_agree_with_the_rows_of_the_games(results):
    seats = seats_of(results)
    assert results.seat_win_share == pytest.approx(list(seats.groupby("seat").share.mean()))
    assert any(standing.forfeits for standing in results.standings)
    for standing in results.standings:
        own = seats[seats.bot == standing.bot]
        assert standing.games == own["index"].nunique() == 1800
        assert standing.win_share == pytest.approx(own.share.sum() / 1800)
        assert standing.mean_score == pytest.approx(own.score.mean())
        assert standing.seat_win_share == pytest.approx(list(own.groupby("seat").share.mean()))
        assert standing.forfeits == own[own.forfeit == standing.bot]["index"].nunique()
        assert results.score_histograms[standing.bot] == Counter(own.score.dropna())
    forfeited = seats.dropna(subset="forfeit")
    assert ((forfeited["rank"] > 1) == (forfeited.bot == forfeited.forfeit)).all()


def test_a_result_shows_who_forfeited(results):
    (loser,) = (one for one in results.standings if one.forfeits)
    assert f"games forfeited: {loser.bot} {loser.forfeits}>" in repr(results)


def test_beside_a_filler_a_pairing_is_the_lead_in_wins(results):
    seats = seats_of(results)
    wins = seats.pivot(index="index", columns="bot", values="share")
    assert set(wins) == {*results.bots, "random (filler)"}
    for a, b in itertools.permutations(results.bots, 2):
        assert results.pairing(a, b).gain == pytest.approx((wins[a] - wins[b]).mean())


def test_polars_and_duckdb_open_the_games_and_a_row_can_be_replayed(results):
    games = pl.read_parquet(results.games_file)
    assert duckdb.sql(f"select count(*) from '{results.games_file}'").fetchall() == [(len(games),)]
    row = games.filter(pl.col("bot_0") == "random", pl.col("bot_1") == "bold").row(-1, named=True)
    bots = [FIELD.get(row[f"bot_{seat}"], results.filler) for seat in range(3)]
    game = playout.replay(results.game, bots, seed=1, index=row["index"], rotation=row["rotation"])
    assert game.scores == (row["score_0"], row["score_1"], row["score_2"])


def test_the_highlights_are_the_extremes():
    found = playout.tournament("gops", ["match", "random"], 1000, seed=1)
    runs = [
        playout.simulate("gops", bots, 500, seed=1, per_game=True).scores
        for bots in (["match", "random"], ["random", "match"])
    ]
    leads = np.concatenate([runs[0] @ [1, -1], runs[1] @ [-1, 1]])
    seen = {}
    for one in found.highlights:
        seat = one.record.bots.index(one.bot)
        seen[one.bot, one.title] = one.record.scores[seat] - one.record.scores[1 - seat]
    assert seen == {
        ("match", "worst loss"): leads.min(),
        ("match", "best win"): leads.max(),
        ("random", "worst loss"): -leads.max(),
        ("random", "best win"): -leads.min(),
    }


def test_the_folder_gives_back_the_same_results(results):
    loaded = playout.load_tournament(results.games_file.parent)
    assert loaded == results == pickle.loads(pickle.dumps(results))
    assert loaded.games_file == results.games_file
    assert loaded.to_dict() == json.loads(json.dumps(results.to_dict(), allow_nan=False))


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda text: text[:-50], "damaged"),
        (lambda text: text.replace('"rank": 1', '"rank": "1"'), "damaged"),
        (lambda text: "[1]", "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 99', 1), "upgrade"),
    ],
)
def test_damaged_results_are_refused(tmp_path, edit, words):
    with pytest.raises(playout.InputError, match="no finished tournament"):
        playout.load_tournament(tmp_path)
    (tmp_path / "results.json").write_text(
        edit((SAMPLES / "tournament-1/results.json").read_text())
    )
    with pytest.raises(playout.InputError, match=words):
        playout.load_tournament(tmp_path)


def test_a_pattern_names_the_bots_by_what_its_stars_match(tmp_path):
    for name in ("ann", "bo"):
        write_bot(tmp_path / "[class]" / name, "bot", BOLD)
    found = playout.tournament("gops", [f"{tmp_path}/[class]/*/bot.py:bot"], 2, workers=0)
    assert found.bots == ["ann", "bo"]


@pytest.mark.parametrize(
    ("bots", "options", "words"),
    [
        (["random"], {}, "2 to 200 bots, not 1"),
        (["random"] * 201, {}, "2 to 200 bots"),
        ("random", {}, "list of bots"),
        (["random", "RANDOM"], {}, "2 bots are called 'random'"),
        ({"": "random", "b": "match"}, {}, "name"),
        ({1: "random", "b": "match"}, {}, "name"),
        (["random", "nowhere.py:bot"], {}, "cannot read nowhere.py"),
        (["random", "nowhere:bot"], {}, "no module 'nowhere'"),
        (["random", "nowhere/*.py:bot"], {}, "no file matches"),
        (FIELD, {"per_game": True}, "`out`"),
        (FIELD, {"replace": "bolt"}, "did you mean 'bold'"),
        (FIELD, {"max_forfeit_rate": 2}, "from 0 to 1"),
        (FIELD, {"out": __file__}, "is a file"),
    ],
)
def test_bad_arguments(bots, options, words):
    with pytest.raises(playout.InputError, match=words):
        playout.tournament("gops", bots, **options)
