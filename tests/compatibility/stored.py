"""Objects, a half-finished tournament and the files of a user's game, by public names alone.

With release N installed, `python -m tests.compatibility.stored N` writes its samples of them.
"""

import contextlib
import copy
import dataclasses
import functools
import inspect
import json
import pickle
import sys
import warnings

import playout
from playout import gops, rl, rules
from tests.compatibility import own_game
from tests.helpers import SAMPLES

TOURNAMENT_GAMES = 600
SECOND_FUNCTIONS = "advise check collect load_data load_model review train tune"
FIRST_LEGAL = """\
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] in ("hello", "move"):
        print(message.get("legal", [{}])[0], flush=True)"""


def clumsy(view, legal, rng, below=3):
    return 99 if view.prize == 13 and view.round == 0 else legal[rng.below(below) % len(legal)]


def timid(view, legal, rng):
    return playout.bot("greedy")(view, legal[:3], rng)


def batched(views, mask, rng):
    return rng.choice(mask)


def compiled(view, legal, rng):
    return legal[-1]


def factory(game, below=2):
    return playout.bot(clumsy, below=below)


def worth(view, w=(1, 1)):
    return w[0] * view.scores[0] - w[1] * view.scores[1]


def policy(observations, mask):
    return mask.argmax(axis=1)


def _raised(call):
    try:
        call()
    except Exception as error:
        return error
    raise AssertionError("it did not raise")


def _after_one_move(env, action):
    env.reset(seed=1)
    env.step(action)
    return env


def _drawn_from(rng):
    rng.random()
    return rng


def objects():
    """One of each kind that pickles, by name."""
    arena = {"seed": 1, "workers": 0}
    with warnings.catch_warnings(action="ignore"):
        comparison = playout.compare("gops", clumsy, "match", games=60, **arena)
    tournament = playout.tournament("gops", [clumsy, "match", "random"], 60, **arena)
    made = {
        "rng": _drawn_from(playout.Rng(1)),
        "bot": playout.bot("mcts:iterations=50"),
        "bot-function": playout.bot(clumsy, below=4),
        "bot-module": playout.bot(f"{__name__}:clumsy:below=4"),
        "bot-batched": playout.batched(batched),
        "bot-compiled": playout.compiled(compiled),
        "bot-factory": playout.factory(factory),
        "bot-policy": rl.policy_bot(policy),
        "input-error": _raised(lambda: playout.load("gops", cards=99)),
        "input-type-error": _raised(lambda: playout.load(7)),
        "bot-error": _raised(lambda: playout.simulate("gops", clumsy, seed=1)),
        "result": playout.simulate("gops", games=5, seed=1, per_game=True, final_views=True),
        "comparison": comparison,
        "forfeit": comparison.forfeits[0],
        "tournament": tournament,
        "standing": tournament.standings[0],
        "highlight": tournament.highlights[0],
        "solution": gops.solve("gops:cards=3"),
        "solution-endgame": gops.solve(playout.load("gops:cards=3").start(1).view(0), "win"),
        "gym-env": rl.gym_env("gops", "match", seat=1, reward="score"),
        "aec-env": _after_one_move(rl.aec_env("gops"), 3),
        "parallel-env": _after_one_move(rl.parallel_env("gops"), {"player_0": 1, "player_1": 2}),
        "functions": released_functions(),
    }
    if hasattr(playout, "advise"):  # since release 2
        advice = playout.advise(playout.load("gops").start(1).view(0), "flat", seed=1)
        made |= {"advice": advice, "opinion": advice[0]}
        made["check"] = playout.check("gops", clumsy, games=20, seed=1)
        made["batch"] = playout.load_data(SAMPLES / "data-set-1").batches(7, shuffle=1)[0]
        with contextlib.chdir(SAMPLES):  # a model keeps the name of its file
            made["model"] = playout.load_model("longshot.v1.model")
        made["tuning"] = playout.tune("gops", "flat", {"playouts": 2}, games=100, **arena)
        review = playout.review("gops:cards=4", "random", games=4, judge="expert", seed=1)
        made["vector-env"] = _after_one_move(rl.vector_env("gops", num_envs=2), [3, 4])
        made["gym-env-in-a-game"] = _after_one_move(rl.gym_env("gops", timid), 3)
        made["bot-value"] = playout.bot("lookahead", value=worth, value_w=[2, 1])
        made["bot-model"] = playout.train("gops", 8, seed=1).bot
        made["later-functions"] = [getattr(playout, name) for name in SECOND_FUNCTIONS.split()]
        made |= {"review": review, "mistake": review.worst[0], "loss": review.losses[0]}
    if hasattr(playout, "Choice"):
        made["choice"] = playout.Choice(3, [1.0, 2.0], value=0.5)
        made["bot-program"] = playout.bot("program", command=["python3", "-c", FIRST_LEGAL])
    if hasattr(playout, "balance"):
        study = playout.balance("gops:cards=1", games=40, training=1, **arena)
        made |= {"study": study, "finding": study.findings[0]}
    if hasattr(playout, "exploit"):
        made["exploit"] = playout.exploit("gops", "match", 8, seed=1, positions=0, test_games=100)
    for spec in "copenhagen:players=3", "gops:ties=discard", "longshot:stable=b":
        record = playout.replay(spec, "random", seed=1)
        state = record.states()[9]
        kinds = {"game": record.game, "record": record, "state": state, "view": state.view(1)}
        made |= {f"{kind}-{record.game.name}": value for kind, value in kinds.items()}
    return made


def released_functions():
    """A pickle of a bot, or its hash, names those that it calls."""
    names = """batched bot build_info compare compiled factory games load load_record
        load_tournament replay simulate tournament gops.exploitability gops.load_solution
        gops.solve rl.aec_env rl.gym_env rl.parallel_env rl.policy_bot rl.sb3_env rl.vector_env"""
    return [functools.reduce(getattr, name.split("."), playout) for name in names.split()]


def definitions():
    """Each public function, class and method, by its public path."""
    found = {}
    for module in playout, gops, rl, rules:
        for name in module.__all__:
            if callable(value := getattr(module, name)):
                found[f"{module.__name__}:{name}"] = value
            for key, member in vars(value).items() if inspect.isclass(value) else ():
                if inspect.isfunction(member) and (key == "__call__" or key[0] != "_"):
                    found[f"{module.__name__}:{name}.{key}"] = member
    return found


def behaviour(value):
    """What a user can see of it, in a form that == compares."""
    match value:
        case playout.Rng():
            return copy.copy(value).random()
        case Exception():
            return type(value), value.args, vars(value)
        case gops.Solution():
            view = value.game.start(1).view(0)
            return repr(value), value.value(view), value.policy(view).tolist()
        case _ if hasattr(value, "win_shares") and hasattr(value, "policies"):
            return value.views.tobytes(), value.leads.tolist(), value.policies.tolist()
        case _ if hasattr(value, "trained_on"):
            return value.to_dict(), value(value.game.start(1).view(0))
        case _ if hasattr(value, "comparison"):
            return value.to_dict()
        case _ if hasattr(value, "lower_bound"):  # a model's name hashes its intervals' last digits
            return json.loads(json.dumps(value.to_dict()).replace(value.bot.name, "exploiter"))
        # A stored review keeps its intervals of losses, which release 2 made too narrow.
        case _ if hasattr(value, "loss_interval"):
            rest = dataclasses.replace(value, loss_interval=None, losses=[])
            return rest, len(value.loss_interval), list(map(behaviour, value.losses))
        case _ if hasattr(value, "moves_per_game"):
            return dataclasses.replace(value, interval=None), len(value.interval)
        case playout.Tournament():
            return value, value.head_to_head, value.pairing(*value.bots[:2])
        case _ if hasattr(value, "possible_agents"):
            return value.agents, value.state().tolist(), value.view("player_0")
        case _ if hasattr(value, "num_envs"):
            return copy.deepcopy(value).step([5, 6])[0].tolist()
        case _ if hasattr(value, "observation_space") and value._learner.is_seeded:
            return copy.deepcopy(value).step(5)[0].tolist()
        case _ if hasattr(value, "observation_space"):
            value = copy.deepcopy(value)
            observation, info = value.reset(seed=1)
            return observation.tolist(), info["seat"], value.step(12)[1]
        case _ if callable(value):
            return playout.replay("gops", [value, "random"], seed=1)
    return value


@functools.cache
def entrants():
    """A folder knows a bot by a hash of all that it holds, the names of playout's code included."""
    made = objects()
    kinds = ("rng", "input", "result", "game", "record", "state", "view", "functions", "solution")
    held = [value for name, value in made.items() if name.startswith(kinds)]
    held += [made["bot"], made["bot"].__call__, made["bot-module"], rl.policy_bot(len), gops, rl]
    held += [made["game-gops"].action_name, made["state-gops"].legal, made["record-gops"].states]
    held += [made["result"].to_dict, playout.batched(len), playout.Game.players]
    # The hash of a function covers its bytecode, which differs between versions of Python.
    function = {"function": timid} if sys.version_info[:2] == (3, 11) else {}
    return function | {
        "file": "bots.py:bold:above=6",
        "holder": playout.bot("bots.py:holder", held=held),
        "match": "match",
    }


BOTS = """\
def bold(view, legal, rng, above=7):
    return legal[-1] if view.pot > above else rng.choice(legal)


def holder(view, legal, rng, held=None):
    return legal[0]
"""


def play_tournament(folder, **options):
    with contextlib.chdir(folder):
        arguments = {"seed": 1, "out": "run", "per_game": True, "workers": 0} | options
        return playout.tournament("gops", entrants(), TOURNAMENT_GAMES, **arguments)


def _stop_halfway(done, total):
    if done > total // 3:
        raise KeyboardInterrupt


def write_samples(release):
    pickles, half = SAMPLES / f"pickles-{release}", SAMPLES / f"half-tournament-{release}"
    pickles.mkdir()
    for name, value in objects().items():
        (pickles / f"{name}.pickle").write_bytes(pickle.dumps(value))
    (SAMPLES / f"definitions-{release}.pickle").write_bytes(pickle.dumps(definitions()))
    half.mkdir()
    (half / "bots.py").write_text(BOTS)
    with contextlib.suppress(KeyboardInterrupt):
        play_tournament(half, progress=_stop_halfway)
    own_game.write_sample(SAMPLES / f"own-game-{release}")


if __name__ == "__main__":
    from tests.compatibility import stored  # so that pickles name this module, and not __main__

    stored.write_samples(sys.argv[1])
