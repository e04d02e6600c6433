"""The native counts against plain Python, which goes through the checked API."""

import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import playout
from playout._balance import estimates
from playout._balance.counts import Usage
from playout._balance.experiments import Experiment, ExperimentTask, Meddling, kinds_in
from playout._bots.ref import BotRef
from playout._execution.host import Host
from playout._execution.settings import settings_of
from playout._execution.task import Attempt
from playout.arena._losses import kinds_of
from playout.rules import Int, Rules, action
from tests.arena.cluster import cluster
from tests.balance.tools import figures, small_study
from tests.contests.tools import by_seed, program

GAMES = 40
KINDS = kinds_of(playout.load("longshot"))


@pytest.fixture(
    scope="module", params=["gops:players=3,cards=5", "copenhagen", "longshot:players=3"]
)
def studied(request, tmp_path_factory):
    out = tmp_path_factory.mktemp("study")
    study = small_study(request.param, bots=["random", "greedy"], games=GAMES, training=8, out=out)
    records = [playout.replay(study.game, "greedy", seed=3, index=i) for i in range(GAMES)]
    [model] = map(playout.load_model, (out / "models").iterdir())
    return study, records, model


def test_endings(studied):
    study, records, _ = studied
    for bot in "random", "greedy":
        result = playout.simulate(study.game, bot, GAMES, seed=3)
        assert list(figures(study, bot, "seat").values()) == pytest.approx(result.win_share)
    draws = statistics.mean(one.ranks.count(1) > 1 for one in records)
    assert figures(study, "greedy", "draws") == {None: pytest.approx(draws)}
    by_rank = [
        [score for _, score in sorted(zip(one.ranks, one.scores, strict=True))] for one in records
    ]
    margins = [abs(scores[0] - scores[1]) for scores in by_rank]
    for measure, values in ("length", [one.length for one in records]), ("margin", margins):
        assert figures(study, "greedy", measure)[None] == pytest.approx(np.mean(values))
        for part, value in figures(study, "greedy", f"{measure}_quantile").items():
            assert value == np.quantile(values, part, method="inverted_cdf")
    shown = {one.title: one.record for one in study.highlights}
    assert shown["first game"].moves == records[0].moves
    assert shown["longest game"].moves == max(records, key=lambda one: one.length).moves


@pytest.mark.parametrize("what", ["kind", "action"])
def test_offers_and_takes(studied, what):
    study, records, _ = studied
    name_of = kinds_of(study.game).__getitem__ if what == "kind" else study.game.action_name
    offered, taken, only = Counter(), Counter(), Counter()
    for record in records:
        for state, (seat, move) in zip(record.states(), record.moves, strict=False):
            names = set(map(name_of, state.legal(seat)))
            (offered if len(names) > 1 else only).update(names)
            taken[name_of(move)] += len(names) > 1

    def per_game(measure):
        counted = figures(study, "greedy", f"{what}_{measure}").items()
        return {name: round(GAMES * value) for name, value in counted if value}

    assert (per_game("offered"), per_game("only")) == (offered, only)
    rates = {name: taken[name] / times for name, times in offered.items()}
    assert figures(study, "greedy", f"{what}_taken") == pytest.approx(rates)


def test_the_favourite_is_the_models(studied):
    study, records, model = studied
    wins = np.zeros(10)
    for record in records:
        states = record.states()[:-1]
        steps = [one for at, one in enumerate(states) if not at or len(states[at - 1].to_act) == 1]
        shares = (np.array(record.ranks) == 1) / record.ranks.count(1)
        for stage in range(10):
            state = steps[stage * len(steps) // 10]
            chances = model.win_share([state.view(seat) for seat in range(study.game.players)])
            wins[stage] += shares[chances == chances.max()].mean()
    assert list(figures(study, "greedy", "favourite").values()) == pytest.approx(wins / GAMES)


def test_the_ladder_is_one_bot_among_the_other():
    study = small_study("gops:cards=6", bots=["greedy", "match"], games=2000, training=1)
    assert study.bots == ("random", "greedy", "match")
    expected = playout.simulate("gops:cards=6", ["match", "random"], 100_000, seed=1).win_share[0]
    assert figures(study, "match", "ladder")["random"] == pytest.approx(expected, abs=0.03)
    assert figures(study, "match", "weaker_wins")["random"] == pytest.approx(1 - expected, abs=0.03)


def plain(view, legal, rng):
    return rng.choice(legal)


@playout.batched
def batched(views, mask, rng):
    return rng.choice(mask)


@playout.compiled
def compiled(view, legal, rng):
    return legal[rng.below(len(legal))]


def table_with(bot, **options):
    return small_study("longshot", bots={"mine": bot}, games=12, training=1, **options).table()


@pytest.mark.parametrize("form", [plain, batched, compiled])
def test_every_form_of_a_bot_gets_the_same_figures(form):
    table = table_with(form)
    assert table == table_with("random")
    assert any(row["measure"] == "loss_if_forbidden" and row["value"] for row in table)


def test_so_does_a_program(tmp_path):
    assert table_with(program(tmp_path)) == table_with(by_seed)


def counted(bot, purpose, kind, game="longshot"):
    game = playout.load(game)
    kinds = kinds_in(game)
    experiment = Experiment(purpose, "bot", kind, kinds.actions_of(kinds.names.index(kind)))
    bots = (BotRef.of(bot, game),) * 2
    task = ExperimentTask(settings_of(game, 1), bots, range(30), experiment, Meddling(), None)
    return task.do(Host(), Attempt()).counts


@pytest.mark.parametrize("purpose", ["forbid", "force"])
def test_a_handicap_binds_one_seat_in_each_game(purpose):
    offers = []

    def spy(view, legal, rng):
        kinds = [KINDS[one] for one in legal]
        whole = view.sample(playout.Rng(0)).legal(view.seat)
        if legal != whole:
            offers.append(set(kinds))
        assert legal == view.legal
        return rng.choice(legal)

    assert counted(spy, purpose, "bet").won == counted("random", purpose, "bet").won
    assert len(offers) > 100
    assert all(one == {"bet"} if purpose == "force" else "bet" not in one for one in offers)


def bets_if_it_can(view, legal, rng):
    whole = view.sample(playout.Rng(0)).legal(view.seat)
    return next((one for one in whole if KINDS[one] == "bet"), whole[0])


def needs_its_bets(view, legal, rng):
    return legal[legal.index(bets_if_it_can(view, legal, rng))]


def test_a_bot_that_cannot_do_without_a_kind_gets_a_random_move():
    insisting = counted(bets_if_it_can, "forbid", "bet").won
    assert insisting.mean != 840  # which is what it has if nothing changes
    assert counted(needs_its_bets, "forbid", "bet").won == insisting


def test_any_other_failure_is_an_error():
    with pytest.raises(playout.BotError, match="returned 999, which is not a legal action"):
        table_with(lambda view, legal, rng: 999)


def test_the_interval_of_a_rate_allows_for_moves_that_go_together():
    rng, misses = np.random.default_rng(1), 0
    for _ in range(400):
        offers = rng.integers(1, 30, 200)
        takes = rng.binomial(offers, rng.beta(0.5, 1.5, 200))
        sums = offers.sum(), takes.sum(), 0, offers @ offers, takes @ takes, 0, offers @ takes, 0
        low, high = estimates.taken(Usage(*map(int, sums))).interval()
        misses += not low <= 0.25 <= high
    assert 8 <= misses <= 32


@playout.factory
def by_options(game):
    cards = game.options["cards"]

    def bot(view, legal, rng):
        assert view.game.options["cards"] == cards
        return rng.choice(legal)

    return bot


def test_the_counts_do_not_depend_on_threads():
    game = playout.load("longshot")
    bots, judge = (BotRef.of("greedy", game),), playout.load_model("longshot")
    experiment = Experiment("self", "greedy")
    task = ExperimentTask(settings_of(game, 1), bots, range(150), experiment, Meddling(), judge)
    one, three = (task.do(Host(threads=count), Attempt()).counts for count in (1, 3))
    assert one.to_dict() == three.to_dict()
    assert one.judged == 150


def spread_study(**place):
    vary = {"cards": [3, 4], "players": [2, 3]}
    return small_study("gops", vary, bots=[by_options, "trained"], **place).to_dict()


def test_it_is_the_same_study_wherever_it_is_played():
    here = spread_study()
    assert spread_study(workers=2) == here
    assert spread_study(workers=6) == here  # which trains several variants at once
    with ThreadPoolExecutor(2) as executor:
        assert spread_study(workers=None, executor=executor) == here


@pytest.mark.slow
def test_also_on_a_cluster(tmp_path):
    pig = "playout.examples.pig:Pig", {"target": [10, 15]}
    with cluster(tmp_path, 2) as (client, _):
        place = {"workers": None, "executor": client.get_executor(pure=False)}
        assert spread_study(**place) == spread_study()
        assert small_study(*pig, **place).to_dict() == small_study(*pig).to_dict()


class Huge(Rules):
    cells = Int(0, 9)[2100]

    def legal(self, seat, offer):
        offer.add()

    @action()
    def add(self, seat, chance):
        self.cells[seat] = chance.below(10)
        self.over = seat == 1
        self.turn = 1 - seat

    def score(self, seat):
        return self.cells[seat]


def test_a_game_that_no_network_can_take_has_no_tension(tmp_path):
    study = small_study(Huge)
    assert (study.strong, study.training) == ("mcts:iterations=100", 0)
    assert "favourite" not in {row["measure"] for row in study.table()}
    assert "too large" in study.notes[-1]
    study.report(tmp_path / "page.html")
    with pytest.raises(playout.InputError, match="its view is too large"):
        small_study(Huge, bots="trained")
