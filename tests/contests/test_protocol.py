"""What a program is sent, and that it can sit wherever a bot can."""

import pickle
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import playout
from tests.contests.tools import alive_in, by_seed, heard_in, pids_in, program, seed_of
from tests.helpers import ROOT, games_of, run_cli

GAMES = [
    "gops:players=3,cards=5",
    "copenhagen",
    "longshot:players=3",
    "playout.examples.love_letter:LoveLetter",
]
# It is right only if it hears each of its games alone, and from the start.
COUNTING = {
    "other": "if message['type'] == 'start':\n    moves = 0",
    "move": "moves += 1\nsay(legal[moves % len(legal)])",
}


class Counting:
    moves = 0

    def __call__(self, view, legal, rng):
        self.moves += 1
        return legal[self.moves % len(legal)]


@playout.batched
def in_bulk(views, mask, rng):
    return rng.choice(mask)


@pytest.mark.parametrize("spec", GAMES)
def test_the_messages_are_those_of_the_manual(spec, tmp_path):
    game, expected = playout.load(spec), []

    def noting(view, legal, rng):
        seed = seed_of(rng)
        question = {"view": view.to_dict(), "legal": list(legal), "seed": seed, "seconds": None}
        expected.append({"type": "move", **question})
        return legal[seed % len(legal)]

    def seats(bot):
        return ["random", bot, *["random"] * (game.players - 2)]

    names = [game.action_name(action) for action in range(len(game.actions))]
    facts = {"game": game.name, "options": game.options, "actions": names}
    expected.append({"type": "hello", "protocol": 1, **facts})
    for index in range(2):
        expected.append({"type": "start", "seat": 1})
        record = playout.replay(game, seats(noting), seed=3, index=index)
        expected.append({"type": "end", "scores": [*record.scores], "ranks": [*record.ranks]})
    playout.simulate(game, seats(program(tmp_path)), games=2, seed=3)
    assert heard_in(tmp_path) == [expected]


@pytest.mark.parametrize(
    "answer",
    [
        "say(names[action])",
        "say(names[action].upper())",
        "say({'action': action, 'note': 'é'})",
        "say({'action': names[action]})",
        "print(f' {action} \\r\\n\\r', flush=True)",
        "print(f'\\n\\ufeff{action}', flush=True)",
        "print(action, end='', flush=True); time.sleep(0.001); print(flush=True)",
    ],
)
def test_every_form_of_an_answer(answer, tmp_path):
    assert games_of("gops", [program(tmp_path, answer), "random"], 5) == games_of(
        "gops", [by_seed, "random"], 5
    )


@pytest.mark.early
@pytest.mark.parametrize("name", ["bot.py", "bot.js", "bot.cpp"])
def test_the_starters(name, tmp_path):
    source = ROOT / "starters" / name
    tool = {"bot.py": sys.executable, "bot.js": "node", "bot.cpp": "c++"}[name]
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    command = [tool, source]
    if name == "bot.cpp":
        command = [tmp_path / "bot"]
        subprocess.run([tool, "-Wall", "-Wextra", "-Werror", "-o", *command, source], check=True)
    starter = playout.bot("program", command=command)
    for game in GAMES:
        assert games_of(game, starter, 20) == games_of(game, by_seed, 20)
    finished = run_cli("check", "gops", starter.name, "--games", 20)
    assert finished.returncode == 0, finished.stdout
    assert "repeats itself" in finished.stdout


@pytest.mark.parametrize("other", ["mcts:iterations=20", by_seed, in_bulk, Counting])
def test_it_hears_one_seat_of_one_game_at_a_time(other, tmp_path):
    game, bot = "gops:players=3,cards=6", program(tmp_path, **COUNTING)
    assert games_of(game, [bot, other, bot], 40) == games_of(game, [Counting, other, Counting], 40)
    assert len(pids_in(tmp_path)) == 2
    for messages in heard_in(tmp_path):
        assert re.fullmatch("h(sm{6}e){40}", "".join(one["type"][0] for one in messages))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game", "workers"), [("gops", 0), ("gops", 2), ("longshot:players=3", 2)])
def test_in_a_tournament(game, workers, tmp_path):
    def played(one, other):
        bots = {"one": one, "other": other, "bulk": in_bulk, "plain": by_seed, "greedy": "greedy"}
        return playout.tournament(game, bots, 24, seed=1, workers=workers)

    found = played(program(tmp_path / "one", **COUNTING), program(tmp_path / "other"))
    assert found == played(Counting, by_seed)
    assert found.highlights
    assert len(pids_in(tmp_path / "other")) <= 6
    assert alive_in(tmp_path / "one") == alive_in(tmp_path / "other") == []
    for messages in heard_in(tmp_path / "one"):
        assert re.fullmatch("h(sm+e)*", "".join(one["type"][0] for one in messages))


def test_in_the_other_commands(tmp_path):
    game, bot = playout.load("gops:cards=5"), program(tmp_path, **COUNTING)
    view = game.start(1).view(0)

    def results(one, name):
        with ThreadPoolExecutor(2) as executor:
            pooled = playout.compare(
                game, "greedy", "random", against=one, games=40, seed=1, executor=executor
            )
        data = playout.collect(game, [one, "random"], games=10, seed=1, out=tmp_path / name)
        return (
            games_of(game, [one, "random"], 20, workers=2),
            pooled.win_share,
            playout.replay(game, [one, one], seed=1).moves,
            data.moves and playout.review(game, one, games=6, judge="flat", seed=1).loss_per_game,
            view.evaluate(3, playout.Rng(1), bots=one).tolist(),
            playout.bot(one)(view, view.legal[1:], playout.Rng(1)),
            games_of(game, [playout.bot("mcts", iterations=5, rollout=one), "random"], 1),
        )

    assert results(bot, "program") == results(Counting, "class")


def test_in_an_environment(tmp_path):
    pytest.importorskip("gymnasium")
    bot = program(tmp_path, **COUNTING)

    def rewards(opponent):
        env = playout.rl.vector_env("gops:cards=4", num_envs=3, opponents=opponent)
        env.reset(seed=1)
        found = [env.step(env.action_masks().argmax(axis=1))[1].tolist() for _ in range(16)]
        copy = pickle.loads(pickle.dumps(env))
        env.close()
        return found, copy

    (found, copy), (expected, _) = rewards(bot), rewards(Counting)
    assert found == expected
    assert (len(pids_in(tmp_path)), alive_in(tmp_path)) == (3, [])
    copy.close()
    with pytest.raises(playout.InputError, match="at most 128"):
        playout.rl.vector_env("gops", num_envs=129, opponents=bot)


def test_against_a_person_and_a_saved_game_starts_nothing(tmp_path):
    spec, saved = program(tmp_path).name, tmp_path / "game.json"
    assert run_cli("play", "gops", spec, "--save", saved, input="1\nquit\n").returncode == 0
    assert len(pids_in(tmp_path)) == 1
    finished = run_cli("play", "gops", "--from", saved, input="quit\n")
    assert finished.returncode == 2
    assert "name the bots again" in finished.stderr
    assert (len(pids_in(tmp_path)), alive_in(tmp_path)) == (1, [])


def test_a_command_is_words_and_no_shell_reads_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program(tmp_path / "my bot", setup="Path('words').write_text(json.dumps(sys.argv[1:]))")
    spec = f"""program:command={sys.executable} "my bot/entry.py" $HOME ; touch x > y *"""
    playout.simulate("gops", [spec, "random"], games=1)
    assert (tmp_path / "words").read_text() == '["$HOME", ";", "touch", "x", ">", "y", "*"]'
    assert sorted(path.name for path in tmp_path.iterdir()) == ["my bot", "words"]
    elsewhere = f'program:command="{sys.executable} entry.py",directory=my bot'
    assert games_of("gops", elsewhere, 2) == games_of("gops", by_seed, 2)


def test_its_name_is_a_spec_and_it_can_be_pickled():
    bot = playout.bot("program", command=["node", "my bot.js", 3])
    assert bot.name == "program:command=node 'my bot.js' 3" == playout.bot(bot.name).name
    assert b"playout._" not in pickle.dumps(bot).replace(b"playout._base.pickling", b"")
    assert pickle.loads(pickle.dumps(bot)).name == bot.name


def test_a_worker_keeps_its_own_modules_from_a_program(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    bot = program(tmp_path, setup="assert os.environ['PYTHONPATH'] == os.path.dirname(__file__)")
    assert playout.compare("gops", bot, "random", games=2, seed=1).forfeits == []
