"""How often a review's intervals hold. One long review stands for the truth, and short ones are
drawn from its deals, so that a thousand runs need no more judging than one."""

import dataclasses
from collections import defaultdict
from unittest import mock

import numpy as np

import playout
from playout._run.judging import Verdicts
from playout.arena._losses import Losses
from playout.arena._statistics import Shares


def review_of_totals(*arguments, **options):
    """It saves the time of playing the worst moves out."""
    with mock.patch("playout.arena._review.confirmed", return_value=[]):
        return playout.review(*arguments, **options)


def now_and_then(bot, chance):
    """The bot, but for a rare move that is simply the first."""
    sound = playout.bot(bot)
    return lambda view, legal, rng: legal[0] if rng.random() < chance else sound(view, legal, rng)


def on_some_deals(bot):
    """In GOPS it wastes its best card if the first prize is the 1, and so in both seats at once."""
    sound = playout.bot(bot)

    def wasteful(view, legal, rng):
        return legal[-1] if (view.round, view.prize) == (0, 1) else sound(view, legal, rng)

    return wasteful


class LongReview:
    def __init__(self, game, bot, against, games, judge):
        with mock.patch.object(Losses, "add", autospec=True, side_effect=Losses.add) as add:
            self.found = review_of_totals(game, bot, against, games, judge=judge, seed=1)
        parts = [call.args[1] for call in add.call_args_list]
        firsts = np.cumsum([0] + [len(one.won) for one in parts])
        deal_of = np.concatenate([one.deal_of + at for one, at in zip(parts, firsts, strict=False)])
        self._whole = dataclasses.replace(
            parts[0],
            verdicts=Verdicts.joined([one.verdicts for one in parts]),
            **{
                name: np.concatenate([getattr(one, name) for one in parts])
                for name in ("won", "steps", "lengths")
            },
        )
        self._rows = np.split(deal_of.argsort(), np.bincount(deal_of).cumsum()[:-1])

    def _drawn(self, games, rng):
        game, whole = self.found.game, self._whole
        deals = rng.integers(len(self._rows), size=-(-games // game.players))
        by_deal = [self._rows[deal] for deal in deals]
        rows = np.concatenate(by_deal)
        losses = Losses(game)
        losses.add(
            dataclasses.replace(
                whole,
                won=whole.won[deals],
                deal_of=np.arange(len(deals)).repeat(list(map(len, by_deal))),
                steps=whole.steps[rows],
                lengths=whole.lengths[rows],
                verdicts=Verdicts(*(column[rows] for column in vars(whole.verdicts).values())),
            )
        )
        return losses

    def coverage(self, games, runs):
        """For each figure, the part of its intervals that held; and the total's width, over that
        which would hold 95 % of the runs' totals."""
        found, rng = self.found, np.random.default_rng(games)
        truths = {(one.split, one.name): one.loss_per_game for one in found.losses}
        truths |= {"total": found.loss_per_game, "win share": found.win_share}
        held, totals, widths = defaultdict(list), [], []
        for _ in range(runs):
            losses = self._drawn(games, rng)
            intervals = {(one.split, one.name): one.interval for one in losses.rows()}
            total, intervals["total"] = losses.per_game()
            intervals["win share"] = Shares.of(losses.won, found.game.players).interval()
            for name, (low, high) in intervals.items():
                held[name].append(low <= truths[name] <= high)
            totals.append(total)
            widths.append(np.ptp(intervals["total"]))
        needed = np.ptp(np.quantile(totals, [0.025, 0.975])) or np.nan
        return {name: np.mean(one) for name, one in held.items()}, np.median(widths) / needed
