"""Time limits and banks. The margins are wide, since a test may run on a busy machine."""

import time

import pytest

import playout
from tests.contests.tools import heard_in, program
from tests.helpers import run_cli

pytestmark = pytest.mark.filterwarnings("error", "ignore:bot .* (forfeited|was set aside)")

SHORT = "gops:cards=4"
ENDLESS = [
    "flat:playouts=1000000",
    "mcts:iterations=10000000",
    "mcts:iterations=10000000,rollout=greedy",
    "expert:positions=100000000",
    "lookahead:worlds=1000000",
]


def worth(view):
    return float(view.scores[0] - view.scores[1])


@playout.batched
def worths(views):
    return views["scores"][:, 0] - views["scores"][:, 1]


def by_the_clock(view, legal, rng):
    until = playout.time_left() - 0.002
    while playout.time_left() > until:
        pass
    return legal[time.perf_counter_ns() // 1000 % len(legal)]


def sleeping(seconds):
    def sleeper(view, legal, rng):
        time.sleep(seconds)
        return legal[0]

    return sleeper


def standing_of(bot, game=SHORT, games=2, other="random", **options):
    found = playout.tournament(game, {"it": bot, "other": other}, games, seed=1, **options)
    return found, next(one for one in found.standings if one.bot == "it")


@pytest.mark.parametrize("game", ["gops:cards=8", "gops:cards=7,players=3", "copenhagen:target=8"])
@pytest.mark.parametrize("bot", ENDLESS)
def test_a_search_fits_into_the_limit(bot, game):
    found, standing = standing_of(bot, game, time_limit=0.01, workers=1)
    assert standing.seconds_per_move < 0.01
    assert standing.forfeits < standing.games
    assert found.by_clock == ("it",)


@pytest.mark.parametrize("value", [worth, worths])
@pytest.mark.parametrize("search", ["lookahead:worlds=1000000", "mcts:iterations=10000000"])
def test_so_does_one_with_a_guide_in_python(search, value):
    found, standing = standing_of(playout.bot(search, value=value), time_limit=0.05)
    assert standing.seconds_per_move < 0.05
    assert standing.forfeits < standing.games  # a stall of the machine may cost one
    assert (standing.problems, found.by_clock) == ((), ("it",))


@pytest.mark.parametrize("game", ["gops", "gops:players=3,cards=6", "copenhagen", "longshot"])
@pytest.mark.parametrize(
    "bot", ["flat:playouts=40", "mcts:iterations=60", "expert:positions=300", "lookahead:worlds=3"]
)
def test_a_generous_limit_leaves_a_seeds_games_alone(bot, game):
    timed = playout.compare(game, bot, "greedy", games=4, seed=1, time_limit=100, time_bank=5)
    assert timed == playout.compare(game, bot, "greedy", games=4, seed=1)
    assert timed.by_clock == ()


@pytest.mark.parametrize("bot", ["flat:seconds=1", "mcts:seconds=1", "expert:seconds=1"])
def test_a_search_spreads_its_bank_over_the_game(bot):
    found = playout.compare("longshot", bot, "random", games=2, seed=1, time_bank=0.3)
    assert (found.forfeits, found.by_clock) == ([], found.bots[:1])


def test_a_built_in_bot_with_seconds_is_timed_but_has_no_highlights():
    found, standing = standing_of("flat:seconds=0.001")
    assert standing.seconds_per_move > 0.0001
    assert (found.highlights, found.by_clock) == ([], ("it",))


def test_a_built_in_bot_that_cannot_keep_to_the_limit_forfeits():
    bots = ["learned", "random", "match"]
    found = playout.tournament("gops", bots, 100, seed=1, time_limit=1e-7)
    assert list(found.set_aside) == ["learned"]
    assert {(one.cause, one.message) for one in found.forfeits} == {
        ("timeout", "took more than 1e-07 s")
    }


@pytest.mark.parametrize("name", ["flat", "mcts", "expert"])
def test_seconds_take_the_place_of_the_count(name):
    view, bot = playout.load("gops").start(1).view(0), playout.bot(name, seconds=0.2)
    began = time.perf_counter()
    assert bot(view, view.legal, playout.Rng(1)) in view.legal
    assert 0.1 < time.perf_counter() - began < 5
    assert len(playout.advise(view, f"{name}:seconds=0.001", seed=1).opinions) == 13


def test_a_count_that_is_changed_still_binds():
    def moves(bot):
        return playout.replay("gops", [bot, "random"], seed=1).moves

    for bot in "flat:playouts=20", "mcts:iterations=50", "expert:positions=200":
        assert moves(f"{bot},seconds=1000") == moves(bot)


def test_a_simulation_says_that_it_cannot_be_repeated():
    found = playout.simulate(SHORT, ["flat:seconds=0.0001", "random"], games=2, seed=1)
    assert found.by_clock == ("flat:seconds=0.0001",)
    assert "cannot be repeated" in repr(found)
    assert playout.simulate(SHORT, ["flat:seconds=0", "random"], games=2).by_clock == ()
    printed = run_cli("simulate", SHORT, "flat:seconds=0.0001", "--games", 1).stdout
    assert "cannot be repeated from its seed" in printed


def test_seconds_are_noticed_behind_a_files_name(tmp_path):
    (tmp_path / "mine.py").write_text("import playout\nv3 = playout.bot('flat', seconds=0.0001)")
    bots = [f"{tmp_path}/mine.py:v3", "random"]
    found = [playout.simulate(SHORT, bots, games=2, workers=count) for count in (0, 1)]
    found += [playout.compare(SHORT, *bots, games=2, workers=count) for count in (0, 1)]
    assert {one.by_clock for one in found} == {(bots[0],)}


def test_there_is_no_time_left_without_a_limit():
    def bot(view, legal, rng):
        return legal[0] if playout.time_left() is None else -1

    assert playout.time_left() is None
    found = playout.compare(SHORT, bot, "random", games=4, seed=1)
    assert (found.forfeits, found.by_clock) == ([], ())


def told_plainly(view, legal, rng):
    return legal[0] if 6 < playout.time_left() <= 12 else -1


@playout.batched
def told_in_bulk(views, mask, rng):
    is_right = 6 < playout.time_left() <= 12 and len(views) == 1
    return mask.argmax(axis=1) - 99 * (not is_right)


@pytest.mark.parametrize("form", ["plain", "batched", "compiled"])
def test_every_form_of_bot_is_told_its_time_with_the_bank(form):
    if form == "compiled":
        pytest.importorskip("numba")
    bot = {"plain": told_plainly, "batched": told_in_bulk}.get(form)
    bot = bot or playout.compiled(told_plainly)
    found = playout.compare(SHORT, bot, "random", games=40, seed=1, time_limit=5, time_bank=7)
    assert (found.forfeits, found.by_clock) == ([], found.bots[:1])


@pytest.mark.parametrize("game", [SHORT, "playout.examples.kuhn:Kuhn", "longshot:players=3"])
def test_a_bot_that_reads_its_clock_has_no_problem(game):
    found = playout.check(game, by_the_clock, games=2, seed=1, time_limit=5)
    assert (found.problems, found.by_clock) == ([], ("by_the_clock",))
    assert "cannot be repeated" in repr(found)


def test_it_is_never_asked_again_without_its_clock():
    def bot(view, legal, rng):
        time.sleep(600 * (playout.time_left() is None))
        return legal[0]

    found = playout.compare("longshot:players=3", bot, "random", games=12, seed=1, time_limit=1)
    assert found.forfeits == []


def test_one_that_also_remembers_its_game_gets_it_to_itself():
    seen = []

    def remembering(view, legal, rng):
        if view.round == 0:
            seen.clear()
        seen.append(playout.time_left())
        return legal[0] if len(seen) == view.round + 1 else -1

    assert standing_of(remembering, games=200, other=sleeping(0), time_limit=5)[1].forfeits == 0


@pytest.mark.parametrize("kind", ["python", "batched", "program"])
@pytest.mark.parametrize(("bank", "forfeits"), [(0.9, 0), (0.12, 2)])
def test_the_bank_is_for_each_seat_and_game(kind, bank, forfeits, tmp_path):
    """Each of four moves overruns by 0.05 s or more."""
    bot = {
        "python": sleeping(0.06),
        "batched": playout.batched(lambda views, mask, rng: time.sleep(0.06) or mask.argmax(1)),
        "program": program(tmp_path, "time.sleep(0.06); say(action)"),
    }[kind]
    found = playout.compare(SHORT, bot, "random", games=2, seed=1, time_limit=0.01, time_bank=bank)
    assert [one.cause for one in found.forfeits] == ["timeout"] * forfeits
    assert found.problems == ((), ())
    if kind == "program":
        told = [one["seconds"] for one in heard_in(tmp_path)[0] if one["type"] == "move"]
        assert told[0] == pytest.approx(0.01 + bank)
        assert told[1] <= told[0] - 0.02


def test_a_move_that_only_just_overruns_forfeits_and_its_opponent_does_not():
    found = playout.compare(SHORT, sleeping(0.15), sleeping(0), games=2, seed=1, time_limit=0.1)
    assert (found.forfeit_counts, found.problems) == ((2, 0), ((), ()))
    assert {one.message for one in found.forfeits} == {"took more than 0.1 s"}


def test_start_up_is_not_charged_also_after_a_crash(tmp_path):
    setup = "time.sleep(0.8); is_first = len(list(Path(__file__).parent.glob('heard*'))) == 1"
    bot = program(tmp_path, "sys.exit(1) if is_first else say(action)", setup=setup)
    found = playout.compare(SHORT, bot, "random", games=4, seed=1, time_limit=0.3, workers=1)
    assert [one.cause for one in found.forfeits] == ["crash"]


def test_a_program_that_goes_by_its_time_has_no_problem(tmp_path):
    move = "time.sleep(message['seconds'] / 20); say(legal[time.time_ns() // 1000 % len(legal)])"
    finished = run_cli(
        "check", SHORT, program(tmp_path, move).name, "--games", 4, "--time-limit", 0.3
    )
    assert finished.returncode == 0, finished.stdout
    assert "cannot be repeated from its seed" in " ".join(finished.stdout.split())


def test_a_folder_goes_on_under_the_same_clock_alone(tmp_path):
    def run(games, **limits):
        return standing_of(by_the_clock, games=games, out=tmp_path, **limits)[0]

    run(2, time_limit=5)
    found = run(4, time_limit=5)
    assert (found.by_clock, found.highlights) == (("it",), [])
    assert playout.load_tournament(tmp_path) == found
    with pytest.raises(playout.InputError, match=r"'it' changed .* \(other time limits\)"):
        run(6, time_limit=5, time_bank=1)


@pytest.mark.parametrize("bank", [-1, 0, float("nan"), 1e7, "5"])
def test_a_bad_bank(bank):
    with pytest.raises(playout.InputError, match="time_bank must be"):
        playout.compare("gops", "match", "random", time_bank=bank)
