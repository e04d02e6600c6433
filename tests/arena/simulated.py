"""Results with a known truth, to show that verdicts and intervals keep their promises."""

import itertools
from typing import NamedTuple

import numpy as np

from playout._execution.play.tally import Side, Tally
from playout._model.totals import Moments, Totals
from playout.arena import _mixed_ratings
from playout.arena._compare import GROWTH, _parts_of, _steps
from playout.arena._ratings import ELO
from playout.arena._schedules import Schedule
from playout.arena._statistics import Shares


def sequential_test(rule, chances, rng, most=200_000):
    """A block's gain is -1, 0 or 1, with these chances. Gives the verdict and the blocks."""
    counts = np.zeros(3)
    for deals in _steps(most, GROWTH):
        counts += rng.multinomial(len(deals), chances)
        total, squares = counts @ [0, 0.5, 1], counts @ [0, 0.25, 1]
        shares = Shares(deals.stop, total / deals.stop, squares - total**2 / deals.stop)
        if rule.is_settled(shares):
            break
    return rule.passed(shares), shares.blocks


def chances_of(gain, differing):
    """`differing` is the part of the blocks in which the two bots fare differently."""
    return [(differing - gain) / 2, 1 - differing, (differing + gain) / 2]


class ToleranceRuns(NamedTuple):
    wrong: float  # the part of the verdicts
    blocks: float  # in the mean
    walds_blocks: float  # of a test that knows the variance, and looks all the time


def tolerance_runs(rule, gain, differing, up, down, runs):
    """A block's gain is `up`, 0 or -`down`. It is not 0 in a part `differing`, or in as few blocks
    as the true `gain` needs."""
    differing = max(differing, gain / up, -gain / down)
    better = (gain + differing * down) / (up + down)
    chances = np.clip([differing - better, 1 - differing, better], 0, 1)
    gains = np.array([-down, 0, up])
    values, rng = (1 + gains) / 2, np.random.default_rng(1)
    looks = [part for step in _steps(rule.most_blocks, GROWTH) for part in _parts_of(step)]
    verdicts, blocks = [], []
    for _ in range(runs):
        counts = rng.multinomial(list(map(len, looks)), chances).cumsum(axis=0)
        for deals, row in zip(looks, counts, strict=True):
            mean = row @ values / deals.stop
            by_share = tuple(zip(values, row, strict=True))
            verdict = rule.passed(Shares(deals.stop, mean, row @ (values - mean) ** 2, by_share))
            if verdict is not None:
                break
        verdicts.append(verdict)
        blocks.append(deals.stop)
    alpha, variance = 1 - rule.confidence, chances @ gains**2 - gain**2
    walds = (1 - 2 * alpha) * np.log((1 - alpha) / alpha) * variance / (2 * rule.tolerance**2)
    return ToleranceRuns(1 - verdicts.count(gain > rule.at_least) / runs, np.mean(blocks), walds)


def _moments(values):
    return len(values), int(values.sum()), int(values @ values)


def tally_of(ranks, scores=None):
    """What the engine adds up, from ranks and scores by deal, seating and bot."""
    bots = range(ranks.shape[2])
    scores = np.zeros_like(ranks) if scores is None else scores
    nets = np.sign(ranks[..., None, :] - ranks[..., :, None]).sum(axis=1)
    points = nets.sum(axis=2)
    shares = ((ranks == 1) * 840 // (ranks == 1).sum(axis=2, keepdims=True)).sum(axis=1)
    bot_sums = [(*_moments(shares[:, a]), *(points[:, a] @ points).tolist()) for a in bots]
    meetings = [
        (
            *_moments(nets[:, a, b]),
            *_moments((scores[..., a] - scores[..., b]).sum(axis=1)),
            int((ranks[..., a] == ranks[..., b]).sum()),
            0,
        )
        for a, b in itertools.combinations(bots, 2)
    ]
    return Tally(
        Totals((), Moments(), Moments(), tuple(bot_sums), tuple(meetings)), (Side(),) * len(bots)
    )


def mixed_ranks(game, strengths, deals, rng, shared_luck=0.0, taste=0.0):
    """Plackett-Luce ranks at each table of a real schedule. In the part `shared_luck` of a deal's
    games a bot has the same luck, and `taste` is how much its strength varies by table."""
    bots = [f"{number:03}" for number in range(len(strengths))]
    schedule = Schedule.of(game, True, len(bots), None)
    schedule.fill(bots)
    by_table = {}
    for table in schedule.tables(bots):
        shape = deals, len(schedule.block), len(table)
        of_deal = rng.gumbel(size=(deals, 1, len(table)))
        luck = np.where(rng.random(shape) < shared_luck, of_deal, rng.gumbel(size=shape))
        merits = strengths[list(map(int, table))] + taste * rng.normal(size=len(table)) + luck
        by_table[table] = 1 + (merits[..., None, :] > merits[..., :, None]).sum(axis=3)
    return bots, schedule.block, by_table


def mixed_ratings(*arguments, **options):
    """Strengths, and the radii of their intervals."""
    bots, block, by_table = mixed_ranks(*arguments, **options)
    tallies = {table: tally_of(ranks) for table, ranks in by_table.items()}
    found = _mixed_ratings.estimate(bots, block, tallies)
    return found.rating / ELO, found.rating_radius / ELO
