"""What might be said of one variant, and the bar that each claim must pass. docs/design.md lists
the bars."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from playout._balance import estimates
from playout._balance.counts import Counts
from playout._balance.estimates import Share
from playout._balance.experiments import Experiment
from playout._balance.ladder import RANDOM, SECOND, TRAINED, Ladder
from playout._balance.suspects import Suspect, suspects_in
from playout._balance.variant import Variant
from playout._base import _core
from playout._model.intervals import Z

MATTERS = 0.1  # of a fair share
SKILL = 0.1  # of the way from a fair share to all wins
MOST_DRAWS = 0.5
MOST_STALLS = 0.01
# By stage: how far the favourite may have come, of the way from its chance at the start to 1.
# Where each turn counts the same, it has come 0.37 and 0.5 of the way.
DECIDED = {3: 0.55, 5: 0.8}
NAMED_ACTIONS = 4


class Bar(NamedTuple):
    """A share must be past `matters`, and its interval past `sure`."""

    sign: int  # 1 if it must be above them, and else -1
    matters: float
    sure: float

    def is_passed(self, share: Share, z: float = Z) -> bool:
        nearer = min(self.sign * end for end in share.interval(z))
        return nearer > self.sign * self.sure and self.sign * (share.mean - self.matters) >= 0

    @property
    def halved(self) -> Bar:
        """For a lesser effect of the same sort."""
        return self._replace(matters=(self.matters + self.sure) / 2)


class Witness(NamedTuple):
    """The same figure, from another bot than the strong one."""

    bot: str
    share: Share
    agrees: bool
    words: str = ""  # before the figure

    @staticmethod
    def at(bot: str, share: Share, bar: Bar) -> Witness:
        return Witness(bot, share, bar.is_passed(share))


class Claim(NamedTuple):
    kind: str
    subject: str
    share: Share
    bar: Bar
    text: str
    witness: Witness | None


def claims_of(variant: Variant, ladder: Ladder) -> Iterator[Claim]:
    refuted = refuted_seats(variant, ladder)
    yield from _of_endings(variant, ladder)
    yield from (one for _, one in _of_seats(variant, ladder) if one not in refuted)
    yield from _of_luck(variant, ladder)
    yield from _of_tension(variant, ladder)
    for suspect in suspects_in(variant.game, variant.self_play(ladder.strong)):
        harmless = variant.lone_share(suspect.experiments(ladder.strong)[1])
        if not loss_in(variant).halved.is_passed(harmless):
            yield _of_suspect(variant, ladder, suspect)


def doubtful_seats(variant: Variant, ladder: Ladder) -> list[tuple[int, Claim]]:
    """A model may have learned one seat's play better than another's. Intervals do not show that,
    so a second model is asked about what only the trained one shows."""
    return [
        (seat, one)
        for seat, one in (_of_seats(variant, ladder) if ladder.strong == TRAINED else ())
        if one.bar.is_passed(one.share) and not (one.witness and one.witness.agrees)
    ]


def refuted_seats(variant: Variant, ladder: Ladder) -> list[Claim]:
    return [
        one
        for seat, one in doubtful_seats(variant, ladder)
        if not one.bar.halved.is_passed(estimates.seat_shares(variant.self_play(SECOND))[seat])
    ]


def loss_in(variant: Variant) -> Bar:
    fair = 1 / variant.game.players
    return Bar(-1, fair * (1 - MATTERS), fair)


def percent(share: Share) -> str:
    low, high = share.interval()
    digits = 0 if high - low >= 0.02 else 1
    return f"{100 * share.mean:.{digits}f} % ({100 * low:.{digits}f} to {100 * high:.{digits}f})"


def seat_subject(seat: int) -> str:
    return f"seat {seat}"


def for_fair(variant: Variant) -> str:
    return f"for a fair {100 / variant.game.players:.3g}"


def _of_endings(variant: Variant, ladder: Ladder) -> Iterator[Claim]:
    both = list(map(variant.self_play, ladder.sides))
    weak, strong = (estimates.of_games(one.stalled, one) for one in both)
    bar = Bar(1, MOST_STALLS, MOST_STALLS)
    text = (
        f"the strong bot's games stall: {percent(strong)} were not over after "
        f"{variant.meddling.patience:,} moves, and were then played out at random."
    )
    yield Claim("stall", "", strong, bar, text, Witness.at(ladder.weak, weak, bar))
    weak, strong = (estimates.of_games(one.draws, one) for one in both)
    bar = Bar(1, MOST_DRAWS, MOST_DRAWS)
    text = f"the win is shared in {percent(strong)} of the games."
    yield Claim("draws", "", strong, bar, text, Witness.at(ladder.weak, weak, bar))


def _of_seats(variant: Variant, ladder: Ladder) -> Iterator[tuple[int, Claim]]:
    fair = 1 / variant.game.players
    bars = [Bar(1, fair * (1 + MATTERS), fair)]
    bars += [loss_in(variant)] if variant.game.players > 2 else []
    both = (estimates.seat_shares(variant.self_play(bot)) for bot in ladder.sides)
    for seat, (weak, strong) in enumerate(zip(*both, strict=True)):
        text = f"seat {seat} wins {percent(strong)}, {for_fair(variant)}."
        for bar in bars:
            witness = Witness.at(ladder.weak, weak, bar.halved)
            yield seat, Claim("seat", seat_subject(seat), strong, bar, text, witness)


def _of_luck(variant: Variant, ladder: Ladder) -> Iterator[Claim]:
    """If any bot does much better than `random`, or much worse, then choices matter."""
    fair = 1 / variant.game.players
    bar = Bar(-1, *[fair + SKILL * (1 - fair)] * 2)
    shares = {
        bot: variant.lone_share(Experiment("ladder", bot, lower))
        for bot, lower in ladder.pairs
        if lower == RANDOM
    }
    others = Bar(1, bar.matters, fair), loss_in(variant)
    if any(one.is_passed(share) for one in others for share in shares.values()):
        return
    strong = shares.pop(ladder.strong)
    text = (
        f"luck or the seat decides, and not skill: the strong bot wins {percent(strong)} against "
        f"random play, {for_fair(variant)}."
    )
    witness = next((Witness.at(bot, share, bar) for bot, share in shares.items()), None)
    yield Claim("luck", "", strong, bar, text, witness)


def _of_tension(variant: Variant, ladder: Ladder) -> Iterator[Claim]:
    weak, strong = map(variant.self_play, ladder.sides)
    for stage, part in DECIDED.items() if weak.judged and strong.judged else ():
        share, start = estimates.favourites(strong)[stage], _at_start(strong)
        text = (
            f"the leader runs away: after {100 * stage // _core.STAGES} % of a game, the favourite "
            f"goes on to win {percent(share)}, up from {100 * start.mean:.0f} at the start."
        )
        same = estimates.favourites(weak)[stage], _above(_at_start(weak), part)
        yield Claim("runaway", "", share, _above(start, part), text, Witness.at(ladder.weak, *same))


def _at_start(counts: Counts) -> Share:
    """Of the favourite, or of the best seat if that wins more."""
    shares = estimates.favourites(counts)[0], *estimates.seat_shares(counts)
    return max(shares, key=lambda one: one.mean)


def _above(start: Share, part: float) -> Bar:
    before = start.interval()[1]
    return Bar(1, *[before + part * (1 - before)] * 2)


def _of_suspect(variant: Variant, ladder: Ladder, suspect: Suspect) -> Claim:
    weak, strong = (variant.lone_share(suspect.experiments(bot)[0]) for bot in ladder.sides)
    rate = 100 * max(one.takes / one.offers for one in suspect.usages)
    if len(suspect.usages) > 1:
        names = [f"“{variant.game.action_name(one)}”" for one in suspect.actions]
        shown, more = names[:NAMED_ACTIONS], len(names) - NAMED_ACTIONS
        *some, last = [*shown, f"{more} more"] if more > 1 else names
        what, it, how_often = f"{', '.join(some)} or {last}", "one of them", f"at most {rate:.1f} %"
    else:
        what, it, how_often = f"“{suspect.subject}”", "it", f"{rate:.1f} %"
    use, rule = ("hardly ever", "must") if suspect.is_unused else ("nearly always", "may not")
    text = (
        f"the strong bot {use} plays {what} when it can ({how_often} of the time). A seat that "
        f"{rule} play {it} wins {percent(strong)}, {for_fair(variant)}."
    )
    bar = loss_in(variant)
    witness = Witness(ladder.weak, weak, bar.halved.is_passed(weak), "such a seat wins ")
    if bar.halved.is_passed(harmless := variant.lone_share(suspect.experiments(ladder.weak)[1])):
        words = f"a seat that {'may not' if suspect.is_unused else 'must'} play {it} wins "
        witness = Witness(ladder.weak, harmless, False, words)
    fair = 1 / variant.game.players
    for member in suspect.members_forced(variant.game, ladder.weak):
        if (alone := variant.lone_share(member)).interval()[0] > fair:
            words = f"a seat that must play “{member.subject}” wins "
            witness = Witness(ladder.weak, alone, False, words)
    return Claim(suspect.finding, suspect.subject, strong, bar, text, witness)
