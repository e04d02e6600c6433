import pickle
import random
import shutil

import pytest

import playout
from tests.fuzzing import ROUNDS, mutated, play_on
from tests.helpers import SAMPLES, assert_one_line_error, games_of, run_cli
from tests.longshot.model import built_in

SAMPLE = SAMPLES / "longshot-stable-1.toml"


def cards(stable):
    horses = playout.load("longshot", stable=stable).options["stable"]["horses"]
    return {int(horse): card for horse, card in horses.items()}


@pytest.mark.parametrize("name", ["a", "b", "c", "plain"])
def test_a_base_alone_is_that_stable(name):
    assert cards({"base": name}) == built_in(name)
    own = playout.load("longshot", stable={"base": name})
    assert games_of(own, "greedy", 20) == games_of(f"longshot:stable={name}", "greedy", 20)


def test_the_sample_changes_only_what_it_names():
    expected = built_in("a")
    expected[3] = {"ability": "lone_ranger", "price": 7, "odds": [8, 6, 4], "marks": [1, 3]}
    expected[5]["ability"] = "none"
    assert cards(SAMPLE) == cards(str(SAMPLE)) == expected
    assert playout.load(f"longshot:stable={SAMPLE}") == playout.load("longshot", stable=SAMPLE)


def test_a_dict_may_number_its_horses_with_ints():
    assert cards({"horses": {2: {"price": 0}}})[2] == built_in("plain")[2] | {"price": 0}


def test_games_pickles_and_records_need_no_file(tmp_path):
    path = shutil.copy(SAMPLE, tmp_path / "mine.toml")
    game = playout.load("longshot", stable=path)
    record = playout.replay(game, "greedy", seed=1)
    record.save(tmp_path / "game.json")
    path.unlink()
    assert pickle.loads(pickle.dumps(game)) == playout.load("longshot", **game.options) == game
    assert playout.load_record(tmp_path / "game.json") == record


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.upper().encode(),
        lambda text: text.replace(' "', '  " ').replace("\n", " \t\n ").encode(),
        lambda text: text.replace("Lone Ranger", "lone-ranger").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved, tmp_path):
    (tmp_path / "mine.toml").write_bytes(saved(SAMPLE.read_text()))
    assert cards(tmp_path / "mine.toml") == cards(SAMPLE)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('horses.3.ability = "Lucky"', ["horses.3.ability", "'Lucky'", "too_lucky", "bread_line"]),
        ("horses.3.cost = 4", ["'cost'", "horses.3", "ability, price, odds, marks"]),
        ("horses.9.price = 4", ["'9'", "1, 2, 3, 4, 5, 6, 7, 8"]),
        ("horses.3.price = 100", ["horses.3.price", "0 to 99", "100"]),
        ("horses.3.price = 2.5", ["horses.3.price", "whole number"]),
        ("horses.3.odds = [5, 4]", ["horses.3.odds", "3 items"]),
        ("horses.3.odds = [5, 4, -1]", ["horses.3.odds[2]", "0 to 99"]),
        ("horses.3.marks = [0]", ["horses.3.marks[0]", "1 to 8"]),
        ("horses.3.marks = [2, 2]", ["horses.3.marks", "twice"]),
        ('base = "d"', ["base", "a, b, c, plain"]),
        ('bass = "a"', ["'bass'", "format, base, horses"]),
        ("", ["is empty", "base", "horses"]),
        ("format = 2", ["format", "must be 1"]),
        ('base = "a"\nhorses.3.ability = "Too Lucky"', ["horses.3.ability", "horse 2 has too"]),
        ("horses.3 = ", ["not valid TOML", "line 1"]),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_choices(text, words, tmp_path):
    (tmp_path / "mine.toml").write_text(text + "\n")
    with pytest.raises(playout.InputError) as caught:
        cards(tmp_path / "mine.toml")
    assert [word for word in ["mine.toml", *words] if word not in str(caught.value)] == []


@pytest.mark.parametrize("key", ["ability", "marks"])
def test_none_is_refused_because_it_could_mean_keep_or_remove(key):
    with pytest.raises(playout.InputError, match=f"horses.1.{key} is None"):
        cards({"base": "a", "horses": {1: {key: None}}})


def test_an_unknown_stable_lists_every_way_to_give_one():
    with pytest.raises(playout.InputError, match=r"a, b, c, plain.*toml file or a dict"):
        cards("d")


def test_the_command_line_reports_a_mistake_in_one_line(tmp_path):
    (tmp_path / "mine.toml").write_text("horses.1.price = -1")
    run = run_cli("simulate", "longshot:stable=mine.toml", "random", cwd=tmp_path.resolve())
    assert_one_line_error(run, "mine.toml", "horses.1.price", "0 to 99")


def assert_refused_or_playable(stables):
    loaded = 0
    for stable in stables:
        try:
            game = playout.load("longshot", stable=stable)
        except playout.InputError:
            continue
        loaded += 1
        assert playout.load("longshot", **game.options) == game
        assert playout.simulate(game, games=40, seed=loaded, threads=1).games == 40
        play_on(game.start(loaded), playout.Rng(loaded))
    assert ROUNDS / 100 < loaded < ROUNDS / 3


def test_fuzzed_tables():
    rng = random.Random(1)
    pool = [playout.load("longshot", stable={"base": name}).options["stable"] for name in "abc"]
    assert_refused_or_playable(mutated(*rng.sample(pool, 2), rng) for _ in range(ROUNDS // 3))


def test_fuzzed_files(tmp_path):
    rng, good = random.Random(2), SAMPLE.read_bytes()

    def damaged(path):
        at = rng.randrange(len(good))
        noise = rng.choice([rng.randbytes(2), b"9", b"9" * 30, b"-", b"[", b'"', b"\n", b".1", b""])
        path.write_bytes(good[:at] + noise + good[at + rng.randrange(4) :])
        return path

    assert_refused_or_playable(damaged(tmp_path / f"{n}.toml") for n in range(ROUNDS // 3))
