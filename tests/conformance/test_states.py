import copy
import json
import pickle

import numpy as np
import pytest

import playout
from tests.conformance.cases import records, states
from tests.helpers import play_out


def test_every_game_ends_with_sound_ranks(game):
    result = playout.simulate(game, "random", games=300, seed=1, per_game=True)
    scores, ranks = result.scores, result.ranks
    assert (result.lengths >= 1).all()
    assert (ranks == 1 + (ranks[:, None, :] < ranks[:, :, None]).sum(axis=2)).all()
    outscores = scores[:, :, None] > scores[:, None, :]
    assert (ranks[:, :, None] < ranks[:, None, :])[outscores].all()
    assert result.win_share.sum() == pytest.approx(1)


def test_actions_have_one_name_each(game):
    ids = list(range(len(game.actions)))
    assert [game.action(f" {game.action_name(action).upper()} ") for action in ids] == ids
    assert len(np.unique(game.actions)) == len(ids)


def test_legal_actions_are_accepted_and_all_others_refused(spec, game):
    for state in states(spec, most=3):
        before = state.to_dict()
        for seat in range(game.players):
            legal = state.legal(seat)
            assert legal == sorted(set(legal))
            assert bool(legal) == (seat in state.to_act)
            for action in legal:
                state.copy().apply(seat, action)
            others = set(range(-1, len(game.actions) + 1)) - set(legal) if legal else {0}
            accepted = [action for action in others if _accepts(state, seat, action)]
            assert not accepted
        assert state.to_dict() == before


def _accepts(state, seat, action):
    try:
        state.apply(seat, action)
    except playout.InputError:
        return False
    return True


def test_a_dict_gives_the_state_back_at_every_step(spec, game):
    for state in states(spec):
        again = game.from_dict(json.loads(json.dumps(state.to_dict())))
        assert again.to_dict() == state.to_dict()
        assert (again.to_act, again.scores, again.ranks) == (
            state.to_act,
            state.scores,
            state.ranks,
        )
        assert all(again.view(seat) == state.view(seat) for seat in range(game.players))


def test_copies_play_on_like_the_original_and_apart_from_it(spec, game):
    for state in states(spec, most=2):
        before = state.to_dict()
        pickled = pickle.dumps(state)
        assert b"_core_" not in pickled
        copies = [state.copy(), copy.deepcopy(state), pickle.loads(pickled), game.from_dict(before)]
        ends = [play_out(one, playout.Rng(3)).to_dict() for one in copies]
        assert state.to_dict() == before
        assert ends == [play_out(state, playout.Rng(3)).to_dict()] * len(copies)


def test_an_empty_dict_is_a_new_game(game):
    state = game.from_dict({})
    assert not state.is_over
    assert play_out(state, playout.Rng(1)).length >= 1


def test_a_saved_record_opens_whole(spec, tmp_path):
    for record in records(spec):
        record.save(tmp_path / "game.json")
        again = playout.load_record(tmp_path / "game.json")
        assert again == record
        assert again.states()[-1] == record.states()[-1]
        assert len(again.states()) == len(record.moves) + 1
