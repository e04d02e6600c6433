"""Both modes of a game, side by side."""

import playout


def both_modes(rules, **options):
    compiled = playout.load(rules, **options)
    return compiled, playout.Game(compiled._type.as_plain, compiled.options)


def play(state, *names):
    for name in names:
        state.apply(state.to_act[0], state.game.action(name))
    return state
