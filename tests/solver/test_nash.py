import numpy as np
import pytest

import playout
from playout import InputError
from playout.gops import solve
from tests.conformance.cases import quick_bots
from tests.helpers import games_of


@pytest.mark.parametrize("objective", ["points", "win"])
@pytest.mark.parametrize("spec", ["gops:cards=6", "gops:cards=7,ties=discard,prizes=descending"])
def test_it_loses_to_no_built_in_bot(spec, objective):
    game, nash = playout.load(spec), f"nash:objective={objective}"
    for other in [*quick_bots(game), "nash:objective=points", "nash:objective=win"]:
        games = 1000 if other.startswith(("learned", "expert")) else 10_000
        result = playout.simulate(game, [nash, other], games=games, seed=1, per_game=True)
        margins = result.scores[:, 0] - result.scores[:, 1]
        gains = margins if objective == "points" else np.sign(margins)
        error = gains.std() / np.sqrt(len(gains))
        assert gains.mean() >= -4 * error, other
        if other == "random":
            assert gains.mean() > 10 * error


def test_it_bids_as_the_policy_says():
    game = playout.load("gops:cards=5")
    view, rng, nash = game.from_dict({"prize": 4}).view(1), playout.Rng(1), playout.bot("nash")
    shares = np.bincount([nash(view, view.legal, rng) for _ in range(4000)], minlength=5) / 4000
    policy = solve(game).policy(view)
    assert shares == pytest.approx(policy, abs=0.03)
    assert not shares[policy == 0].any()


def test_a_saved_solution_plays_the_same_games(tmp_path):
    game, path = playout.load("gops:cards=6"), tmp_path / "six.solution"
    for objective in ("points", "win"):  # the second file takes the place of the first
        solve(game, objective).save(path)
        saved = games_of(game, [f"nash:solution={path}", "random"], threads=1)
        assert saved == games_of(game, [f"nash:objective={objective}", "random"], threads=3)


@pytest.mark.parametrize(
    ("game", "bot", "words"),
    [
        ("gops", "nash", "`playout solve gops:cards=13,ties=carry --out gops.solution`"),
        ("gops:cards=10", "nash:objective=win", "--objective win"),
        ("gops", "nash:objective=win", "reaches 10 cards"),
        ("gops:cards=3,players=3", "nash", "players=2"),
        ("gops:cards=3,deals=2", "nash", "series"),
        ("gops", "nash:solution=missing", "cannot read missing.*playout solve"),
        ("gops:cards=5", "nash:solution=four", "solves gops:cards=4.*not gops:cards=5"),
        ("gops:cards=4", "nash:solution=four,objective=win", "for points.*--objective win"),
        ("gops:cards=4", playout.bot("nash", solution=4), "solution must be text, such as a file"),
    ],
)
def test_refusals(game, bot, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solve("gops:cards=4", out="four")
    with pytest.raises(InputError, match=words):
        playout.simulate(game, bot, games=1)
