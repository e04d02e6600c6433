import random
import sys
from subprocess import check_output

import numpy as np
import pytest
from open_spiel.python import rl_environment

import playout
from bench.peers import GOOFSPIEL

NUM_ENVS = 1024


def open_spiel_steps():
    """A step is a round, in which both seats bid, as it is for `vector_env`."""
    env = rl_environment.Environment(GOOFSPIEL)
    steps = 0
    for _ in range(400):
        seen = env.reset()
        while not seen.last():
            seen = env.step([random.choice(legal) for legal in seen.observations["legal_actions"]])
            steps += 1
    return steps


def vector_steps(game, calls):
    """Random legal moves against `random`. They are drawn beforehand, and so left out of the time.

    Only moves count as steps: the call in which a finished game is reset does not.
    """
    envs = playout.rl.vector_env(game, "random", NUM_ENVS, threads=1)
    rng = np.random.default_rng(1)
    envs.reset(seed=1)
    script, moves = [], 0
    for _ in range(calls):
        rows, legal = np.nonzero(envs.action_masks())
        counts = np.bincount(rows, minlength=NUM_ENVS)
        places = counts.cumsum() - counts + (rng.random(NUM_ENVS) * counts).astype(int)
        script.append(np.append(legal, 0)[places])
        moves += np.count_nonzero(counts)
        assert not envs.step(script[-1])[4]["forfeited"].any()

    def work():
        envs.reset(seed=1)
        for actions in script:
            envs.step(actions)
        return moves

    return work


@pytest.mark.parametrize("game", playout.games())
def test_vector_env(ratio, game):
    calls, target = (1400, 150) if game == "gops" else (200, None)
    label = f"{game} vector_env, {NUM_ENVS:,} games, one thread"
    ratio(label, vector_steps(game, calls), open_spiel_steps, target, unit="steps")


def test_memory(note):
    code = f"""
import playout
envs = playout.rl.vector_env("gops", "random", {NUM_ENVS}, threads=1)
info = envs.reset(seed=1)[1]
for calls in (100, 10_000):
    for _ in range(calls):
        info = envs.step(info["action_mask"].argmax(axis=1))[4]
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    early, late = (int(line) / 1024 for line in check_output([sys.executable, "-c", code]).split())
    note(f"vector_env peak memory: {early:.1f} MiB at 100,000 steps, {late:.1f} at ten million")
