"""CI runs this against the sanitizer build too."""

import contextlib
import json
import pickle
import random

import numpy as np
import pytest

import playout
from playout._model import model_file
from tests.fuzzing import ROUNDS, mutated
from tests.helpers import SAMPLES, assert_one_line_error, run_cli

SAMPLE = SAMPLES / "longshot.v1.model"  # a checkpoint
DATA = SAMPLE.read_bytes()
FACTS, NUMBERS = model_file.unpacked(DATA, "the sample")
WITH_POLICY = SAMPLES / "longshot.v2.model"


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "mine.model").write_bytes(data)
        return playout.load_model(tmp_path / "mine.model")

    return load


def test_format_1_opens_and_judges_as_it_did():
    model = playout.load_model(SAMPLE)
    assert (model.game, model.games, model.seed) == (playout.load("longshot"), 1024, 1)
    views = [
        state.view(0) for state in playout.replay("longshot", "random", seed=1).states()[:60:10]
    ]
    recorded = json.loads(SAMPLE.with_suffix(".json").read_text())
    assert [model(views).tolist(), model.win_share(views).tolist()] == recorded


def test_format_2_opens_and_judges_as_it_did():
    model = playout.load_model(WITH_POLICY)
    states = playout.replay("longshot", "random", seed=1).states()[:60:10]
    views = [state.view(state.to_act[0]) for state in states]
    found = model(views), model.win_share(views), model.policy(views).max(axis=1)
    assert np.array(found).tolist() == json.loads(WITH_POLICY.with_suffix(".json").read_text())


def test_saving_and_pickling_keep_every_byte(tmp_path):
    model = pickle.loads(pickle.dumps(playout.load_model(SAMPLE)))
    model.save(tmp_path / "copy.model")
    assert (tmp_path / "copy.model").read_bytes() == DATA
    model.save(tmp_path)
    assert playout.load_model(tmp_path) == model


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is not a playout model"),
        (pickle.dumps(print), "is not a playout model"),
        ((SAMPLES / "gops-4-cards.v1.solution").read_bytes(), "is not a playout model"),
        (DATA.replace(b"\r\n", b"\n"), "is not a playout model"),
        (DATA[:30], "cut short"),
        (DATA[:-1], "checksum"),
        (DATA + b"\n", "checksum"),
        (DATA[:16] + b"\3" + DATA[17:], "has format 3, but this playout reads up to 2"),
        (model_file.packed([], NUMBERS), "does not say what it is for"),
        (model_file.packed(FACTS | {"game": "chess"}, NUMBERS), "'chess', which is no game"),
        (model_file.packed(FACTS | {"features": 7}, NUMBERS), "version 7 of longshot's features"),
        (model_file.packed(FACTS | {"units": 128}, NUMBERS), "do not fit its shape"),
        (model_file.packed(FACTS | {"inputs": 2**30}, NUMBERS), "from 1 to 65536 inputs"),
        (model_file.packed(FACTS, NUMBERS * np.float32("nan")), "weights are out of range"),
        (model_file.packed(FACTS, NUMBERS + 1e30), "weights are out of range"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_foreign_file_is_named_with_its_fault(load, data, words):
    with pytest.raises(playout.InputError, match=rf"mine\.model.* {words}"):
        load(data)


@pytest.mark.parametrize("key", ["inputs", "policy_inputs"])
@pytest.mark.parametrize("change", [-1, 1])
def test_weights_for_other_inputs_never_reach_the_engine(load, key, change):
    facts, numbers = model_file.unpacked(WITH_POLICY.read_bytes(), "the sample")
    facts |= {key: facts[key] + change, "weights": facts["weights"] + 64 * change}
    data = model_file.packed(facts, np.resize(numbers, facts["weights"]))
    with pytest.raises(playout.InputError, match="inputs"):
        playout.simulate("longshot", load(data).bot, 1)


def test_a_model_of_copenhagen_from_before_its_last_inputs_goes_without_them(load):
    """With the 2,682 inputs of release 2, it judges as it does with weights of 0 for the rest."""
    facts, numbers = model_file.unpacked(playout.train("copenhagen", 2, seed=1)._data, "new")
    rows = numbers.reshape(-1, 64).copy()
    rows[2682 : facts["inputs"]] = 0
    fewer = np.delete(rows, np.s_[2682 : facts["inputs"]], axis=0)
    older = load(model_file.packed(facts | {"inputs": 2682, "weights": fewer.size}, fewer))
    views = [state.view(0) for state in playout.replay("copenhagen", "greedy", seed=1).states()]
    assert older(views).tolist() == load(model_file.packed(facts, rows))(views).tolist()


def test_a_policy_with_too_few_outputs_uses_its_last(load):
    facts, numbers = model_file.unpacked(WITH_POLICY.read_bytes(), "the sample")
    facts |= {"policy_outputs": 1, "weights": facts["weights"] - 64 * (facts["policy_outputs"] - 1)}
    model = load(model_file.packed(facts, numbers[: facts["weights"]]))
    assert playout.simulate("longshot", model.bot, 1).games == 1


def test_no_changed_bit_goes_unnoticed():
    rng = random.Random(1)
    for place in [*range(24), *(rng.randrange(len(DATA)) for _ in range(100)), len(DATA) - 1]:
        data = bytearray(DATA)
        data[place] ^= 1 << rng.randrange(8)
        with pytest.raises(playout.InputError):
            playout.Model(bytes(data))


@pytest.mark.parametrize("sample", [SAMPLE, WITH_POLICY], ids=["format 1", "format 2"])
def test_whatever_has_a_right_checksum_is_refused_or_safe(load, sample):
    rng, loaded = random.Random(2), 0
    sound_facts, sound_numbers = model_file.unpacked(sample.read_bytes(), "the sample")
    view = playout.load("longshot").start(1).view(0)
    for _ in range(ROUNDS // 5):
        facts, numbers = mutated(sound_facts, sound_facts, rng), sound_numbers.copy()
        numbers[rng.randrange(len(numbers)) :] = rng.choice([0, 0, 1000, -1000, 1e-44, np.inf])
        if "NaN" in json.dumps(facts):
            continue
        with contextlib.suppress(playout.InputError):
            model = load(model_file.packed(facts, numbers[: rng.choice([None, None, None, -7])]))
            assert json.dumps([repr(model), model.to_dict()], allow_nan=False)
            assert np.isfinite([model(view), model.win_share(view)]).all()
            for bot in model.bot, playout.bot("expert", value=model, positions=60):
                assert bot(view, view.legal, playout.Rng(1)) in view.legal
            if sample == WITH_POLICY:
                assert model.policy(view).sum() == pytest.approx(1)
            loaded += 1
    assert ROUNDS / 50 < loaded < ROUNDS // 5


def test_the_command_says_so_in_a_line(tmp_path):
    (tmp_path / "bad.model").write_bytes(DATA[:-9])
    for bot, words in (
        ("learned:value=bad.model", "damaged"),
        ("mcts:value=no.model", "cannot read"),
    ):
        assert_one_line_error(run_cli("simulate", "longshot", bot, cwd=tmp_path), ".model", words)
