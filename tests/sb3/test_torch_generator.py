"""PyTorch's generator is seeded for each decision, and the caller's is left as it was."""

import functools

import pytest
import torch

import playout

DROPOUT = torch.nn.Dropout(0.5)


def samples(view, legal, rng):
    return legal[torch.multinomial(torch.ones(len(legal)), 1).item()]


def drops_out(view, legal, rng):
    return legal[int(DROPOUT(torch.ones(len(legal))).argmax())]


@playout.batched
def samples_a_batch(views, mask, rng):
    return torch.multinomial(torch.tensor(mask).float(), 1)[:, 0].numpy()


@pytest.mark.parametrize("bot", [samples, drops_out, samples_a_batch])
def test_a_seed_gives_the_same_games_anywhere(bot):
    seated = [bot, "match"]
    run = functools.partial(playout.simulate, "gops:cards=6", seated, 60, seed=1, per_game=True)
    before, here = torch.get_rng_state(), run().scores.tolist()
    assert torch.equal(torch.get_rng_state(), before)
    torch.rand(1)
    assert run(workers=1).scores.tolist() == here
    assert list(playout.replay("gops:cards=6", seated, seed=1, index=59).scores) == here[59]
