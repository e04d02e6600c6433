"""A study in words, for the terminal, notebooks and the page."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from playout._balance.claims import seat_subject
from playout._balance.grid import label_of
from playout._balance.ladder import RANDOM
from playout._base import specs

if TYPE_CHECKING:
    from playout._balance.figures import Figures
    from playout._balance.study import Finding, Study

MOST_REPEATS = 2  # of a finding, beyond which the variants are only listed
MOST_LISTED = 12
NOTHING_FOUND = "No flaw was found that is both large and certain."
SUMMARY_KEY = (
    "Shares are in %, with 95 % intervals. Length and margin give the median, and the range of "
    "nine games in ten."
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def title(study: Study) -> str:
    game, varied = study.game, study.variants[0]
    fixed = specs.changed(game.options, game._info["options"])
    spec = specs.spec_of(game.name, {name: fixed[name] for name in fixed if name not in varied})
    variants = f", {counted(len(study.variants), 'variant')}" * bool(varied)
    training = f", and {study.training:,} of training" * (study.training > 0)
    return (
        f"{spec}{variants}: {study.weak} and {study.strong}, "
        f"{counted(study.games, 'game')} each{training}, seed {study.seed}"
    )


def grouped(study: Study) -> list[tuple[Finding, str]]:
    """The findings, each with its sentences. One stands for the same in many other variants."""
    groups: defaultdict[object, list[Finding]] = defaultdict(list)
    for one in study.findings:
        # The same seat may win too often in one variant, and too seldom in another.
        is_ahead = one.kind == "seat" and one.subject in _seats_ahead(study, one.options)
        groups[one.kind, one.subject, one.agrees, is_ahead].append(one)
    lines = []
    for first, *others in groups.values():
        if len(others) < MOST_REPEATS:
            lines += [(one, one.text) for one in (first, *others)]
        elif len(others) + 1 == len(study.variants):
            lines.append((first, f"{first.text} The same holds in every variant."))
        else:
            labels = [label_of(one.options) for one in others[:MOST_LISTED]]
            labels += [f"{len(others) - MOST_LISTED} more"] * (len(others) > MOST_LISTED)
            lines.append((first, f"{first.text} The same holds with {'; '.join(labels)}."))
    return lines


def _seats_ahead(study: Study, options: dict[str, Any]) -> list[str]:
    """Those that win more than a fair share in this variant, as the subjects of findings."""
    place = study.variants.index(options)
    figures, seats = study._figures[place], study._games[place].players
    shares = (figures["seat", study.strong, seat][0] for seat in range(seats))
    return [seat_subject(seat) for seat, share in enumerate(shares) if share > 1 / seats]


def verdicts(study: Study) -> list[str]:
    return [*([text for _, text in grouped(study)] or [NOTHING_FOUND]), *study.notes]


def summary_table(study: Study) -> tuple[list[str], list[list[str]], int]:
    """Headers, rows, and the number of columns that hold words."""
    names = ["variant"] * any(study.variants) + ["bot"]
    headers = ["wins by seat", "draws", "length", "margin", "beats random", "favourite at half"]
    rows = []
    for options, figures in zip(study.variants, study._figures, strict=True):
        for bot in (study.weak, study.strong) if figures else ():
            label = [label_of(options) if bot == study.weak else ""] * bool(options)
            rows.append([*label, bot, *_summary(figures, bot)])
    return names + headers, rows, len(names)


def _summary(figures: Figures, bot: str) -> list[str]:
    def shares(*keys: tuple[str, str, object]) -> str:
        found = [figures[key] for key in keys if key in figures]
        if not found:
            return ""
        error = max(max(high - value, value - low) for value, low, high in found)
        return f"{' '.join(f'{100 * one[0]:.0f}' for one in found)} ±{max(1, 100 * error):.0f}"

    def spread(measure: str) -> str:
        low, middle, high = (figures[f"{measure}_quantile", bot, at][0] for at in (0.05, 0.5, 0.95))
        return f"{middle:,}" if low == high else f"{middle:,} ({low:,}–{high:,})"

    return [
        shares(*(key for key in figures if key[:2] == ("seat", bot))),
        shares(("draws", bot, None)),
        spread("length"),
        spread("margin"),
        shares(("ladder", bot, RANDOM)),
        shares(("favourite", bot, 0.5)),
    ]
