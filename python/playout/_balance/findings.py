"""What a study has to say: the claims that hold, and notes on how far to trust them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import NormalDist

from playout._balance.budget import USUAL_GAMES, Budget
from playout._balance.claims import Claim, claims_of, for_fair, loss_in, percent, refuted_seats
from playout._balance.experiments import Experiment
from playout._balance.grid import label_of
from playout._balance.ladder import TRAINED, YARDSTICK, Ladder
from playout._balance.study import Finding
from playout._balance.variant import Variant
from playout._base.text import clock_notes

ALPHA = 0.05  # the chance of any false finding, in all variants together
KINDS = "rules", "stall", "seat", "luck", "runaway", "draws", "dominant_action", "unused_action"


def findings_of(variants: Sequence[Variant], ladder: Ladder) -> list[Finding]:
    claims = {one: list(claims_of(one, ladder)) for one in variants if not one.failure}
    looks = sum(map(len, claims.values()))
    z = NormalDist().inv_cdf(1 - ALPHA / max(2, looks))  # Bonferroni's correction
    found = [_failure(one) for one in variants if one.failure]
    for variant, own in claims.items():
        passed = [one for one in own if one.bar.is_passed(one.share, z)]
        found += (_finding(variant, one, ladder) for one in _without_repeats(passed))
    return sorted(found, key=lambda one: KINDS.index(one.kind))


def notes_on(variants: Sequence[Variant], ladder: Ladder, budget: Budget) -> Iterator[str]:
    """Of the variants whose rules are sound."""
    if variants and budget.games < USUAL_GAMES.start:
        yield "With so few games, only gross flaws can show, and the bots may be poorly trained."
    yield from _on_weaker_bots(variants, ladder)
    if refuted := [(one, claim) for one in variants for claim in refuted_seats(one, ladder)[:1]]:
        variant, claim = refuted[0]
        yield _in_variant(
            variant,
            f"{claim.text} But neither the weak bot nor a second trained one shows that, so it is "
            f"no finding.{_likewise(refuted)}",
        )
    if slips := max((one.meddling.slips for one in variants), default=0):
        yield (
            "Chance gives this game little or no variety, so bots would play the same few games "
            f"again and again. Therefore up to {100 * slips:.2g} % of their moves were random."
        )
    if not all(one.work for one in variants):
        yield "The game's view is too large for a network, so no model has judged its tension."
    yield from clock_notes([name for name, one in ladder.given.items() if one._has_own_seconds])


def _on_weaker_bots(variants: Sequence[Variant], ladder: Ladder) -> Iterator[str]:
    for lower in dict.fromkeys([*list(ladder.bots)[:-1], YARDSTICK]):
        match = Experiment("ladder", ladder.strong, lower)
        shares = ((one, one.lone_share(match)) for one in variants if one.counts[match].deals)
        if weaker := [(one, share) for one, share in shares if loss_in(one).is_passed(share)]:
            variant, share = min(weaker, key=lambda pair: pair[1].mean * pair[0].game.players)
            remedy = "more training" if ladder.strong == TRAINED else "a stronger one"
            if lower not in ladder.bots:
                remedy = f"{lower} or mcts as the strong bot"
            yield _in_variant(
                variant,
                f"the strong bot is weaker than {lower}: it wins {percent(share)}, "
                f"{for_fair(variant)}.{_likewise(weaker)} What it shows may be its own fault, so "
                f"try {remedy}.",
            )


def _likewise(cases: Sequence[object]) -> str:
    return f" The same holds in {len(cases) - 1} more of the variants." if len(cases) > 1 else ""


def _failure(variant: Variant) -> Finding:
    assert variant.failure
    cause, position = variant.failure
    text = _in_variant(variant, f"the rules fail: {cause}.")
    return Finding(
        kind="rules", options=variant.options, text=text, subject=cause, position=position
    )


def _finding(variant: Variant, claim: Claim, ladder: Ladder) -> Finding:
    agrees, word = None, "There was no other bot to ask."
    if witness := claim.witness:
        agrees = witness.agrees
        who = "The weak bot" if witness.bot == ladder.weak else "Another bot"
        figure = witness.words + percent(witness.share)
        word = f"{who}, {witness.bot}, {'agrees' if agrees else 'does not agree'}: {figure}."
        word += "" if agrees else " So only good play shows this, or only this strong bot."
    text = f"{_in_variant(variant, claim.text)} {word}"
    return Finding(
        kind=claim.kind, options=variant.options, text=text, subject=claim.subject, agrees=agrees
    )


def _in_variant(variant: Variant, text: str) -> str:
    if variant.options:
        return f"With {label_of(variant.options)}, {text}"
    return text[0].upper() + text[1:]


def _without_repeats(claims: Sequence[Claim]) -> list[Claim]:
    """Only the best seat and the worst, and the first stage at which a game is decided."""
    kept: dict[object, Claim] = {}
    for one in claims:
        key = one.kind, one.bar.sign, one.subject if one.kind.endswith("action") else ""
        first = kept.setdefault(key, one)
        if one.kind == "seat" and one.bar.sign * (one.share.mean - first.share.mean) > 0:
            kept[key] = one
    return list(kept.values())
