"""Random play in Pgx on one core: `python -m bench.pgx_peer GAME`.

For each line of input, it plays for a moment in its fastest way, and prints how many games.
It is a process of its own, since JAX must be held to one core before it starts its threads.
"""

import os
import sys
import time

BATCH_SIZES = [256, 1024, 4096, 16_384]
STEPS = 512  # of one call with restarts
SECONDS = 0.3
DEALT = {"leduc_holdem"}  # a restart would spare these their shuffle


def players(name, size):
    """Ways to play a batch. Each is a function that returns how many games it has finished.

    The compiler leaves out whatever is not returned. That spares it the observations, but the
    rewards are returned, or it would neither deal cards nor compare them.
    """
    import jax
    import jax.numpy as jnp
    import pgx

    env = pgx.make(name)

    def start(key):
        return jax.vmap(env.init)(jax.random.split(key, size)).replace(observation=None)

    def move(states, key):
        below = jnp.cumsum(states.legal_action_mask, axis=1)
        actions = jnp.argmax(below > jax.random.uniform(key, (size, 1)) * below[:, -1:], axis=1)
        return jax.vmap(env.step)(states, actions).replace(observation=None)

    def until_all_end(key):
        def step(carried):
            states, key, rewards = carried
            key, own = jax.random.split(key)
            states = move(states, own)
            return states, key, rewards + states.rewards[:, 0].sum()

        def goes_on(carried):
            return ~carried[0].terminated.all()

        ended, _, rewards = jax.lax.while_loop(goes_on, step, (start(key), key, jnp.float32(0)))
        return ended.terminated.sum(), rewards

    def with_restarts(key):
        """A game that ends starts again, so no part of the batch is idle."""
        first = start(key)

        def restart(state, new):
            return jax.tree.map(lambda a, b: jnp.where(state.terminated, a, b), new, state)

        def step(states, key):
            states = move(states, key)
            totals = states.terminated.sum(), states.rewards[:, 0].sum()
            return jax.vmap(restart)(states, first), totals

        _, (ended, rewards) = jax.lax.scan(step, first, jax.random.split(key, STEPS))
        return ended.sum(), rewards.sum()

    key = jax.random.key(1)
    for way in [until_all_end] if name in DEALT else [until_all_end, with_restarts]:
        compiled = jax.jit(way).lower(key).compile()
        yield lambda compiled=compiled: int(compiled(key)[0])


def for_a_moment(play):
    games, end = 0, time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        games += play()
    return games


def rate(play):
    began = time.process_time()
    return for_a_moment(play) / (time.process_time() - began)


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ["JAX_PLATFORMS"] = "cpu"
    best = max((one for size in BATCH_SIZES for one in players(sys.argv[1], size)), key=rate)
    for _ in sys.stdin:
        print(for_a_moment(best), flush=True)
