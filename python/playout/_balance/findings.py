"""What a study has to say. docs/design.md lists the bars that a finding must pass."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

from playout._balance import estimates
from playout._balance.counts import Counts
from playout._balance.estimates import Share
from playout._balance.experiments import Experiment
from playout._balance.grid import label_of
from playout._balance.ladder import RANDOM, TRAINED, Ladder
from playout._balance.study import Finding
from playout._balance.suspects import Suspect, suspects_in
from playout._balance.variant import Variant
from playout._base import _core
from playout._model.intervals import Z

ALPHA = 0.05  # the chance of any false finding, in all variants together
MATTERS = 0.1  # of a fair share
SKILL = 0.1  # of the way from a fair share to all wins
MOST_DRAWS = 0.5
MOST_STALLS = 0.01
# By stage: how far the favourite may have come, of the way from its chance at the start to 1.
# Where each turn counts the same, it has come 0.37 and 0.5 of the way.
DECIDED = {3: 0.55, 5: 0.8}
NAMED_ACTIONS = 4
KINDS = "rules", "stall", "seat", "luck", "runaway", "draws", "dominant_action", "unused_action"


class Bar(NamedTuple):
    """The figure must be past `matters`, and its interval past `sure`."""

    sign: int  # 1 if it must be above them, and else -1
    matters: float
    sure: float

    def is_passed(self, share: Share, z: float) -> bool:
        nearer = min(self.sign * end for end in share.interval(z))
        return nearer > self.sign * self.sure and self.sign * (share.mean - self.matters) >= 0


class Claim(NamedTuple):
    kind: str
    subject: str
    share: Share
    bar: Bar
    text: str
    witness: tuple[str, Share, Bar] | None  # a weaker bot, and the same for that


def findings_of(variants: Sequence[Variant], ladder: Ladder) -> list[Finding]:
    claims = {one: list(_claims(one, ladder)) for one in variants if not one.failure}
    looks = sum(map(len, claims.values()))
    z = NormalDist().inv_cdf(1 - ALPHA / max(2, looks))  # Bonferroni's correction
    found = [_failure(one) for one in variants if one.failure]
    for variant, own in claims.items():
        passed = [one for one in own if one.bar.is_passed(one.share, z)]
        found += (_finding(variant, one, ladder) for one in _without_repeats(passed))
    return sorted(found, key=lambda one: KINDS.index(one.kind))


def notes_on_bots(variants: Sequence[Variant], ladder: Ladder) -> Iterator[str]:
    """Where the strong bot is not the strongest."""
    for lower in list(ladder.bots)[:-1]:
        weaker = [
            (share, one)
            for one in variants
            if _loss(one).is_passed(share := _on_ladder(one, ladder.strong, lower), Z)
        ]
        if weaker:
            share, worst = min(weaker, key=lambda pair: pair[0].mean * pair[1].game.players)
            others = f", and in {len(weaker) - 1} more of the variants" * (len(weaker) > 1)
            advice = "more training" if ladder.strong == TRAINED else "another order of the bots"
            yield _in_variant(
                worst,
                f"{ladder.strong} is weaker than {lower}: it wins {percent(share)}, "
                f"{_for_fair(worst)}{others}. What it shows may be its own fault, so try {advice}.",
            )


def percent(share: Share) -> str:
    low, high = share.interval()
    digits = 0 if high - low >= 0.02 else 1
    return f"{100 * share.mean:.{digits}f} % ({100 * low:.{digits}f} to {100 * high:.{digits}f})"


def _failure(variant: Variant) -> Finding:
    assert variant.failure
    text, position = variant.failure
    text = _in_variant(variant, f"the rules fail: {text}.")
    return Finding(kind="rules", options=variant.options, text=text, position=position)


def _finding(variant: Variant, claim: Claim, ladder: Ladder) -> Finding:
    agrees, word = None, "No weaker bot but random was there to ask."
    if claim.witness:
        name, share, bar = claim.witness
        agrees = bar.is_passed(share, Z)
        who = "The weak bot" if name == ladder.weak else "The weaker bot"
        word = f"{who}, {name}, {'agrees' if agrees else 'does not agree'}: {percent(share)}."
        word += "" if agrees else " So it takes skill, or it is one bot's taste."
    text = f"{_in_variant(variant, claim.text)} {word}"
    return Finding(
        kind=claim.kind, options=variant.options, text=text, subject=claim.subject, agrees=agrees
    )


def _in_variant(variant: Variant, text: str) -> str:
    return f"With {label_of(variant.options)}, {text}" if variant.options else _capitalised(text)


def _capitalised(text: str) -> str:
    """A bot's name keeps its letters."""
    is_ours = text.startswith(("the ", "seat ", "after ", "luck "))
    return text[0].upper() + text[1:] if is_ours else text


def _without_repeats(claims: Sequence[Claim]) -> list[Claim]:
    """Only the best seat and the worst, and the first stage at which a game is decided."""
    kept: dict[object, Claim] = {}
    for one in claims:
        key = one.kind, one.bar.sign, one.subject if one.kind.endswith("action") else ""
        first = kept.setdefault(key, one)
        if one.kind == "seat" and one.bar.sign * (one.share.mean - first.share.mean) > 0:
            kept[key] = one
    return list(kept.values())


def _claims(variant: Variant, ladder: Ladder) -> Iterator[Claim]:
    yield from _of_endings(variant, ladder)
    yield from _of_seats(variant, ladder)
    yield from _of_luck(variant, ladder)
    yield from _of_tension(variant, ladder)
    for suspect in suspects_in(variant.game, variant.self_play(ladder.strong)):
        harmless = variant.counts[suspect.experiments(ladder.strong)[1]]
        share = estimates.lone_share(harmless, variant.game.players)
        if not _half(_loss(variant)).is_passed(share, Z):
            yield _of_suspect(variant, ladder, suspect)


def _of_endings(variant: Variant, ladder: Ladder) -> Iterator[Claim]:
    both = list(map(variant.self_play, ladder.sides))
    weak, strong = (estimates.of_games(one.stalled, one) for one in both)
    bar = Bar(1, MOST_STALLS, MOST_STALLS)
    text = (
        f"the strong bot's games stall: {percent(strong)} were not over after "
        f"{variant.patience:,} moves, and were then played out at random."
    )
    yield Claim("stall", "", strong, bar, text, (ladder.weak, weak, bar))
    weak, strong = (estimates.of_games(one.draws, one) for one in both)
    bar = Bar(1, MOST_DRAWS, MOST_DRAWS)
    text = f"the win is shared in {percent(strong)} of the games."
    yield Claim("draws", "", strong, bar, text, (ladder.weak, weak, bar))


def _of_seats(variant: Variant, ladder: Ladder) -> Iterator[Claim]:
    fair = 1 / variant.game.players
    bars = [Bar(1, fair * (1 + MATTERS), fair)]
    bars += [_loss(variant)] if variant.game.players > 2 else []
    both = (estimates.seat_shares(variant.self_play(bot)) for bot in ladder.sides)
    for seat, (weak, strong) in enumerate(zip(*both, strict=True)):
        text = f"seat {seat} wins {percent(strong)}, {_for_fair(variant)}."
        for bar in bars:
            yield Claim("seat", f"seat {seat}", strong, bar, text, (ladder.weak, weak, _half(bar)))


def _of_luck(variant: Variant, ladder: Ladder) -> Iterator[Claim]:
    """If any bot beats `random`, there is skill in the game."""
    fair = 1 / variant.game.players
    bar = Bar(-1, *[fair + SKILL * (1 - fair)] * 2)
    *lower, _ = (name for name in ladder.bots if name != RANDOM)
    shares = {name: _on_ladder(variant, name, RANDOM) for name in (*lower, ladder.strong)}
    if any(Bar(1, bar.matters, fair).is_passed(one, Z) for one in shares.values()):
        return
    text = (
        f"luck or the seat decides, and not skill: the strong bot wins "
        f"{percent(shares[ladder.strong])} against random play, {_for_fair(variant)}."
    )
    witness = (lower[0], shares[lower[0]], bar) if lower else None
    yield Claim("luck", "", shares[ladder.strong], bar, text, witness)


def _of_tension(variant: Variant, ladder: Ladder) -> Iterator[Claim]:
    weak, strong = map(variant.self_play, ladder.sides)
    for stage, part in DECIDED.items() if weak.judged and strong.judged else ():
        share, start = estimates.favourites(strong)[stage], _at_start(strong)
        text = (
            f"the leader runs away: after {100 * stage // _core.STAGES} % of a game, the favourite "
            f"goes on to win {percent(share)}, up from {100 * start.mean:.0f} at the start."
        )
        witness = ladder.weak, estimates.favourites(weak)[stage], _above(_at_start(weak), part)
        yield Claim("runaway", "", share, _above(start, part), text, witness)


def _at_start(counts: Counts) -> Share:
    """Of the favourite, or of the best seat if that wins more."""
    shares = estimates.favourites(counts)[0], *estimates.seat_shares(counts)
    return max(shares, key=lambda one: one.mean)


def _above(start: Share, part: float) -> Bar:
    before = start.interval()[1]
    return Bar(1, *[before + part * (1 - before)] * 2)


def _of_suspect(variant: Variant, ladder: Ladder, suspect: Suspect) -> Claim:
    weak, strong = (
        estimates.lone_share(variant.counts[suspect.experiments(bot)[0]], variant.game.players)
        for bot in ladder.sides
    )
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
        f"{rule} play {it} wins {percent(strong)}, {_for_fair(variant)}."
    )
    bar = _loss(variant)
    return Claim(
        suspect.finding, suspect.subject, strong, bar, text, (ladder.weak, weak, _half(bar))
    )


def _on_ladder(variant: Variant, bot: str, lower: str) -> Share:
    counts = variant.counts[Experiment("ladder", bot, lower)]
    return estimates.lone_share(counts, variant.game.players)


def _loss(variant: Variant) -> Bar:
    fair = 1 / variant.game.players
    return Bar(-1, fair * (1 - MATTERS), fair)


def _half(bar: Bar) -> Bar:
    """For a lesser effect of the same sort."""
    return bar._replace(matters=(bar.matters + bar.sure) / 2)


def _for_fair(variant: Variant) -> str:
    return f"for a fair {100 / variant.game.players:.3g}"
