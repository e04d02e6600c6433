import json

import pytest

import playout
from tests.conformance.cases import NAMES, quick_bots, states

ADVISERS = [
    (name, spec)
    for name in NAMES
    for spec in quick_bots(playout.load(name))
    if any(
        bot["advises"] and spec.partition(":")[0] == bot["name"]
        for bot in playout.load(name)._info["bots"]
    )
]


@pytest.mark.parametrize(("name", "bot"), ADVISERS)
def test_advice_ranks_every_move_and_agrees_with_the_bots_play(name, bot):
    for seed, state in enumerate(states(name, most=5)):
        for view in map(state.view, state.to_act[:1]):
            advice = playout.advise(view, bot, seed=seed)
            assert sorted(one.action for one in advice) == view.legal
            assert [one.name for one in advice] == [view.game.action_name(x.action) for x in advice]
            chances = {one.action: one.probability for one in advice}
            assert list(chances.values()) == sorted(chances.values(), reverse=True)
            assert sum(chances.values()) == pytest.approx(1, abs=1e-5)
            assert chances[playout.bot(bot)(view, view.legal, playout.Rng(seed))] > 0
            for one in advice:
                is_by_model = bot.startswith(("learned", "expert"))
                assert (one.interval is None) == (one.win_share is None) or is_by_model
                assert one.interval is None or one.interval[0] <= one.win_share <= one.interval[1]
            assert advice == playout.advise(view, bot, seed=seed)
            assert json.dumps(advice.to_dict(), allow_nan=False)
            assert advice[0].name in str(advice)
